--- What the coverage passes count: the sides of each `when` and of each mux.

local fir = require("irhost").language "firrtl"

local M = {}

--- A `when` has `blocks`, and a mux `cond`.
---@class firrtl.Point
---@field statement ir.Node the `when`, or the statement that holds the mux
---@field sides string[] their names
---@field blocks? ir.Node[] one for each side
---@field cond? ir.Node
---@field is_confined boolean it is in a layer or a contract, and cannot drive what is outside

local WHEN, WHEN_ONLY, MUX = { "when", "else" }, { "when" }, { "mux true", "mux false" }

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
--- if a literal or an intrinsic selects it, or if it is in a register's declaration, where it may
--- name that register.
---@param module ir.Node
---@return firrtl.Point[]
function M.of(module)
  local points, confinement = {}, 0
  local confining = {
    enter = function()
      confinement = confinement + 1
    end,
    leave = function()
      confinement = confinement - 1
    end,
  }
  module:walk {
    LayerBlock = confining,
    Contract = confining,
    Conditionally = {
      enter = function(when)
        local blocks = { block_in(when, "conseq"), block_in(when, "alt") }
        local sides = is_else_when(blocks[2]) and WHEN_ONLY or WHEN
        points[#points + 1] =
          { statement = when, sides = sides, blocks = blocks, is_confined = confinement > 0 }
      end,
    },
    Mux = function(mux)
      local cond, statement = mux.cond, mux:ancestor "Statement" --[[@as ir.Node]]
      if not cond:is "Literal" and not statement:is "DefRegister" and fir.is_pure(cond) then
        points[#points + 1] =
          { statement = statement, sides = MUX, cond = cond, is_confined = confinement > 0 }
      end
    end,
  }
  return points
end

--- Puts a statement where it runs just when a side of a `when` is taken, or when a mux is reached.
---@param point firrtl.Point
---@param side integer
---@param statement ir.Node
function M.place(point, side, statement)
  if point.blocks then
    point.blocks[side].stmts:insert(1, statement)
  else
    point.statement:insert_before(statement)
  end
end

--- An expression of one bit that is 1 in that place if the side is taken.
---@param point firrtl.Point
---@param side integer
---@return ir.Node
function M.taken(point, side)
  local cond = point.cond
  if not cond then
    return fir.expr "UInt<1>(1)"
  end
  local bit = fir.width_of(cond) == 1 and cond or fir.DoPrim { op = "orr", args = { cond } }
  return side == 1 and bit or fir.DoPrim { op = "not", args = { bit } }
end

return M
