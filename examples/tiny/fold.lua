--- Works out arithmetic on constants. A division by zero is left for when the program runs.
local ir = require "irhost"
local tiny = require "grammar"

local function constant(node)
  if node:is "Number" then
    return math.tointeger(tonumber(node.digits))
  elseif node:is "Unary" and node.operator == "-" and node.operand:is "Number" then
    return -constant(node.operand)
  end
end

local function number(value)
  local digits = tiny.Number { digits = tostring(math.abs(value)) }
  return value < 0 and tiny.Unary { operator = "-", operand = digits } or digits
end

-- stylua: ignore
local OPERATORS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return b ~= 0 and (a - math.fmod(a, b)) // b end,
  ["%"] = function(a, b) return b ~= 0 and math.fmod(a, b) end,
}

return ir.pass {
  name = "fold",
  rules = { { "$X + 0", "$X" }, { "$X * 1", "$X" } },
  visit = {
    Binary = function(node)
      local left, right = constant(node.left), constant(node.right)
      local value = left and right and OPERATORS[node.operator](left, right)
      return value and number(value)
    end,
  },
}
