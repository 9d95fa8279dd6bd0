--- Puts `print("Hello World!");` after each `var` statement.
--- irhost --script examples/hello_world.lua examples/hello.js

local ir = require "irhost"
local js = ir.language "javascript"

return {
  VariableDeclaration = function(node)
    if node.kind == "var" and node:in_list() then
      node:insert_after(js.stmt 'print("Hello World!");')
    end
  end,
}
