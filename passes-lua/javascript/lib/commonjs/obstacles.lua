--- What a script would do differently as a module, being strict and having no wrapper.

local implicit = require "javascript.lib.implicit"
local ir = require "irhost"
local redeclarations = require "javascript.lib.redeclarations"

local js = ir.language "javascript"

local M = {}

---@alias js.Block fun(node: ir.Node, why: string)

--- The function, class member or program that gives a node its `this` and `arguments`.
---@param node ir.Node
---@return ir.Node
local function owner_of(node)
  repeat
    node = node.parent --[[@as ir.Node]]
  until not node.parent
    or node:is "ClassElement"
    or node:is "Function" and not node:is "ArrowFunctionExpression"
  return node
end

---@param owner ir.Node
---@return boolean
local function is_sloppy_function(owner)
  return owner:is "Function" and not redeclarations.is_strict(owner)
end

---@param owner ir.Node a function
---@return boolean
local function assigns_parameter(owner)
  local assigns = false
  for _, parameter in ipairs(owner.params) do
    if not parameter:is "Identifier" then
      return false -- and so is not tied to `arguments`
    end
    for _, write in ipairs(parameter:binding().writes) do
      assigns = assigns or write ~= parameter
    end
  end
  return assigns
end

---@param use ir.Node
---@param seen table<ir.Node, boolean?> the functions whose parameters have been checked
---@param block js.Block
local function check_arguments(use, seen, block)
  local owner, property = owner_of(use), use:field() == "object" and use.parent.property
  local name = property and not use.parent.computed and property.name
  if name == "length" or not is_sloppy_function(owner) then
    return
  elseif name == "callee" then
    block(use, "a module has no 'arguments.callee'")
  elseif not seen[owner] and assigns_parameter(owner) then
    block(use, "in a module 'arguments' would not follow an assignment to a parameter")
  end
  seen[owner] = true
end

---@param root ir.Node
---@param handled table<ir.Node, boolean>
---@param block js.Block
local function check_names(root, handled, block)
  local means_block_function, seen = implicit.block_function_test(root), {}
  for _, use in ipairs(root:scope().unresolved) do
    if implicit.is_arguments(use) then
      check_arguments(use, seen, block)
    elseif (implicit.COMMONJS[use.name] or use.name == "arguments") and not handled[use] then
      block(
        use,
        ("a module has no '%s', and this use of it has no plain equivalent"):format(use.name)
      )
    elseif select(2, use:access()) then
      block(use, "a module cannot assign to a name that is not declared")
    elseif means_block_function(use) then
      block(use, "in a module a function is not seen outside its block")
    end
  end
  for _, binding in ipairs(implicit.block_functions(root)) do
    if binding.scope.parent:lookup(binding.name) then
      block(binding.declaration, "in a module this would not set the name outside its block")
    end
  end
end

---@param callee ir.Node
---@return boolean
local function is_called(callee)
  return callee:field() == "callee" and callee.parent:is "CallExpression"
end

--- Whether a function is seen to be called with no `this`, which sloppy code takes for the global object.
---@param owner ir.Node
---@return boolean
local function is_called_bare(owner)
  local name = owner:is "FunctionDeclaration" and owner.id
    or owner:field() == "init" and owner.parent.id
  local binding = name and name:binding()
  local is_bare = is_called(owner)
  for _, use in ipairs(binding and binding.references or {}) do
    if use:field() == "right" and use.parent.operator == "instanceof" then
      return false -- a constructor that also works without `new`
    end
    is_bare = is_bare or is_called(use)
  end
  return is_bare
end

---@param root ir.Node
---@param block js.Block
local function check_this(root, block)
  local seen = {}
  for node in root:find "ThisExpression" do
    local owner = owner_of(node)
    if owner == root or not seen[owner] and is_called_bare(owner) and is_sloppy_function(owner) then
      block(node, "in a module this 'this' is undefined")
    end
    seen[owner] = true
  end
end

---@param file ir.File
---@param block js.Block
local function check_syntax(file, block)
  local root = file.root
  local is_right, module = pcall(js.parse, root:text(), "module.mjs")
  if not is_right then
    return block(root, "as a module, line " .. tostring(module):match "module%.mjs:(.*)")
  end
  -- In TypeScript, declarations merge and functions have overloads.
  for _, name in ipairs(file.language == "javascript" and redeclarations.find(module) or {}) do
    block(
      root,
      ("as a module, line %d declares '%s' again"):format(name:location().line, name.name)
    )
  end
  module:free()
end

--- Calls `block` for each obstacle.
---@param file ir.File
---@param handled table<ir.Node, boolean> the uses of `require`, `module` and `exports` that will go
---@param block js.Block
function M.find(file, handled, block)
  check_names(file.root, handled, block)
  check_this(file.root, block)
  check_syntax(file, block)
end

return M
