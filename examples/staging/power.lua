--- The exponent is a Lua number, so the recursion on it is done while staging, and leaves only products.
--- irhost --script power.lua

local stage = require "irhost.stage"

local function power(x, n)
  if n == 0 then
    return 1.0
  elseif n % 2 == 1 then
    return x * power(x, n - 1)
  end
  return power(x, n // 2) * power(x, n // 2) -- the two halves are shared
end

local tenth = stage.func("power10", { "f64" }, function(x)
  return power(x, 10)
end)

io.write(stage.emit(tenth, "lua"))
print(stage.compile(tenth, "c")(2))
