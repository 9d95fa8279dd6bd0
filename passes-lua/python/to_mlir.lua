--- Turns each top-level function, or the one in `--arg function=NAME` and those that it calls, into a
--- `func.func` of `basicpy` operations. docs/python-to-mlir.md says what Python it takes.

local globals = require "python.lib.import.globals"
local ir = require "irhost"
local program = require "python.lib.import.program"

return ir.pass {
  description = "imports functions into MLIR's basicpy dialect",
  language = "python",
  run = function(root)
    local wanted, sources, position = ir.args["function"], {}, {}
    for _, source in ipairs(globals.new(root).functions) do
      if not wanted or source.symbol == wanted then
        position[source.symbol] = position[source.symbol] or #sources + 1
        sources[position[source.symbol]] = source
      end
    end
    if wanted and not sources[1] then
      return root:error(("there is no top-level function '%s'"):format(wanted))
    end
    return program.import(sources)
  end,
  tests = {
    {
      "def f(x: int):\n    return x + 1\n",
      [[
module {
  func.func @f(%x: i64) -> !basicpy.UnknownType {
    %0 = arith.constant 1 : i64 loc("in.py":2:15)
    %1 = "basicpy.binary_expr"(%x, %0) {operation = "Add"} : (i64, i64) -> !basicpy.UnknownType loc("in.py":2:11)
    return %1 : !basicpy.UnknownType loc("in.py":2:11)
  } loc("in.py":1:0)
}
]],
    },
  },
}
