--- Whether evaluating an expression may be noticed. Where that is not certain, it may: reading a
--- property can run a getter, and `a + b` can call `valueOf`.

local names = require "javascript.lib.names"
local values = require "javascript.lib.values"

local M = {}

local NOTHING, THROWS, ANYTHING = 0, 1, 2

local level_of

--- A statement less its `export` or its labels.
---@param statement ir.Node
---@return ir.Node
local function bare(statement)
  while statement:is "LabeledStatement" do
    statement = statement.body
  end
  return statement:is "ModuleDeclaration" and statement.declaration or statement
end

--- Whether no code of the program's can run before `statement` in its list. It gives up on a long list.
---@param statement ir.Node
---@return boolean
local function comes_first(statement)
  local earlier = statement:prev()
  for _ = 1, 200 do
    if not earlier then
      return true
    end
    local own = bare(earlier)
    for _, declarator in ipairs(own.declarations or {}) do
      local init = declarator.init
      if
        declarator.id.type ~= "Identifier"
        or (init and not init:is "Function" and values.constant(init) == nil)
      then
        return false
      end
    end
    if
      not (
        own.declarations
        or own.directive
        or own:is "FunctionDeclaration"
        or own:is "ImportDeclaration"
        or names.is_hoisted(own)
      )
    then
      return false
    end
    earlier = earlier:prev()
  end
  return false
end

--- The child of `list` or of `declaration` that holds a node, whichever is nearer, if it is not too far.
---@param node ir.Node
---@param list ir.Node
---@param declaration ir.Node?
---@return ir.Node?
local function item_around(node, list, declaration)
  for _ = 1, values.DEEPEST do
    local parent = node.parent
    if not parent or parent == list or parent == declaration then
      return parent and node
    end
    node = parent
  end
end

--- Whether a use of a binding is sure to come after its declaration has run.
---@param use ir.Node
---@param binding ir.Binding
---@return boolean
function M.follows_declaration(use, binding)
  local declarator = binding.declaration:ancestor "VariableDeclarator"
  local statement = binding.declaration:ancestor "Statement" --[[@as ir.Node]]
  statement = statement:field() == "declaration" and statement.parent or statement
  local list = statement.parent --[[@as ir.Node]]
  if not statement:in_list() or list:is "SwitchCase" then
    return false
  end
  local user = item_around(use, list, declarator and declarator.parent)
  if not user or user == statement then
    return false
  elseif declarator and user.parent == declarator.parent then
    return declarator:precedes(user)
  elseif bare(user):is "FunctionDeclaration" then -- which is hoisted
    return comes_first(statement) and (not declarator or not declarator:prev())
  end
  return statement:precedes(user)
end

local ALWAYS_SET = { var = true, ["function"] = true, catch = true, parameter = true }

---@param node ir.Node
---@return integer
local function level_of_name(node)
  local binding = node:binding()
  if not binding then
    return values.constant(node) ~= nil and NOTHING or THROWS
  elseif values.is_in_with(node) then
    return ANYTHING
  end
  if (binding.declaration:ancestor "Statement" or node).declare then -- it may not be there
    return THROWS
  end
  local is_set = ALWAYS_SET[binding.kind] and node:scope().kind ~= "parameters"
  return (is_set or (binding.kind ~= "import" and M.follows_declaration(node, binding))) and NOTHING
    or THROWS
end

--- These give a primitive, which is a BigInt only if an operand is one.
local OPERATIONS = { UnaryExpression = true, BinaryExpression = true, TemplateLiteral = true }

--- Of an operand that is converted to a primitive. A BigInt throws where it meets a number.
---@param node ir.Node
---@param depth integer
---@return integer
local function level_of_converted(node, depth)
  if OPERATIONS[node.type] then
    return level_of(node, depth)
  end
  local kind = values.primitive_type(node)
  return kind and math.max(level_of(node, depth), kind == "bigint" and THROWS or NOTHING)
    or ANYTHING
end

---@param node ir.Node
---@param judge fun(child: ir.Node, depth: integer): integer
---@param depth integer of `node`
---@return integer
local function worst_child(node, judge, depth)
  local worst = NOTHING
  node:foreach("Node", function(child)
    local is_word = child:field() == "key" and not node.computed or child.type == "TemplateElement"
    if worst < ANYTHING and not is_word then
      local own_judge = child:field() == "key" and level_of_converted or judge
      worst = math.max(worst, own_judge(child, depth + 1))
    end
  end)
  return worst
end

local INERT =
  { Literal = true, FunctionExpression = true, ArrowFunctionExpression = true, MetaProperty = true }

--- These evaluate their children and do no more.
local GATHERS = {
  ArrayExpression = true,
  ObjectExpression = true,
  Property = true,
  LogicalExpression = true,
  ConditionalExpression = true,
  SequenceExpression = true,
}

local AS_IS = { ["!"] = true, void = true, typeof = true, ["==="] = true, ["!=="] = true }
local OPAQUE = { delete = true, ["in"] = true, instanceof = true }

---@param node ir.Node
---@param depth integer under the expression that was asked about
---@return integer
function level_of(node, depth)
  local kind, operator = node.type, node.operator
  if depth > values.DEEPEST then
    return ANYTHING
  elseif INERT[kind] then
    return NOTHING
  elseif kind == "Identifier" then
    return level_of_name(node)
  elseif values.CASTS[kind] then
    return level_of(node.expression, depth + 1)
  elseif kind == "ThisExpression" then -- before `super()`
    return node:ancestor "Class" and THROWS or NOTHING
  elseif operator == "typeof" and values.is_global(node.argument) then
    return NOTHING
  elseif GATHERS[kind] or AS_IS[operator] then
    return worst_child(node, level_of, depth)
  elseif OPERATIONS[kind] and not OPAQUE[operator] then
    return worst_child(node, level_of_converted, depth)
  end
  return ANYTHING
end

--- Whether it may change anything, or run code that could.
---@param node ir.Node
---@return boolean
function M.has_effects(node)
  return level_of(node, 0) == ANYTHING
end

--- Whether it may throw, as all that has effects may. What cannot is safe to drop.
---@param node ir.Node
---@return boolean
function M.may_throw(node)
  return level_of(node, 0) > NOTHING
end

return M
