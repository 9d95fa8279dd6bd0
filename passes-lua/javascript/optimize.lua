--- Repeats the three optimisations, each of which makes work for the others, until none has any.

local ir = require "irhost"

return ir.fixpoint {
  "javascript.fold-constants",
  "javascript.inline-constants",
  "javascript.remove-dead-code",
  description = "folds, inlines and removes dead code until nothing changes",
  language = "javascript",
  phase = "optimise",
  tests = {
    {
      "function f() { try { return 1; } catch { g(); } }\n",
      "function f() { try { return 1; } catch { g(); } }\n",
    },
    { "try { for (;;); } finally { g(); }\n", "try { for (;;); } finally {}\n" },
    {
      "function f() {\n  const day = 60 * 60 * 24, debug = day < 0;\n  if (debug) log();\n  return day;\n}\n",
      "function f() {\n  return 86400;\n}\n",
    },
  },
}
