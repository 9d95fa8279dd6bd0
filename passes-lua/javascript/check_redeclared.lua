--- Reports the early errors that need scopes: a name that is declared twice, and an export that is
--- repeated or is not declared (ECMA-262, 14.2.1, 15.2.1 and 16.2.1.1).

local ir = require "irhost"
local names = require "javascript.lib.names"
local redeclarations = require "javascript.lib.redeclarations"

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
    for _, name in ipairs(redeclarations.find(root)) do
      name:error(("'%s' is already declared"):format(name.name))
    end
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
