--- Reports each use of a name that nothing declares: not the file, nor `--externs`, nor the language.
--- `typeof name` is how a program asks, so that is left alone.

local globals = require "javascript.lib.globals"
local implicit = require "javascript.lib.implicit"
local ir = require "irhost"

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
    or implicit.is_arguments(use)
    or (implicit.COMMONJS[name] and file.path:lower():find "%.c[jt]s$" ~= nil)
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
    local has_with = root:find "WithStatement"() ~= nil
    local means_block_function = implicit.block_function_test(root)
    for _, use in ipairs(root:scope().unresolved) do
      local parent = use.parent --[[@as ir.Node]]
      local is_exempt = parent.operator == "typeof"
        or parent:is "JSXClosingElement"
        or (has_with and use:ancestor "WithStatement")
        or is_known(use, file)
        or (file.language == "typescript" and may_be_declared_elsewhere(use))
        or means_block_function(use)
      if not is_exempt then
        use:error(("'%s' is not defined"):format(use.name))
      end
    end
  end,
  tests = {
    { "function f(a) { return [a, f, arguments, Math, typeof window]; }\n" },
    { "if (true) { function g() {} }\ng();\n" },
    { "{ let a; }\na;\n", diagnostics = { "2:1: error: 'a' is not defined" } },
  },
}
