--- Turns a multiplication by a power of two into a shift:
---   irhost --script examples/strength.lua examples/strength.mlir

local mlir = require("irhost").language "mlir"

local rules = {
  {
    { "arith.muli", "$X", { "arith.constant", value = "$K" } },
    function(captures, builder)
      local count = builder:constant(math.floor(math.log(captures.K, 2) + 0.5), captures.X.tpe)
      return builder:value("arith.shli", { captures.X, count })
    end,
    where = function(captures)
      return math.type(captures.K) == "integer"
        and captures.K > 0
        and captures.K & captures.K - 1 == 0
    end,
  },
}

return function(root)
  mlir.rewrite(root, rules)
end
