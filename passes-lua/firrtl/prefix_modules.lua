--- Puts `--arg prefix=TEXT` before the name of each module, the main one included; by default, the
--- circuit's name and `_`. External modules keep their names, which are those of their Verilog.
--- Annotations follow, inline and in `--arg annotations=FILE`.

local annotations = require "firrtl.lib.annotations"
local ir = require "irhost"

return ir.pass {
  description = "puts a prefix before the name of each module",
  language = "firrtl",
  run = function(circuit)
    local prefix = ir.args.prefix or circuit.main .. "_"
    local bindings, external = {}, {}
    circuit:foreach("ExtModule", function(module)
      external[module.defname or module.name] = module.name
    end)
    circuit:foreach("Module", function(module)
      local name = prefix .. module.name
      if external[name] then
        module:error(("'%s' is the Verilog name of the extmodule %s"):format(name, external[name]))
      end
      bindings[#bindings + 1] = { module.name, module:binding() }
    end)
    -- Longest first, so that `P_A` has made way before `A` takes that name.
    table.sort(bindings, function(a, b)
      return #a[1] > #b[1]
    end)
    for _, each in ipairs(bindings) do
      each[2]:rename(prefix .. each[1])
    end
  end,
  whole_program = annotations.writer(),
  tests = {
    {
      'circuit T :%[[{"target":"~T|T/a:A>w"}]]\n  extmodule E :\n  module T_A :\n  module A :\n    wire w : UInt\n  module T :\n    inst a of A\n    inst T_A of E\n',
      'circuit T_T :%[[{"target":"~T_T|T_T/a:T_A>w"}]]\n  extmodule E :\n  module T_T_A :\n  module T_A :\n    wire w : UInt\n  module T_T :\n    inst a of T_A\n    inst T_A of E\n',
    },
  },
}
