--- Puts the literal in the place of each use of `node n = LITERAL`, and removes the node. A node stays
--- if an annotation names it, or if a use needs a name, as a probe does.

local annotations = require "firrtl.lib.annotations"
local ir = require "irhost"
local literals = require "firrtl.lib.literals"
local sample = require "firrtl.lib.sample"

return ir.pass {
  description = "inlines nodes that are literals",
  language = "firrtl",
  run = function(circuit)
    circuit:walk { DefNode = literals.inliner(annotations.pinned(circuit)) }
  end,
  tests = {
    {
      sample "node n = UInt<8>(0hf)\nnode m = n\nconnect o, and(m, n)",
      sample "connect o, and(UInt<8>(0hf), UInt<8>(0hf))",
    },
    {
      sample("node n = UInt(1)\nconnect o, n", "n"),
      sample("node n = UInt(1)\nconnect o, n", "n"),
    },
    {
      sample "node n = UInt(1)\nconnect o, read(probe(n))",
      sample "node n = UInt(1)\nconnect o, read(probe(n))",
    },
  },
}
