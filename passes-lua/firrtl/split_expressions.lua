--- Gives each operation that is an operand of another a node of its own, just before its statement.
--- A register's declaration is left alone, since its reset value may name the register.

local ir = require "irhost"
local sample = require "firrtl.lib.sample"
local fir = ir.language "firrtl"

---@param operation ir.Node
---@return ir.Node? reference
local function split(operation)
  if not operation.parent:is "Expression" then
    return nil
  end
  local statement = operation:ancestor "Statement" --[[@as ir.Node]]
  if statement:is "DefRegister" then
    return nil
  end
  local name = statement:scope():fresh "_GEN"
  operation:replace(fir.Reference { name = name })
  statement:insert_before(fir.DefNode { name = name, value = operation, info = statement.info })
end

return ir.pass {
  description = "splits nested expressions into nodes",
  language = "firrtl",
  visit = { DoPrim = split, Mux = split, ValidIf = split },
  tests = {
    {
      sample "connect o, tail(add(a, not(a)), 1) @[A.scala 1:2]",
      sample "node _GEN = not(a) @[A.scala 1:2]\nnode _GEN_1 = add(a, _GEN) @[A.scala 1:2]\nconnect o, tail(_GEN_1, 1) @[A.scala 1:2]",
    },
    {
      sample "when c :\n  skip\nelse when not(orr(a)) :\n  skip",
      sample "when c :\n  skip\nelse :\n  node _GEN = orr(a)\n  when not(_GEN) :\n    skip",
    },
    {
      sample "regreset r : UInt<8>, clock, c, not(not(r))",
      sample "regreset r : UInt<8>, clock, c, not(not(r))",
    },
  },
}
