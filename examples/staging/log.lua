--- A logging DSL of one operation. It does not say that it is pure, so it is kept, and in order.

local stage = require "irhost.stage"

return stage.op {
  name = "log.line",
  params = { "string" },
  targets = { scala = "println($1)" },
  lower = stage.print, -- for every other target
}
