--- Control-flow graphs, and dataflow over them. A graph is a snapshot: after an edit, ask again.

local native = require "irhost.native"

local M = {}

---@class ir.Block
---@field id integer its place in `cfg.blocks`
---@field nodes ir.Node[] in the order in which they are evaluated
---@field successors ir.Block[]
---@field predecessors ir.Block[]
---@field reachable boolean
---@field dominator ir.Block? the nearest block that every path to this one passes

---@class ir.Cfg
---@field node ir.Node the function, or the root
---@field blocks ir.Block[]
---@field entry ir.Block
---@field exit ir.Block
---@field statements ir.Node[] outer ones first
---@field starts table<ir.Node, ir.Block> where each statement starts
---@field places? table<ir.Node, { block: ir.Block, index: integer }>
local Cfg = { __name = "control-flow graph" }
Cfg.__index = Cfg

---@param node ir.Node
---@return { block: ir.Block, index: integer }?
function Cfg:place_of(node)
  if not self.places then
    self.places = {}
    for _, block in ipairs(self.blocks) do
      for index, each in ipairs(block.nodes) do
        self.places[each] = { block = block, index = index }
      end
    end
  end
  return self.places[node]
end

--- The block in which a statement starts, or in which any other node is evaluated.
---@param node ir.Node
---@return ir.Block?
function Cfg:block_of(node)
  local place = not self.starts[node] and self:place_of(node)
  return place and place.block or self.starts[node]
end

--- Whether every path from the entry to `b` passes `a`.
---@param a ir.Block
---@param b ir.Block?
---@return boolean
function Cfg.dominates(_, a, b)
  while b and b.id > a.id do
    b = b.dominator
  end
  return b == a
end

--- A lattice, and what each node does to its values. Values must not be changed in place.
---@class ir.Problem
---@field backward? boolean
---@field start any the value at the entry, or going backward at the exit
---@field bottom any the value where nothing is known yet
---@field join fun(a: any, b: any): any
---@field equal? fun(a: any, b: any): boolean by default, `==`
---@field transfer fun(value: any, node: ir.Node): any

---@class ir.Solution
---@field before fun(self: ir.Solution, place: ir.Node|ir.Block): any
---@field after fun(self: ir.Solution, place: ir.Node|ir.Block): any

local MOST_VISITS = 10000

--- Runs a value through a block; `seen` gets the value on each side of each node.
---@param problem ir.Problem
---@param block ir.Block
---@param value any
---@param seen? any[]
---@return any
local function run_block(problem, block, value, seen)
  local nodes, back = block.nodes, problem.backward
  for index = back and #nodes or 1, back and 1 or #nodes, back and -1 or 1 do
    local next_value = problem.transfer(value, nodes[index])
    if seen then
      seen[back and index or index - 1], seen[back and index - 1 or index] = value, next_value
    end
    value = next_value
  end
  return value
end

--- Finds the least values that agree with every path.
---@param problem ir.Problem
---@return ir.Solution
function Cfg:solve(problem)
  local back = problem.backward
  local first, onward = back and self.exit or self.entry, back and "predecessors" or "successors"
  local entering, leaving, waiting, visits = {}, {}, {}, {}
  for _, block in ipairs(self.blocks) do
    entering[block], waiting[block], visits[block] = problem.bottom, true, 0
  end
  entering[first] = problem.start

  -- Blocks are taken in order, going back only to the head of a loop that has something new.
  local at, step = first.id, back and -1 or 1
  while self.blocks[at] do
    local block = self.blocks[at]
    at = at + step
    if waiting[block] then
      waiting[block], visits[block] = false, visits[block] + 1
      if visits[block] > MOST_VISITS then
        native.fail("the values of this dataflow problem never settle", block.nodes[1])
      end
      leaving[block] = run_block(problem, block, entering[block])
      for _, other in ipairs((back or block.reachable) and block[onward] or {}) do
        local old = entering[other]
        local new = problem.join(old, leaving[block])
        if new ~= old and not (problem.equal and problem.equal(new, old)) then
          entering[other], waiting[other] = new, true
          at = back and math.max(at, other.id) or math.min(at, other.id)
        end
      end
    end
  end

  local inside = {}
  ---@param place any
  ---@param is_after boolean
  local function value_at(place, is_after)
    if type(place) == "table" then
      return (is_after == (back or false) and entering or leaving)[place]
    end
    local found = self:place_of(place)
    if not found then
      local start = not is_after and self.starts[place]
      if not start then
        native.fail("this " .. place.type .. " is not evaluated at one point of this graph", place)
      end
      return value_at(start, false)
    end
    if not inside[found.block] then
      inside[found.block] = {}
      run_block(problem, found.block, entering[found.block], inside[found.block])
    end
    return inside[found.block][is_after and found.index or found.index - 1]
  end
  return {
    before = function(_, place)
      return value_at(place, false)
    end,
    after = function(_, place)
      return value_at(place, true)
    end,
  }
end

--- At each point, the set of bindings whose value may still be read. One that other functions or
--- modules can see is live everywhere, if this function names it at all; a global, at the exit.
---@return ir.Solution
function Cfg:liveness()
  return require("irhost.dataflow").liveness(self)
end

--- At each point, the set of names, as nodes, whose write or declaration may be the latest one that
--- this function made.
---@return ir.Solution
function Cfg:reaching_definitions()
  return require("irhost.dataflow").reaching_definitions(self)
end

local last, last_version

--- `node:cfg()`
---@param node ir.Node
---@return ir.Cfg
function M.of(node)
  local unit, version = native.flow_unit(node)
  if not last or last.node ~= unit or last_version ~= version then
    local blocks, statements, starts = native.flow(unit)
    last = {
      node = unit,
      blocks = blocks,
      entry = blocks[1],
      exit = blocks[#blocks],
      statements = statements,
      starts = starts,
    }
    last_version = version
  end
  return setmetatable(last, Cfg)
end

return M
