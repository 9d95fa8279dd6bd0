--- Writes `--arg annotations=FILE` to `--arg annotations-out=FILE`, with its targets following what
--- the passes before this one renamed.

local annotations = require "firrtl.lib.annotations"
local ir = require "irhost"

return ir.pass {
  description = "writes the annotation file with the new names of its targets",
  language = "firrtl",
  whole_program = annotations.writer(),
  tests = { { "circuit A :\n  module A :\n", "circuit A :\n  module A :\n" } },
}
