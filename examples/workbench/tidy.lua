--- Two passes with their tests: one moves from the console to a logger, one drops `debugger`.

local ir = require "irhost"

local use_logger = ir.pass {
  name = "use-logger",
  language = "javascript",
  rules = { { "console.log($$$A)", "logger.debug($$$A)" } },
  tests = { { "console.log(1, 2);", "logger.debug(1, 2);" } },
}

local no_debugger = ir.pass {
  name = "no-debugger",
  language = "javascript",
  visit = {
    DebuggerStatement = function(node)
      node:warn "removed a debugger statement"
      return {}
    end,
  },
  tests = { { "go();\ndebugger;\n", "go();\n", diagnostics = { "2:1: warning: removed" } } },
}

return { use_logger, no_debugger }
