--- Names that may not be declared again (ECMA-262, 14.2.1 and 15.2.1).

local names = require "javascript.lib.names"

local M = {}

---@param name ir.Node
---@return ir.Node declaration the function whose name or parameter it is, or else its statement or clause
local function declaration_of(name)
  local node = name.parent --[[@as ir.Node]]
  while
    not (node:is "Statement" or node:is "Function" or node:is "Class" or node:is "CatchClause")
  do
    node = node.parent --[[@as ir.Node]]
  end
  return node
end

---@param node ir.Node?
---@return boolean
function M.is_strict(node)
  while node do
    local body = node:is "Function" and node.body or node:is "Program" and node
    for _, statement in
      ipairs(body and (body:is "BlockStatement" or body == node) and body.body or {})
    do
      if statement.directive == "use strict" then
        return true
      elseif not statement.directive then
        break
      end
    end
    if node:is "Class" or node.sourceType == "module" then
      return true
    end
    node = node.parent
  end
  return false
end

---@param owner ir.Node a function
---@return boolean
local function may_repeat_parameters(owner)
  for _, parameter in ipairs(owner.params) do
    if not parameter:is "Identifier" then
      return false
    end
  end
  local is_method = owner:is "FunctionExpression" and not owner:is "Expression"
  return not (is_method or owner:is "ArrowFunctionExpression" or M.is_strict(owner))
end

--- Declarations of one sort may share a name; nil for one that may share with none.
---@param name ir.Node
---@param scope ir.Scope
---@return string?
local function sort_of(name, scope)
  local declaration = declaration_of(name)
  if declaration:is "Function" and name ~= declaration.id then
    return "parameter"
  elseif declaration:is "FunctionDeclaration" then
    if
      scope.kind == "function" or (scope.kind == "program" and scope.node.sourceType ~= "module")
    then
      return "var"
    end
    return not (declaration.async or declaration.generator or M.is_strict(declaration))
        and "function"
      or nil
  end
  return declaration.kind == "var" and "var" or nil
end

---@param binding ir.Binding
---@param found ir.Node[]
local function check_binding(binding, found)
  local declarations = binding.declarations
  local first = declarations[2] and sort_of(declarations[1], binding.scope)
  for index = 2, #declarations do
    local sort = sort_of(declarations[index], binding.scope)
    local may_share = first and (sort == "var" and first ~= "function" or sort == first)
    if not may_share or (sort == "parameter" and not may_repeat_parameters(binding.scope.node)) then
      found[#found + 1] = declarations[index]
    end
  end
end

--- A `var` may not pass a block that declares its name, unless as a plain `catch` parameter.
---@param declaration ir.Node
---@param found ir.Node[]
local function check_var(declaration, found)
  for _, name in ipairs(declaration.kind == "var" and names.declared_by(declaration) or {}) do
    local nearest = name:scope():lookup(name.name) --[[@as ir.Binding]]
    if nearest ~= name:binding() and nearest.declaration:field() ~= "param" then
      found[#found + 1] = name
    end
  end
end

--- Each name that repeats one where it may not.
---@param root ir.Node
---@return ir.Node[]
function M.find(root)
  local found = {}
  for _, scope in ipairs(names.scopes(root)) do
    for _, binding in ipairs(scope.bindings) do
      check_binding(binding, found)
    end
  end
  for declaration in root:find "VariableDeclaration" do
    check_var(declaration, found)
  end
  return found
end

return M
