--- Liveness and reaching definitions. Both are solved on sets of numbers, and a table is made only for
--- a point that is asked about, since one for each would be quadratic in a long function.

local bits = require "irhost.bits"
local languages = require "irhost.language"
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
---@field start? ir.Bits if it is more than `always`
---@field kills table<ir.Node, ir.Bits> what each node takes out
---@field adds table<ir.Node, ir.Bits> and then puts in

---@param cfg ir.Cfg
---@param problem ir.SetProblem
---@return ir.Solution
local function solve(cfg, problem)
  local kills, adds = problem.kills, problem.adds
  local solution = cfg:solve {
    backward = problem.backward,
    start = problem.start or problem.always,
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

--- When code that the tree does not show may read a binding: at any time, or once the graph has run.
--- A language's hook `outside_readers(cfg)` gives such a function.
---@alias ir.OutsideReaders fun(binding: ir.Binding): "always"|"later"|nil

---@param cfg ir.Cfg
---@return ir.Solution
function M.liveness(cfg)
  local names, _, _, language = names_in(cfg), native.flow_unit(cfg.node)
  ---@type ir.OutsideReaders
  local outside_readers = languages.added(language, "hooks", "outside_readers")(cfg)
  local depth, members, always, later, kills, adds = bits.depth_for(#names), {}, 0, 0, {}, {}
  local set_of = {} -- empty for a binding that is always live
  for _, node in ipairs(names) do
    local binding = node:binding() --[[@as ir.Binding]]
    if not set_of[binding] then
      members[#members + 1] = binding
      set_of[binding] = bits.only(#members, depth)
      local when = is_private(cfg, binding) and (outside_readers(binding) or "never") or "always"
      if when == "always" then
        always, set_of[binding] = bits.union(always, set_of[binding]), 0
      elseif when == "later" then
        later = bits.union(later, set_of[binding])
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
    start = bits.union(always, later),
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
    local all, declarations = 0, 0
    for _, node in ipairs(group) do
      members[#members + 1] = node
      adds[node] = bits.only(#members, depth)
      all = bits.union(all, adds[node])
      declarations = declarations + (select(3, node:access()) and 1 or 0)
    end
    -- `var x;`, `x: int` after `x = 1`, and perhaps `x ||= y` leave the value as it is.
    local starts_afresh = declarations == 1 and group[1]:binding().kind ~= "var"
    for _, node in ipairs(group) do
      local reads, writes = node:access()
      kills[node] = not reads and (writes or starts_afresh) and all
    end
  end
  return solve(cfg, { members = members, depth = depth, always = 0, kills = kills, adds = adds })
end

return M
