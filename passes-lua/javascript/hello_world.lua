--- Puts `print("Hello World!");` after each `var` statement: the smallest pass that changes a program.
--- A `var` in the head of a loop, or as the whole body of a statement, is left alone.

local ir = require "irhost"
local js = ir.language "javascript"

local visitor = {}

---@param node js.VariableDeclaration
function visitor.VariableDeclaration(node)
  if node.kind == "var" and node:in_list() then
    node:insert_after(js.stmt 'print("Hello World!");')
  end
end

return ir.pass {
  description = "greets after each var statement",
  language = "javascript",
  visit = visitor,
  tests = {
    { "var x;\n", 'var x;\nprint("Hello World!");\n' },
    { "for (var i;;) {}\nlet y;\n", "for (var i;;) {}\nlet y;\n" },
  },
}
