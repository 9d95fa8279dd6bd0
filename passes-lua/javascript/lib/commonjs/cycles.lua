--- Files that require each other.

local M = {}

--- Takes away each name that has no edge to one that is left, until there is none.
---@param left table<string, boolean?>
---@param edges [string, string][]
---@param from 1|2 the end of an edge that has it
local function peel(left, edges, from)
  local counts, holders, ready = {}, {}, {}
  for _, edge in ipairs(edges) do
    local own, other = edge[from], edge[3 - from]
    if left[own] and left[other] then
      counts[own], holders[other] = (counts[own] or 0) + 1, holders[other] or {}
      table.insert(holders[other], own)
    end
  end
  for name in pairs(left) do
    ready[#ready + 1] = not counts[name] and name or nil
  end
  for _, name in ipairs(ready) do
    left[name] = nil
    for _, holder in ipairs(holders[name] or {}) do
      counts[holder] = counts[holder] - 1
      ready[#ready + 1] = counts[holder] == 0 and holder or nil
    end
  end
end

--- The names that lie on a cycle, or on the way from one to another.
---@param edges [string, string][]
---@return table<string, boolean?>
function M.members(edges)
  local left = {}
  for _, edge in ipairs(edges) do
    left[edge[1]] = true
  end
  peel(left, edges, 1)
  peel(left, edges, 2)
  return left
end

return M
