--- Liveness and reaching definitions. Both are solved on sets of numbers, and a table is made only for
--- a point that is asked about, since one for each would be quadratic in a long function.

local bits = require "irhost.bits"
local native = require "irhost.native"

local M = {}

--- The nodes of a graph that are names of bindings.
---@param cfg ir.Cfg
---@return ir.Node[]
local function names_in(cfg)
  local names = {}
  for _, block in ipairs(cfg.blocks) do
    for _, node in ipairs(block.nodes) do
      names[#names + 1] = node:binding() and node or nil
    end
  end
  return names
end

---@class ir.SetProblem
---@field backward? boolean
---@field members any[] what each number stands for
---@field depth integer of the sets
---@field always ir.Bits
---@field kills table<ir.Node, ir.Bits> what each node takes out
---@field adds table<ir.Node, ir.Bits> and then puts in

---@param cfg ir.Cfg
---@param problem ir.SetProblem
---@return ir.Solution
local function solve(cfg, problem)
  local kills, adds = problem.kills, problem.adds
  local solution = cfg:solve {
    backward = problem.backward,
    start = problem.always,
    bottom = problem.always,
    join = bits.union,
    transfer = function(set, node)
      return bits.union(bits.minus(set, kills[node] or 0), adds[node] or 0)
    end,
  }
  local tables = setmetatable({}, { __mode = "v" })
  ---@param set ir.Bits
  local function as_table(set)
    local known = tables[set]
    if not known then
      known = {}
      tables[set] = known
      bits.each(set, problem.depth, 0, function(number)
        known[problem.members[number]] = true
      end)
    end
    return known
  end
  return {
    before = function(_, place)
      return as_table(solution:before(place))
    end,
    after = function(_, place)
      return as_table(solution:after(place))
    end,
  }
end

--- Whether no other function can use a binding.
---@param cfg ir.Cfg
---@param binding ir.Binding
---@return boolean
local function is_private(cfg, binding)
  if native.flow_unit(binding.scope.node) ~= cfg.node or binding.pinned then
    return false
  end
  for _, node in ipairs(binding.references) do
    if not cfg:place_of(node) then
      return false
    end
  end
  return true
end

---@param cfg ir.Cfg
---@return ir.Solution
function M.liveness(cfg)
  local names = names_in(cfg)
  local depth, members, always, kills, adds = bits.depth_for(#names), {}, 0, {}, {}
  local set_of = {} -- empty for a binding that is always live
  for _, node in ipairs(names) do
    local binding = node:binding() --[[@as ir.Binding]]
    if not set_of[binding] then
      members[#members + 1] = binding
      set_of[binding] = bits.only(#members, depth)
      if not is_private(cfg, binding) then
        always, set_of[binding] = bits.union(always, set_of[binding]), 0
      end
    end
    local reads, writes = node:access()
    adds[node], kills[node] = reads and set_of[binding], writes and not reads and set_of[binding]
  end
  return solve(cfg, {
    backward = true,
    members = members,
    depth = depth,
    always = always,
    kills = kills,
    adds = adds,
  })
end

--- The names that write or declare each binding.
---@param names ir.Node[]
---@return ir.Node[][]
local function group_definitions(names)
  local groups, group_of = {}, {}
  for _, node in ipairs(names) do
    local binding, _, writes, declares = node:binding(), node:access()
    if binding and (writes or declares) then
      if not group_of[binding] then
        group_of[binding] = {}
        groups[#groups + 1] = group_of[binding]
      end
      table.insert(group_of[binding], node)
    end
  end
  return groups
end

---@param cfg ir.Cfg
---@return ir.Solution
function M.reaching_definitions(cfg)
  local names = names_in(cfg)
  local depth, members, kills, adds = bits.depth_for(#names), {}, {}, {}
  -- A group has numbers in a row, so that taking it out of a set leaves most of that as it is.
  for _, group in ipairs(group_definitions(names)) do
    local all = 0
    for _, node in ipairs(group) do
      members[#members + 1] = node
      adds[node] = bits.only(#members, depth)
      all = bits.union(all, adds[node])
    end
    for _, node in ipairs(group) do
      local reads, writes = node:access()
      -- `var x;` leaves the value as it is, and so may `x ||= y`.
      kills[node] = not reads and (writes or node:binding().kind ~= "var") and all
    end
  end
  return solve(cfg, { members = members, depth = depth, always = 0, kills = kills, adds = adds })
end

return M
