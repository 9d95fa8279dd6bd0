--- Works out operators on constants. It holds back where the result has no short literal, as for
--- `0.1 + 0.2` and `1 / 0`, and where engines may differ, as for `**`.

local ir = require "irhost"
local values = require "javascript.lib.values"

local js = ir.language "javascript"
local constant = values.constant

---@param number number
---@return integer
local function int32(number)
  local whole = number == number
      and math.abs(number) < math.huge
      and math.modf(math.fmod(number, 2 ^ 32))
    or 0
  return ((math.tointeger(whole) + 0x80000000) & 0xFFFFFFFF) - 0x80000000
end

-- stylua: ignore
local ON_NUMBERS = {
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return a / b end,
  ["%"] = math.fmod,
  ["<"] = function(a, b) return a < b end,
  [">"] = function(a, b) return a > b end,
  ["<="] = function(a, b) return a <= b end,
  [">="] = function(a, b) return a >= b end,
  ["&"] = function(a, b) return int32(a) & int32(b) end,
  ["|"] = function(a, b) return int32(a) | int32(b) end,
  ["^"] = function(a, b) return int32(a) ~ int32(b) end,
  ["<<"] = function(a, b) return int32((int32(a) << (int32(b) & 31)) & 0xFFFFFFFF) end,
  [">>"] = function(a, b) return int32(a) // (1 << (int32(b) & 31)) end,
  [">>>"] = function(a, b) return (int32(a) & 0xFFFFFFFF) >> (int32(b) & 31) end,
}

---@param number number
---@return boolean
local function is_whole(number)
  return math.abs(number) < 2 ^ 53 and number == math.floor(number)
end

--- The string that a constant converts to, where that is plain.
---@param value any
---@return string?
local function as_string(value)
  if math.type(value) then
    return is_whole(value) and ("%d"):format(value) or nil
  end
  local kind = values.type_of(value)
  local text = (kind == "null" or kind == "undefined") and kind or tostring(value)
  return utf8.len(text) and text or nil -- halves of a surrogate pair would have to be joined
end

---@param operator string
---@return any
local function evaluate(operator, a, b)
  local is_alike = values.type_of(a) == values.type_of(b)
  if
    operator == "==="
    or operator == "!=="
    or (is_alike and (operator == "==" or operator == "!="))
  then
    return (a == b) == (operator:sub(1, 1) == "=")
  elseif math.type(a) and math.type(b) and ON_NUMBERS[operator] then
    return ON_NUMBERS[operator](a, b)
  elseif
    operator == "+"
    and (type(a) == "string" or type(b) == "string")
    and as_string(a)
    and as_string(b)
  then
    return as_string(a) .. as_string(b)
  end
  return nil
end

---@param value any
---@return ir.Node?
local function literal(value)
  local is_long = math.type(value)
    and not (
      is_whole(value) or (math.abs(value) < 1e9 and tonumber(("%.6g"):format(value)) == value)
    )
  return value ~= nil and not is_long and js.Literal { value = value } or nil
end

--- `kept` in the place of `node`, unless the place would make more of it than its value: as a callee
--- it would get a `this`, after `typeof` or `delete` it would be a reference, and a function would
--- get a name.
---@param node ir.Node
---@param kept ir.Node
---@return ir.Node?
local function only(node, kept)
  local value = kept
  while values.CASTS[value.type] do
    value = value.expression
  end
  while values.CASTS[node.parent.type] do
    node = node.parent --[[@as ir.Node]]
  end
  local place, operator = node:field(), node.parent.operator
  local is_reference = value:is "Identifier"
    or value:is "MemberExpression"
    or value:is "ChainExpression"
  if
    is_reference
    and (place == "callee" or place == "tag" or operator == "typeof" or operator == "delete")
  then
    return nil
  end
  return not ((value:is "Function" or value:is "Class") and not value.id) and kept or nil
end

local visitor = {}

--- The texts of each sum that gives a string and is the left side of another. They are joined where
--- the chain ends: a literal for each link would take quadratic time and memory.
---@type table<ir.Node, string[]?>
local unjoined = {}

---@param node ir.Node
function visitor.BinaryExpression(node)
  local left, right = node.left, constant(node.right)
  local texts = unjoined[left]
  unjoined[left] = nil
  if texts and (right == nil or not as_string(right)) then
    left:replace(js.Literal { value = table.concat(texts) })
    return nil
  elseif texts then
    texts[#texts + 1] = as_string(right)
  elseif right ~= nil and constant(left) ~= nil then
    local value = evaluate(node.operator, constant(left), right)
    if type(value) ~= "string" then
      return literal(value)
    end
    texts = { value }
  else
    return nil
  end
  local outer = node.parent
  if
    outer
    and outer.type == "BinaryExpression"
    and outer.operator == "+"
    and outer.left == node
  then
    unjoined[node] = texts
    return nil
  end
  return literal(table.concat(texts))
end

---@param node ir.Node
function visitor.UnaryExpression(node)
  local operator, value = node.operator, constant(node.argument)
  if
    value == nil
    or (operator == "-" and node.argument:is "Literal" and math.type(value) and 1 / value > 0)
  then
    return nil
  elseif operator == "typeof" then
    return literal(value == ir.null and "object" or values.type_of(value))
  elseif operator == "!" then
    return literal(not values.is_truthy(value))
  elseif math.type(value) then
    return literal(
      operator == "~" and ~int32(value)
        or operator == "+" and value
        or operator == "-" and -value
        or nil
    )
  end
end

---@param node ir.Node
function visitor.LogicalExpression(node)
  local left = constant(node.left)
  if left == nil then
    return nil
  elseif node.operator == "??" then
    return only(node, (left == ir.null or left == values.UNDEFINED) and node.right or node.left)
  end
  return only(node, values.is_truthy(left) == (node.operator == "&&") and node.right or node.left)
end

---@param node ir.Node
function visitor.ConditionalExpression(node)
  local test = constant(node.test)
  return test ~= nil and only(node, values.is_truthy(test) and node.consequent or node.alternate)
end

return ir.pass {
  description = "works out operators on constants",
  language = "javascript",
  phase = "optimise",
  visit = visitor,
  tests = {
    {
      'f(60 * 60, "a" + 1 + null, 1 << 31, -7 % 2, 1 === "1", typeof null);\n',
      'f(3600, "a1null", -2147483648, -1, false, "object");\n',
    },
    { 'f(1 + 2 + "a" + 3 + ("b" + "c") + x + "d");\n', 'f("3a3bc" + x + "d");\n' },
    { "f(0 * -1, true ? a : b, null ?? c, 0 && d);\n", "f(-0, a, c, 0);\n" },
    {
      "f(0.1 + 0.2, 1 / 0, x + 1 + 2, (1 && o.m)(), 1n + 2n);\n",
      "f(0.1 + 0.2, 1 / 0, x + 1 + 2, (1 && o.m)(), 1n + 2n);\n",
    },
  },
}
