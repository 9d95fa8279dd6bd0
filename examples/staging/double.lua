--- Two DSLs in one program. The log line stays though nothing uses it, and `* 1.0` folds away.
--- irhost --script double.lua [--arg target=c]

local Vector = require "linear_algebra"
local ir = require "irhost"
local log = require "log"
local stage = require "irhost.stage"

local double = stage.func("Twice", { Vector }, function(v)
  log "Hello!"
  return v * 1.0 * 2.0
end)

io.write(stage.emit(double, ir.args.target or "scala"))
print(table.unpack(stage.compile(double, "c") { 1, 2.5 }))
