--- The pass that bindings/python/irhost.py runs. Its input is a list of `(symbol, file, text)`, the first
--- of which is the function that was asked for. Each text has a function on its true lines, and then a
--- statement for each live global that it uses; `from __live__ import symbol` names another function.

local globals = require "python.lib.import.globals"
local ir = require "irhost"
local program = require "python.lib.import.program"

local python = ir.language "python"

return ir.pass {
  language = "python",
  run = function(root)
    local sources, by_path = {}, {}
    for index, entry in ipairs(root.body[1].value.elts) do
      local symbol, file, text = entry.elts[1].value, entry.elts[2].value, entry.elts[3].value
      local module = python.parse(text, file)
      local node = module.body[1]:find "Function"()
      sources[index] = {
        node = node,
        symbol = symbol,
        globals = globals.new(module, module.body[1]),
        is_live = true,
      }
      by_path["__live__." .. symbol] = sources[index]
    end
    for _, source in ipairs(sources) do
      for _, global in next, source.globals.names do
        global.func = by_path[global.path]
      end
    end
    return program.import { sources[1] }
  end,
}
