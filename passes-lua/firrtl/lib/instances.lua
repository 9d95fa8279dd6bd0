--- Which module instantiates which.

local native = require "irhost.native"

local M = {}

--- A picture of the moment at which it was made. Modules are given by name.
---@class firrtl.InstanceGraph
---@field top ir.Node? the main module
---@field modules table<string, ir.Node>
---@field children table<string, ir.Node[]> the nodes in a module that instantiate another
---@field parents table<string, ir.Node[]> the nodes that instantiate a module
---@field order ir.Node[] all modules, each after those that it instantiates
local Graph = { __name = "instance graph" }
Graph.__index = Graph

---@param graph firrtl.InstanceGraph
---@param root ir.Node
---@param states table<string, "open"|"done">
local function add_to_order(graph, root, states)
  local stack = { { root.name, 0 } }
  states[root.name] = "open"
  while #stack > 0 do
    local frame = stack[#stack]
    frame[2] = frame[2] + 1
    local instance = graph.children[frame[1]][frame[2]]
    local name = instance and instance.module
    if not instance then
      states[frame[1]] = "done"
      table.insert(graph.order, graph.modules[frame[1]])
      stack[#stack] = nil
    elseif states[name] == "open" then
      native.fail(("module '%s' instantiates itself"):format(name), instance)
    elseif not states[name] then
      states[name] = "open"
      stack[#stack + 1] = { name, 0 }
    end
  end
end

--- Fails if an instance's module is not declared, or if a module is inside itself.
---@param circuit ir.Node
---@return firrtl.InstanceGraph
function M.graph(circuit)
  if native.kind_of(circuit) ~= "node" or circuit.type ~= "Circuit" then
    native.fail "instance_graph takes a Circuit"
  end
  local graph = setmetatable({ modules = {}, children = {}, parents = {}, order = {} }, Graph)
  for _, module in ipairs(circuit.modules) do
    graph.modules[module.name], graph.children[module.name], graph.parents[module.name] =
      module, {}, {}
  end
  graph.top = graph.modules[circuit.main]
  local children
  local function add(instance)
    if not graph.modules[instance.module] then
      native.fail(("there is no module '%s'"):format(instance.module), instance)
    end
    table.insert(children, instance)
    table.insert(graph.parents[instance.module], instance)
  end
  circuit:walk {
    DefModule = {
      enter = function(module)
        children = graph.children[module.name]
      end,
    },
    DefInstance = add,
    DefInstanceChoice = { enter = add },
    InstanceChoice = add,
    DefObject = add,
  }
  local states = {}
  for _, module in ipairs(circuit.modules) do
    if not states[module.name] then
      add_to_order(graph, module, states)
    end
  end
  return graph
end

--- Each path of instances from the main module to a module, such as "Top.core.alu".
---@param name string
---@return string[]
function Graph:paths(name)
  local paths, pending = {}, { { name, "" } }
  while #pending > 0 do
    local module, suffix = table.unpack(table.remove(pending))
    if self.top and module == self.top.name then
      paths[#paths + 1] = module .. suffix
    end
    for _, instance in ipairs(self.parents[module] or {}) do
      local named = instance:is "InstanceChoice" and instance.parent or instance
      pending[#pending + 1] = { instance:ancestor("DefModule").name, "." .. named.name .. suffix }
    end
  end
  table.sort(paths)
  return paths
end

return M
