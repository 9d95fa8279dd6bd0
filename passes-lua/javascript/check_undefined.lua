--- Reports each use of a name that nothing declares: not the file, nor `--externs`, nor the language.
--- `typeof name` is how a program asks, so that is left alone.

local globals = require "javascript.lib.globals"
local ir = require "irhost"

local COMMONJS =
  { require = true, module = true, exports = true, __dirname = true, __filename = true }

---@param use ir.Node
---@return boolean
local function has_arguments(use)
  local owner = use:ancestor "Function"
  while owner and owner:is "ArrowFunctionExpression" do
    owner = owner:ancestor "Function"
  end
  return owner ~= nil
end

---@param use ir.Node
---@param file ir.File
---@return boolean
local function is_known(use, file)
  local name = use.name
  for _, externs in ipairs(file.externs) do
    if externs:scope():lookup(name) then
      return true
    end
  end
  return globals[name]
    or (name == "arguments" and has_arguments(use))
    or (COMMONJS[name] and file.path:lower():find "%.c[jt]s$" ~= nil)
end

--- Sloppy code can use a function outside the block that declares it.
---@param root ir.Node
---@return table<string, ir.Node[]> by name, the functions or the program in which it may be used
local function block_functions(root)
  local found = {}
  for node in root:find "FunctionDeclaration" do
    local binding = node.id and node.id:binding()
    if binding and binding.scope.kind ~= "function" and binding.scope.parent and binding.pinned then
      found[binding.name] = found[binding.name] or {}
      table.insert(found[binding.name], node:ancestor "Function" or root)
    end
  end
  return found
end

---@param node ir.Node?
---@param owners ir.Node[]?
---@return boolean
local function is_inside(node, owners)
  while node and owners do
    for _, owner in ipairs(owners) do
      if node == owner then
        return true
      end
    end
    node = node.parent
  end
  return false
end

local NAMES_TYPE = { TSTypeReference = true, TSClassImplements = true, TSInterfaceHeritage = true }

--- TypeScript's own declarations have more types than a list could, and a namespace may have members
--- in other files.
---@param use ir.Node
---@return boolean
local function may_be_declared_elsewhere(use)
  local outer = use.parent --[[@as ir.Node]]
  while outer:is "TSQualifiedName" or (outer:is "MemberExpression" and not use:is "Expression") do
    outer = outer.parent --[[@as ir.Node]]
  end
  return NAMES_TYPE[outer.type]
    or use:ancestor "TSModuleBlock" ~= nil
    or use:ancestor "TSEnumBody" ~= nil
end

return ir.pass {
  description = "reports names that nothing declares",
  language = "javascript",
  readonly = true,
  phase = "check",
  run = function(root, file)
    local hoisted
    for _, use in ipairs(root:scope().unresolved) do
      local parent = use.parent --[[@as ir.Node]]
      local is_exempt = parent.operator == "typeof"
        or parent:is "JSXClosingElement"
        or use:ancestor "WithStatement"
        or (file.language == "typescript" and may_be_declared_elsewhere(use))
      if not is_exempt and not is_known(use, file) then
        hoisted = hoisted or block_functions(root)
        if not is_inside(use, hoisted[use.name]) then
          use:error(("'%s' is not defined"):format(use.name))
        end
      end
    end
  end,
  tests = {
    { "function f(a) { return [a, f, arguments, Math, typeof window]; }\n" },
    { "if (true) { function g() {} }\ng();\n" },
    { "{ let a; }\na;\n", diagnostics = { "2:1: error: 'a' is not defined" } },
  },
}
