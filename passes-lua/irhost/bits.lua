--- Sets of small integers that are never changed in place. A set shares most of itself with the one
--- that it was made from, so an operation costs about as much as the two differ.

local M = {}

--- At depth 0, the bits of an integer; above that, two halves. The empty set is 0 at any depth.
---@alias ir.Bits any

local WORD = 64

--- The depth of sets that can hold 0 to `most`.
---@param most integer
---@return integer
function M.depth_for(most)
  local depth = 0
  while WORD << depth <= most do
    depth = depth + 1
  end
  return depth
end

---@param member integer
---@param depth integer
---@return ir.Bits
function M.only(member, depth)
  local set = 1 << member % WORD ---@type ir.Bits
  for level = 0, depth - 1 do
    set = member & WORD << level == 0 and { set, 0 } or { 0, set }
  end
  return set
end

--- Gives `a` itself if `b` adds nothing.
---@param a ir.Bits
---@param b ir.Bits
---@return ir.Bits
function M.union(a, b)
  if a == b or b == 0 then
    return a
  elseif a == 0 then
    return b
  elseif math.type(a) then
    return a | b
  end
  local low, high = M.union(a[1], b[1]), M.union(a[2], b[2])
  return low == a[1] and high == a[2] and a or low == b[1] and high == b[2] and b or { low, high }
end

---@param a ir.Bits
---@param b ir.Bits
---@return ir.Bits
function M.minus(a, b)
  if a == 0 or b == 0 then
    return a
  elseif math.type(a) then
    return a & ~b
  end
  local low, high = M.minus(a[1], b[1]), M.minus(a[2], b[2])
  return low == a[1] and high == a[2] and a or low == 0 and high == 0 and 0 or { low, high }
end

--- Calls `visit` with each member, plus `base`.
---@param set ir.Bits
---@param depth integer
---@param base integer
---@param visit fun(member: integer)
function M.each(set, depth, base, visit)
  if set ~= 0 and depth > 0 then
    M.each(set[1], depth - 1, base, visit)
    return M.each(set[2], depth - 1, base + (WORD << depth - 1), visit)
  end
  while set ~= 0 do
    if set & 1 == 1 then
      visit(base)
    end
    set, base = set >> 1, base + 1
  end
end

return M
