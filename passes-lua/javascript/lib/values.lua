--- What is certain about the value of an expression: its primitive type, or the value itself.

local ir = require "irhost"
local set_of = require "irhost.set_of"

local M = {
  --- Stands for `undefined` among constants, as `ir.null` does for `null`. Numbers are floats.
  UNDEFINED = {},
  --- Nothing is claimed of what lies deeper in an expression, as in a generated chain of `+`.
  DEEPEST = 1000,
}

local GLOBALS = { undefined = M.UNDEFINED, NaN = 0 / 0, Infinity = math.huge }

--- Whether a node is in the body of a `with`. Scopes nest less deeply than nodes do.
---@param node ir.Node
---@return boolean
function M.is_in_with(node)
  local scope = node:scope()
  while scope.parent and scope.kind ~= "with" do
    scope = scope.parent --[[@as ir.Scope]]
  end
  return scope.kind == "with"
end

--- Whether a name means a global: nothing declares it, and neither `with` nor `eval` could.
---@param node ir.Node
---@return boolean
function M.is_global(node)
  if node.type ~= "Identifier" or node:binding() or M.is_in_with(node) then
    return false
  end
  local scope = node:scope()
  while scope.parent and not scope.dynamic do
    scope = scope.parent --[[@as ir.Scope]]
  end
  return not scope.parent
end

---@param value any a constant
---@return boolean
function M.is_truthy(value)
  return not (
    value == false
    or value == 0
    or value ~= value
    or value == ""
    or value == ir.null
    or value == M.UNDEFINED
  )
end

--- TypeScript's expressions that only give a type to their `expression`.
M.CASTS = {
  TSAsExpression = true,
  TSSatisfiesExpression = true,
  TSTypeAssertion = true,
  TSNonNullExpression = true,
  TSInstantiationExpression = true,
}

--- The value of a literal, of `undefined`, `NaN` or `Infinity`, or of `-`, `!` or `void` on one of
--- those; else nil.
---@param node ir.Node
---@return any
function M.constant(node)
  local kind = node.type
  if kind == "Literal" then
    local value = node.value
    if value == ir.null and (node.regex or node.bigint) then
      return nil
    end
    return math.type(value) and value * 1.0 or value
  elseif kind == "Identifier" then
    return GLOBALS[node.name] and M.is_global(node) and GLOBALS[node.name] or nil
  elseif kind ~= "UnaryExpression" then
    return nil
  end
  local operator, value = node.operator, M.constant(node.argument)
  if value ~= nil and operator == "!" then
    return not M.is_truthy(value)
  end
  return value ~= nil and operator == "void" and M.UNDEFINED
    or math.type(value) and operator == "-" and -value
    or nil
end

---@param value any a constant
---@return string
function M.type_of(value)
  return value == ir.null and "null" or value == M.UNDEFINED and "undefined" or type(value)
end

local UNARY =
  { ["!"] = "boolean", delete = "boolean", typeof = "string", void = "undefined", ["+"] = "number" }

local COMPARES = set_of "== != === !== < <= > >= in instanceof"

--- The type of arithmetic, which is on BigInts only if every operand is one.
---@param left string?
---@param right string?
---@return string?
local function numeric(left, right)
  if left == "bigint" or right == "bigint" then
    return "bigint"
  end
  return (left or right) and "number" or nil
end

--- The types of constants; false for one that has none, or whose type is being found.
---@alias js.KnownTypes table<ir.Binding, string|false>

local type_of

---@param node ir.Node
---@param known js.KnownTypes
---@param depth integer
---@return string?
local function type_of_operation(node, known, depth)
  local operator = node.operator
  if COMPARES[operator] or operator == ">>>" then
    return COMPARES[operator] and "boolean" or "number"
  end
  local right = type_of(node.right, known, depth)
  if operator == "+" and right == "string" then
    return right
  end
  local left = type_of(node.left, known, depth)
  if operator == "+" and (left == "string" or not left or not right) then
    return left == "string" and left or nil
  end
  return numeric(left, right)
end

---@param node ir.Node
---@param known js.KnownTypes
---@param depth integer
---@return string?
local function type_of_name(node, known, depth)
  local binding = node:binding()
  if not binding or binding.kind ~= "const" or binding.pinned then
    return nil
  end
  if known[binding] == nil then
    local declarator = binding.declaration.parent --[[@as ir.Node]]
    local init = declarator.type == "VariableDeclarator" and declarator.init
    known[binding] = false
    known[binding] = init and type_of(init, known, depth) or false
  end
  return known[binding] or nil
end

---@param node ir.Node
---@param known js.KnownTypes
---@param depth integer
---@return string?
function type_of(node, known, depth)
  depth = depth + 1
  if depth > M.DEEPEST then
    return nil
  end
  local kind, value = node.type, M.constant(node)
  if value ~= nil then
    return M.type_of(value)
  elseif kind == "Literal" then
    return node.bigint and "bigint" or nil
  elseif kind == "TemplateLiteral" then
    return "string"
  elseif kind == "Identifier" then
    return type_of_name(node, known, depth)
  elseif kind == "UnaryExpression" then
    return UNARY[node.operator] or numeric(type_of(node.argument, known, depth))
  elseif kind == "BinaryExpression" then
    return type_of_operation(node, known, depth)
  elseif M.CASTS[kind] then
    return type_of(node.expression, known, depth)
  elseif kind == "SequenceExpression" then
    return type_of(node.expressions[#node.expressions], known, depth)
  elseif kind == "AssignmentExpression" and node.operator == "=" then
    return type_of(node.right, known, depth)
  elseif kind == "LogicalExpression" or kind == "ConditionalExpression" then
    local last = type_of(node.right or node.alternate, known, depth)
    return last and last == type_of(node.left or node.consequent, known, depth) and last or nil
  end
  return nil
end

--- The type that an expression is sure to have if it gives a value at all: "undefined", "null",
--- "boolean", "number", "string" or "bigint". Else nil.
---@param node ir.Node
---@return string?
function M.primitive_type(node)
  return type_of(node, {}, 0)
end

return M
