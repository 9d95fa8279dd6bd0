--- Checks that each use is dominated by its definition and has the right type, and that terminators,
--- branches and calls agree with what they lead to. It changes nothing.

local ir = require "irhost"
local mlir = ir.language "mlir"

local SOUND = "func.func @f(%x: i64) -> i64 {\n  return %x : i64\n}\n"

return ir.pass {
  description = "checks dominance, types, terminators and calls",
  language = "mlir",
  run = function(root)
    mlir.verify(root)
  end,
  tests = { { SOUND, SOUND } },
}
