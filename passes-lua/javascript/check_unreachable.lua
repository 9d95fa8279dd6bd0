--- Warns once for each run of statements that no path reaches. What is hoisted does not count.

local ir = require "irhost"
local names = require "javascript.lib.names"

return ir.pass {
  description = "warns of code that cannot run",
  language = "javascript",
  readonly = true,
  phase = "check",
  run = function(root)
    local last
    for _, statement in ipairs(root:unreachable()) do
      if not names.is_hoisted(statement) and not statement:is "ImportDeclaration" then
        if not last or statement:prev() ~= last then
          statement:warn "this code cannot be reached"
        end
        last = statement
      end
    end
  end,
  tests = {
    { "function f() { return g(); function g() {} var v; }\n" },
    {
      "for (;;) { try { break; } finally {} a(); b(); }\n",
      diagnostics = { "1:38: warning: this code cannot be reached" },
    },
  },
}
