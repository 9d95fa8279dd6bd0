--- Stages about `size` operations of arithmetic, variables, arrays and branches in a loop, and emits C.

local ir = require "irhost"
local stage = require "irhost.stage"

local OPERATIONS_PER_STEP = 25

local f = stage.func("f", { "i64", "i64[]" }, function(n, a)
  local total = stage.var(0)
  stage.For(1, n, function(i)
    for step = 1, ir.args.size // OPERATIONS_PER_STEP do
      local held = stage.var(total:get() * 3 + n * step)
      stage.If(held:get():lt(i), function()
        held:set(a[i + step] ~ held:get())
      end)
      total:set(held:get() - i)
    end
  end)
  return total:get()
end)
io.write(stage.emit(f, ir.args.target or "c"))
