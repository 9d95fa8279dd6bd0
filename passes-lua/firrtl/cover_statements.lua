--- Adds a `cover` statement for each side of each `when` and mux. They run on the module's clock,
--- and not during its input `reset`. A module in which no clock is found is left alone, with a warning.

local ir = require "irhost"
local points = require "firrtl.lib.points"
local sample = require "firrtl.lib.sample"
local fir = ir.language "firrtl"

--- The first clock that comes into the module through `place`, a port or a field of one.
---@param place ir.Node
---@param incoming boolean
---@param tpe ir.Node
---@return ir.Node?
local function clock_in(place, incoming, tpe)
  tpe = fir.type_of(tpe)
  if tpe:is "ClockType" then
    return incoming and place or nil
  end
  for _, field in ipairs(tpe:is "BundleType" and tpe.fields or {}) do
    local found = clock_in(
      fir.SubField { expr = place:clone(), name = field.name },
      incoming ~= field.flip,
      field.tpe
    )
    if found then
      return found
    end
  end
end

--- The port `clock`; or else a clock among the ports; or else that of a register, if it is made of
--- ports alone, like the `asClock(clk)` that Yosys writes.
---@param module ir.Node
---@return ir.Node?
local function find_clock(module)
  local named = module:scope():lookup "clock"
  if named and named.kind == "port" and fir.type_of(named.declaration):is "ClockType" then
    return fir.Reference { name = "clock" }
  end
  for _, port in ipairs(module.ports) do
    local found = clock_in(fir.Reference { name = port.name }, port.direction:is "Input", port.tpe)
    if found then
      return found
    end
  end
  for register in module:find "DefRegister" do
    local used = fir.declarations_used(register.clock)
    if #used == 1 and used[1]:is "Port" then
      return register.clock
    end
  end
end

---@param module ir.Node
---@return ir.Node
local function find_enable(module)
  local reset = module:scope():lookup "reset"
  local port = reset and reset.kind == "port" and reset.declaration
  local is_reset = port and port.direction:is "Input" and fir.width_of(port) == 1
  return fir.expr(is_reset and "not(asUInt(reset))" or "UInt<1>(1)")
end

---@param module ir.Node
local function instrument(module)
  local all = points.of(module)
  local clock = #all > 0 and find_clock(module)
  if not clock then
    return #all > 0 and module:warn "this module has no clock, so it is not covered" or nil
  end
  local scope, enable = module:scope(), find_enable(module)
  for _, point in ipairs(all) do
    for side, message in ipairs(point.sides) do
      local cover = fir.Verification {
        op = "cover",
        name = scope:fresh "cover",
        clk = clock:clone(),
        pred = points.taken(point, side),
        en = enable:clone(),
        msg = message,
        info = point.statement.info,
      }
      points.place(point, side, cover)
    end
  end
end

return ir.pass {
  description = "adds cover statements for both sides of each when and mux",
  language = "firrtl",
  run = function(circuit)
    circuit:foreach("Module", instrument)
  end,
  tests = {
    {
      sample "when c : @[A.scala 1:1]\n  connect o, mux(orr(a), a, c)",
      sample [=[
when c : @[A.scala 1:1]
  cover(clock, UInt<1>(1), UInt<1>(1), "when") : cover @[A.scala 1:1]
  cover(clock, orr(a), UInt<1>(1), "mux true") : cover_2
  cover(clock, not(orr(a)), UInt<1>(1), "mux false") : cover_3
  connect o, mux(orr(a), a, c)
else :
  cover(clock, UInt<1>(1), UInt<1>(1), "else") : cover_1 @[A.scala 1:1]]=],
    },
    { sample "connect o, mux(UInt(1), a, a)", sample "connect o, mux(UInt(1), a, a)" },
  },
}
