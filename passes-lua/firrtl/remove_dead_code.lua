--- Removes the nodes, wires and registers that nothing observes, with the connections to them and
--- each `when` that is left empty. Observed are: ports, instances and memories; every command, probe
--- and intrinsic; whatever an annotation names, such as DontTouch; and an AsyncReset that is driven
--- by a Reset, whose kind it may decide.

local annotations = require "firrtl.lib.annotations"
local ir = require "irhost"
local sample = require "firrtl.lib.sample"
local fir = ir.language "firrtl"

local declaration_of, declarations_used = fir.declaration_of, fir.declarations_used

--- The statements of one module that may be dead, and why each would be needed.
---@class firrtl.Liveness
---@field candidates ir.Node[] inner ones first
---@field is_dead table<ir.Node, boolean> true for a candidate, and false once it is needed
---@field drivers table<ir.Node, ir.Node[]> the connections to each wire or register
---@field needed ir.Node[] statements still to be followed

local function ignore() end

---@param module ir.Node
---@param pinned table<ir.Node, true>
---@return firrtl.Liveness
local function gather(module, pinned)
  local candidates, is_dead, drivers, needed = {}, {}, {}, {}

  local resets = {}

  local function need(statement)
    needed[#needed + 1] = statement
  end

  local function doubt(statement)
    candidates[#candidates + 1], is_dead[statement] = statement, true
    if pinned[statement] then
      need(statement)
    end
  end

  --- With a flipped field, a connection drives its source too.
  local function connection(statement, sink, drives_source)
    local declaration = declaration_of(sink)
    if drives_source or not is_dead[declaration] then
      return need(statement)
    end
    doubt(statement)
    drivers[declaration] = drivers[declaration] or {}
    local own = drivers[declaration]
    own[#own + 1] = statement
  end

  local function connect(statement)
    local sink = statement.loc
    connection(statement, sink, not fir.is_passive(sink))
  end

  module:walk {
    Statement = need,
    Block = ignore,
    LayerBlock = ignore,
    DefNode = doubt,
    DefWire = function(wire)
      doubt(wire)
      resets[#resets + 1] = wire.tpe.type == "AsyncResetType" and wire or nil
    end,
    DefRegister = doubt,
    Conditionally = doubt,
    EmptyStmt = ignore,
    Connect = connect,
    PartialConnect = connect,
    IsInvalid = function(statement)
      connection(statement, statement.expr, false)
    end,
    IntrinsicExpr = function(call)
      need(call:ancestor "Statement")
    end,
  }
  for _, wire in ipairs(resets) do
    for _, driver in ipairs(drivers[wire] or {}) do
      if driver.loc and select(2, fir.width_of(driver.expr)) == "ResetType" then
        need(driver)
      end
    end
  end
  return { candidates = candidates, is_dead = is_dead, drivers = drivers, needed = needed }
end

--- A statement needs what it names, the connections to what it declares, and the `when` around it.
---@param liveness firrtl.Liveness
local function follow(liveness)
  local is_dead, drivers, needed = liveness.is_dead, liveness.drivers, liveness.needed
  while #needed > 0 do
    local statement = needed[#needed]
    needed[#needed] = nil
    if is_dead[statement] ~= false then
      is_dead[statement] = false
      declarations_used(statement:is "Conditionally" and statement.pred or statement, needed)
      local own = drivers[statement]
      for index = 1, own and #own or 0 do
        needed[#needed + 1] = own[index]
      end
      needed[#needed + 1] = statement:ancestor "Conditionally"
    end
  end
end

return ir.pass {
  description = "removes nodes, wires and registers that nothing observes",
  language = "firrtl",
  run = function(circuit)
    local pinned = annotations.pinned(circuit)
    circuit:foreach("Module", function(module)
      local liveness = gather(module, pinned)
      follow(liveness)
      for _, statement in ipairs(liveness.candidates) do
        if liveness.is_dead[statement] then
          statement:remove()
        end
      end
    end)
  end,
  tests = {
    {
      sample "wire r : Reset\nwire s : AsyncReset\nconnect s, r",
      sample "wire r : Reset\nwire s : AsyncReset\nconnect s, r",
    },
    {
      sample "reg r : UInt<8>, clock\nnode n = not(c)\nwhen n :\n  connect r, not(r)\nconnect o, a",
      sample "connect o, a",
    },
    {
      sample 'node n = not(c)\nnode m = not(a)\nwhen n :\n  printf(clock, c, "%d", m)',
      sample 'node n = not(c)\nnode m = not(a)\nwhen n :\n  printf(clock, c, "%d", m)',
    },
    {
      sample("wire w : UInt<8>\nconnect w, a\nnode n = w", "w"),
      sample("wire w : UInt<8>\nconnect w, a", "w"),
    },
    {
      sample "wire v : { flip x : UInt<8> }\nwire w : { flip x : UInt<8> }\nconnect w.x, a\nconnect w, v\nconnect o, v.x",
      sample "wire v : { flip x : UInt<8> }\nwire w : { flip x : UInt<8> }\nconnect w.x, a\nconnect w, v\nconnect o, v.x",
    },
  },
}
