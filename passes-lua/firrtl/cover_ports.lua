--- Gives the main module an output `coverage`, with a bit for each side of each `when` and mux in
--- each instance. A bit is 1 in the cycles in which its side is taken. Every module on the way gets such
--- a port too. `--arg coverage-map=FILE` gets a line for each bit: its number, instance, side and info.
---
--- What a layer or a contract holds cannot drive a port, and the modules of an `instchoice` must have
--- the same ports, so those are not covered.

local ir = require "irhost"
local points = require "firrtl.lib.points"
local sample = require "firrtl.lib.sample"
local fir = ir.language "firrtl"

--- Some bits of a port: one point's, or all of an instance's.
---@class firrtl.CoveragePart
---@field value ir.Node
---@field width integer
---@field point? firrtl.Point
---@field instance? ir.Node

---@alias firrtl.Coverage table<string, { width: integer, parts: firrtl.CoveragePart[] }>

---@param node ir.Node
---@return boolean
local function can_drive_port(node)
  return not node:ancestor "LayerBlock" and not node:ancestor "Contract"
end

--- The first part is the least significant. A balanced tree keeps the nesting shallow.
---@param parts firrtl.CoveragePart[]
---@param first integer
---@param last integer
---@return ir.Node
local function joined(parts, first, last)
  if first == last then
    return parts[first].value
  end
  local middle = (first + last) // 2
  return fir.DoPrim {
    op = "cat",
    args = { joined(parts, middle + 1, last), joined(parts, first, middle) },
  }
end

---@param width integer
---@return ir.Node
local function unsigned(width)
  return fir.UIntType { width = fir.IntWidth { width = width } }
end

--- Returns a name for `value` that all of the module can see, and the statement that must stand where
--- the value can be read. Under a `when`, that drives a wire which is otherwise 0.
---@param value ir.Node
---@param width integer
---@param block ir.Node where the value can be read
---@param wires ir.Node[] to go at the start of the module
---@return ir.Node reference
---@return ir.Node statement
local function export(value, width, block, wires)
  local name = block:scope():fresh "_cover"
  if block.parent:is "Module" then
    return fir.Reference { name = name }, fir.DefNode { name = name, value = value }
  end
  wires[#wires + 1] = fir.DefWire { name = name, tpe = unsigned(width) }
  wires[#wires + 1] =
    fir.Connect { loc = fir.Reference { name = name }, expr = fir.UIntLiteral { value = 0 } }
  return fir.Reference { name = name },
    fir.Connect { loc = fir.Reference { name = name }, expr = value }
end

---@param instance ir.Node
local function check_uses(instance)
  for _, use in ipairs(instance:binding().references) do
    local user = use.parent.type
    if user ~= "SubField" and user ~= "IsInvalid" and user ~= "PartialConnect" then
      use:error "this instance is used as a whole, so its module cannot get a port for coverage"
    end
  end
end

---@param module ir.Node
---@param graph firrtl.InstanceGraph
---@param done firrtl.Coverage
---@param port string
local function instrument(module, graph, done, port)
  local parts, wires, width = {}, {}, 0
  for _, point in ipairs(points.of(module)) do
    if can_drive_port(point.node) then
      local value, statement =
        export(points.hit(point), 1, point.block or point.statement.parent, wires)
      points.place(point, statement)
      parts[#parts + 1], width = { value = value, width = 1, point = point }, width + 1
    end
  end
  for _, instance in ipairs(graph.children[module.name]) do
    local inner = done[instance.module]
    if inner and can_drive_port(instance) then
      local field = fir.SubField { expr = fir.Reference { name = instance.name }, name = port }
      local value, statement = export(field, inner.width, instance.parent, wires)
      instance:insert_after(statement)
      parts[#parts + 1], width =
        { value = value, width = inner.width, instance = instance }, width + inner.width
    end
  end
  if width == 0 then
    return
  end
  for _, instance in ipairs(graph.parents[module.name]) do
    check_uses(instance)
  end
  module.ports:append(fir.Port { direction = fir.Output {}, name = port, tpe = unsigned(width) })
  module.body.stmts:insert(1, wires)
  module.body.stmts:append(
    fir.Connect { loc = fir.Reference { name = port }, expr = joined(parts, 1, #parts) }
  )
  done[module.name] = { width = width, parts = parts }
end

---@param lines string[]
---@param done firrtl.Coverage
---@param module string
---@param path string
local function describe(lines, done, module, path)
  for _, part in ipairs(done[module] and done[module].parts or {}) do
    if part.point then
      lines[#lines + 1] = ("%d\t%s\t%s\t%s\n"):format(
        #lines,
        path,
        part.point.side,
        points.info(part.point) or ""
      )
    else
      describe(lines, done, part.instance.module, path .. "." .. part.instance.name)
    end
  end
end

---@param graph firrtl.InstanceGraph
---@param module ir.Node
---@return boolean
local function may_get_port(graph, module)
  for _, instance in ipairs(graph.parents[module.name]) do
    if not instance:is "DefInstance" then
      return false
    end
  end
  return module:is "Module"
end

return ir.pass {
  description = "wires both sides of each when and mux up to a port of the main module",
  language = "firrtl",
  run = function(circuit)
    local graph, done, port = fir.instance_graph(circuit), {}, circuit:scope():fresh "coverage"
    for _, module in ipairs(graph.order) do
      if may_get_port(graph, module) then
        instrument(module, graph, done, port)
      end
    end
    if ir.args["coverage-map"] then
      local lines, file = {}, assert(io.open(ir.args["coverage-map"], "wb"))
      describe(lines, done, circuit.main, circuit.main)
      assert(file:write(table.concat(lines)))
      assert(file:close())
    end
  end,
  tests = {
    {
      sample "connect o, mux(c, a, c)\nwhen c :\n  connect o, a",
      sample [[
output coverage : UInt<4>
wire _cover_2 : UInt<1>
connect _cover_2, UInt(0)
wire _cover_3 : UInt<1>
connect _cover_3, UInt(0)
node _cover = c
node _cover_1 = not(c)
connect o, mux(c, a, c)
when c :
  connect _cover_2, UInt<1>(1)
  connect o, a
else :
  connect _cover_3, UInt<1>(1)
connect coverage, cat(cat(_cover_3, _cover_2), cat(_cover_1, _cover))]],
    },
    { sample "connect o, a", sample "connect o, a" },
  },
}
