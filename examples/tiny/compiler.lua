--- irhost --script examples/tiny/compiler.lua examples/tiny/primes.tiny -o out/
local ir = require "irhost"

return ir.compiler {
  language = require "grammar",
  passes = { (require "check"), (require "fold") },
  targets = require "targets",
}
