--- What the coverage passes count: each side of each `when` and of each mux.

local fir = require("irhost").language "firrtl"

local M = {}

--- A branch has `block`. A side of a mux has `statement`, `cond` and `value`.
---@class firrtl.Point
---@field node ir.Node the `when` or the mux
---@field side "when"|"else"|"mux true"|"mux false"
---@field block? ir.Node
---@field statement? ir.Node that holds the mux
---@field cond? ir.Node
---@field value? boolean that `cond` has

--- An earlier pass may have left a body out, or made it one statement.
---@param owner ir.Node
---@param field string
---@return ir.Node
local function block_in(owner, field)
  local body = owner[field]
  if not body or not body:is "Block" then
    owner[field] = fir.Block { stmts = { body } }
  end
  return owner[field]
end

---@param block ir.Node
---@return boolean
local function is_else_when(block)
  local first = block.stmts[1]
  return first ~= nil and first:is "Conditionally" and not first:next()
end

--- The points of a module, in order. An `else when` is left to the `when` in it. A mux is left out
--- if a literal selects it, or if it is in a register's declaration, where it may name that register.
---@param module ir.Node
---@return firrtl.Point[]
function M.of(module)
  local points = {}
  module:walk {
    Conditionally = {
      enter = function(when)
        points[#points + 1] = { node = when, side = "when", block = block_in(when, "conseq") }
        local alt = block_in(when, "alt")
        if not is_else_when(alt) then
          points[#points + 1] = { node = when, side = "else", block = alt }
        end
      end,
    },
    Mux = function(mux)
      local cond, statement = mux.cond, mux:ancestor "Statement"
      if statement and not cond:is "Literal" and not statement:is "DefRegister" then
        points[#points + 1] =
          { node = mux, side = "mux true", statement = statement, cond = cond, value = true }
        points[#points + 1] =
          { node = mux, side = "mux false", statement = statement, cond = cond, value = false }
      end
    end,
  }
  return points
end

--- Puts statements where they run just when the point's place is reached.
---@param point firrtl.Point
---@param statement ir.Node
function M.place(point, statement)
  if point.block then
    point.block.stmts:insert(1, statement)
  else
    point.statement:insert_before(statement)
  end
end

--- A new one-bit expression that is 1 there when the point is hit.
---@param point firrtl.Point
---@return ir.Node
function M.hit(point)
  if point.block then
    return fir.expr "UInt<1>(1)"
  end
  local bit = fir.width_of(point.cond) == 1 and point.cond
    or fir.DoPrim { op = "orr", args = { point.cond } }
  return point.value and bit or fir.DoPrim { op = "not", args = { bit } }
end

--- Where the point comes from: its statement's info, or else nothing.
---@param point firrtl.Point
---@return string?
function M.info(point)
  return (point.statement or point.node).info
end

return M
