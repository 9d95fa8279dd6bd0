--- Reports the early errors that need scopes: a name that is declared twice, and an export that is
--- repeated or is not declared (ECMA-262, 14.2.1, 15.2.1 and 16.2.1.1).

local ir = require "irhost"
local names = require "javascript.lib.names"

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
local function is_strict(node)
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
  return not (is_method or owner:is "ArrowFunctionExpression" or is_strict(owner))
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
    return not (declaration.async or declaration.generator or is_strict(declaration)) and "function"
      or nil
  end
  return declaration.kind == "var" and "var" or nil
end

---@param binding ir.Binding
local function check_binding(binding)
  local declarations = binding.declarations
  local first = declarations[2] and sort_of(declarations[1], binding.scope)
  for index = 2, #declarations do
    local sort = sort_of(declarations[index], binding.scope)
    local may_share = first and (sort == "var" and first ~= "function" or sort == first)
    if not may_share or (sort == "parameter" and not may_repeat_parameters(binding.scope.node)) then
      declarations[index]:error(("'%s' is already declared"):format(binding.name))
    end
  end
end

--- A `var` may not pass a block that declares its name, unless as a plain `catch` parameter.
---@param declaration ir.Node
local function check_var(declaration)
  for _, name in ipairs(declaration.kind == "var" and names.declared_by(declaration) or {}) do
    local nearest = name:scope():lookup(name.name) --[[@as ir.Binding]]
    if nearest ~= name:binding() and nearest.declaration:field() ~= "param" then
      name:error(("'%s' is already declared"):format(name.name))
    end
  end
end

---@param root ir.Node
local function check_exports(root)
  local seen = {}
  ---@param node ir.Node
  ---@param name string
  local function export(node, name)
    if seen[name] then
      node:error(("'%s' is already exported"):format(name))
    end
    seen[name] = true
  end
  for _, statement in ipairs(root.body) do
    for _, each in ipairs(names.exported_by(statement)) do
      export(each.node, each.name)
      local own = not statement.source and each.node.local_
      if own and not own:binding() then
        own:error(("'%s' is exported but not declared"):format(own.name))
      end
    end
  end
end

return ir.pass {
  description = "reports a name that is declared or exported twice",
  language = "javascript",
  readonly = true,
  phase = "check",
  run = function(root, file)
    if file.language ~= "javascript" then
      return -- in TypeScript, declarations merge and functions have overloads
    end
    for _, scope in ipairs(names.scopes(root)) do
      for _, binding in ipairs(scope.bindings) do
        check_binding(binding)
      end
    end
    root:walk { VariableDeclaration = check_var }
    check_exports(root)
  end,
  tests = {
    { "var a; var a; function a() {}\nfunction f(b, b) { var b; }\ntry {} catch (e) { var e; }\n" },
    { "let a;\nvar a;\n", diagnostics = { "2:5: error: 'a' is already declared" } },
    { "{ let a; { var a; } }\n", diagnostics = { "1:16: error: 'a' is already declared" } },
    { "(a, a) => 1;\n", diagnostics = { "1:5: error: 'a' is already declared" } },
    { "export { b };\n", diagnostics = { "1:10: error: 'b' is exported but not declared" } },
  },
}
