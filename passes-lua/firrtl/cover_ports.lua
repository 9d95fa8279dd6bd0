--- Gives the main module an output `coverage`, with a bit for each side of each `when` and mux in
--- each instance. A bit is 1 in the cycles in which its side is taken. Every module on the way gets such
--- a port too. `--arg coverage-map=FILE` gets a line for each bit: its number, instance, side and info.
---
--- What a layer or a contract holds cannot drive a port, and the modules of an `instchoice` must have
--- the same ports, so those are not covered.

local ir = require "irhost"
local points = require "firrtl.lib.points"
local sample = require "firrtl.lib.sample"
local side_file = require "firrtl.lib.side_file"
local fir = ir.language "firrtl"

--- Some bits of a port: one point's, or all of an instance's.
---@class firrtl.CoveragePart
---@field name string that holds them
---@field point? firrtl.Point
---@field instance? ir.Node

---@alias firrtl.Coverage table<string, { width: integer, parts: firrtl.CoveragePart[] }>

--- The first part is the least significant. A balanced tree keeps the nesting shallow.
---@param parts firrtl.CoveragePart[]
---@param first integer
---@param last integer
---@return ir.Node
local function joined(parts, first, last)
  if first == last then
    return fir.Reference { name = parts[first].name }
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

---@param name string
---@param value ir.Node
---@return ir.Node
local function connect(name, value)
  return fir.Connect { loc = fir.Reference { name = name }, expr = value }
end

--- Adds a wire that is 0 unless something else drives it.
---@param wires ir.Node[] to go at the start of the module
---@param name string
---@param width integer
local function add_wire(wires, name, width)
  wires[#wires + 1] = fir.DefWire { name = name, tpe = unsigned(width) }
  wires[#wires + 1] = connect(name, fir.UIntLiteral { value = 0 })
end

--- A statement to go beside `neighbour`, which gives `value` a name that all of the module can see.
---@param wires ir.Node[]
---@param name string
---@param value ir.Node
---@param width integer
---@param neighbour ir.Node
---@return ir.Node
local function export(wires, name, value, width, neighbour)
  if neighbour.parent.parent:is "Module" then
    return fir.DefNode { name = name, value = value }
  end
  add_wire(wires, name, width)
  return connect(name, value)
end

--- Has `name` hold a bit for each side of a point.
---@param wires ir.Node[]
---@param name string
---@param point firrtl.Point
local function watch(wires, name, point)
  if point.cond then
    local both =
      fir.DoPrim { op = "cat", args = { points.taken(point, 2), points.taken(point, 1) } }
    points.place(point, 1, export(wires, name, both, 2, point.statement))
    return
  end
  add_wire(wires, name, #point.sides)
  for side = 1, #point.sides do
    points.place(point, side, connect(name, fir.UIntLiteral { value = 1 << side - 1 }))
  end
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
  local scope, parts, wires, width = module:scope(), {}, {}, 0
  for _, point in ipairs(points.of(module)) do
    if not point.is_confined then
      local name = scope:fresh "_cover"
      watch(wires, name, point)
      parts[#parts + 1], width = { name = name, point = point }, width + #point.sides
    end
  end
  for _, instance in ipairs(graph.children[module.name]) do
    local inner = done[instance.module]
    if inner and not instance:ancestor "LayerBlock" and not instance:ancestor "Contract" then
      local name = scope:fresh "_cover"
      local field = fir.SubField { expr = fir.Reference { name = instance.name }, name = port }
      instance:insert_after(export(wires, name, field, inner.width, instance))
      parts[#parts + 1], width = { name = name, instance = instance }, width + inner.width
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
  module.body.stmts:append(connect(port, joined(parts, 1, #parts)))
  done[module.name] = { width = width, parts = parts }
end

---@param lines string[]
---@param done firrtl.Coverage
---@param module string
---@param path string
local function describe(lines, done, module, path)
  for _, part in ipairs(done[module] and done[module].parts or {}) do
    if part.instance then
      describe(lines, done, part.instance.module, path .. "." .. part.instance.name)
    end
    for _, side in ipairs(part.point and part.point.sides or {}) do
      lines[#lines + 1] = ("%d\t%s\t%s\t%s\n"):format(
        #lines,
        path,
        side,
        part.point.statement.info or ""
      )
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

--- The names of the main module and of all that it is made of.
---@param graph firrtl.InstanceGraph
---@return table<string, boolean?>
local function parts_of_main(graph)
  local found = { [graph.top and graph.top.name or ""] = true }
  for index = #graph.order, 1, -1 do
    local name = graph.order[index].name
    for _, instance in ipairs(found[name] and graph.children[name] or {}) do
      found[instance.module] = true
    end
  end
  return found
end

---@param files ir.File[]
local function check_map(files)
  side_file.check("coverage-map", files)
end

---@param texts string[] one for each circuit
local function write_map(texts)
  if texts[1] then
    side_file.write("coverage-map", table.concat(texts))
  end
end

local APART =
  "circuit T :\n  module U :\n    input c : UInt<1>\n    node n = mux(c, c, c)\n  module T :\n"

return ir.pass {
  description = "wires both sides of each when and mux up to a port of the main module",
  language = "firrtl",
  run = function(circuit, file)
    local graph, done, port = fir.instance_graph(circuit), {}, circuit:scope():fresh "coverage"
    local is_part = parts_of_main(graph)
    for _, module in ipairs(graph.order) do
      if is_part[module.name] and may_get_port(graph, module) then
        instrument(module, graph, done, port)
      end
    end
    if ir.args["coverage-map"] then
      local lines = {}
      describe(lines, done, circuit.main, circuit.main)
      file:collect(table.concat(lines))
    end
  end,
  whole_program = ir.args["coverage-map"] and check_map,
  report = ir.args["coverage-map"] and write_map,
  tests = {
    {
      sample "connect o, mux(c, a, c)\nwhen c :\n  connect o, a",
      sample [[
output coverage : UInt<4>
wire _cover_1 : UInt<2>
connect _cover_1, UInt(0)
node _cover = cat(not(c), c)
connect o, mux(c, a, c)
when c :
  connect _cover_1, UInt(1)
  connect o, a
else :
  connect _cover_1, UInt(2)
connect coverage, cat(_cover_1, _cover)]],
    },
    { sample "connect o, a", sample "connect o, a" },
    { APART, APART },
  },
}
