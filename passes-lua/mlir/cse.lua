--- Replaces an operation by an equal one that dominates it, and drops what is then unused.
--- Reads are shared until a write that may alias, and a load takes the value of the store before it.
--- An operation that writes, allocates or is not declared is left alone.

local ir = require "irhost"
local mlir = ir.language "mlir"

local UNKNOWN = [[
%0 = "my.next"() : () -> i64
%1 = "my.next"() : () -> i64
]]

return ir.pass {
  description = "shares equal operations and reads, and forwards stores to loads",
  language = "mlir",
  run = function(root)
    mlir.share(root)
    mlir.sweep(root)
  end,
  tests = {
    {
      [[
func.func @f(%x: i64, %y: i64) -> i64 {
  %a = arith.addi %x, %y : i64
  %b = arith.addi %y, %x : i64
  %c = arith.muli %a,   %b : i64  // the square
  return %c : i64
}
]],
      [[
func.func @f(%x: i64, %y: i64) -> i64 {
  %a = arith.addi %x, %y : i64
  %c = arith.muli %a,   %a : i64  // the square
  return %c : i64
}
]],
    },
    { UNKNOWN, UNKNOWN },
  },
}
