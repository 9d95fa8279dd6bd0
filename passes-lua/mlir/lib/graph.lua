--- Questions about values, operations and blocks, and the edits that move them.

local attributes = require "mlir.lib.attributes"
local native = require "irhost.native"

local core = native.mlir()

local M = {}

---@class mlir.Use
---@field operation mlir.Operation
---@field index integer among its operands, or its successors

--- `value.uses`, `block.uses`
---@param target mlir.Value|mlir.Block
---@return mlir.Use[]
function M.uses(target)
  local flat, uses = core.uses(target), {}
  for index = 1, #flat, 2 do
    uses[#uses + 1] = { operation = flat[index], index = flat[index + 1] }
  end
  return uses
end

--- `value.users`: each operation once.
---@param target mlir.Value|mlir.Block
---@return mlir.Operation[]
function M.users(target)
  local flat, users, seen = core.uses(target), {}, {}
  for index = 1, #flat, 2 do
    if not seen[flat[index]] then
      seen[flat[index]], users[#users + 1] = true, flat[index]
    end
  end
  return users
end

--- `value.definition`: nil for a block's argument.
---@param value mlir.Value
---@return mlir.Operation?
function M.definition(value)
  local parent = value.parent
  return parent and parent:is "Operation" and parent --[[@as mlir.Operation]] or nil
end

--- `value.constant`: the number, if `arith.constant` gives it. An integer is signed; an `i1` is a boolean.
---@param value mlir.Value
---@return number|boolean|nil
function M.constant(value)
  local plain = core.plain_integer(value)
  if plain then
    return plain
  end
  local op = value.parent
  local attribute = op and op.type == "arith.constant" and core.attribute(op, "value") or nil
  local number = attribute and attributes.read(attribute.source)
  if math.type(number) ~= "integer" then
    return number
  end
  local width = M.width_of(value.tpe) or 64
  if width == 1 then
    return number ~= 0
  end
  return M.wrap(number --[[@as integer]], width)
end

local WIDTHS = { i1 = 1, i8 = 8, i16 = 16, i32 = 32, i64 = 64, index = 64 }

--- The number of bits of a signless integer type or `index`; nil for any other type.
---@param tpe string
---@return integer?
function M.width_of(tpe)
  return WIDTHS[tpe]
    or WIDTHS[core.resolve(tpe)]
    or math.tointeger(core.resolve(tpe):match "^i(%d+)$")
end

--- The signed integer that has the same low `width` bits.
---@param number integer
---@param width integer
---@return integer
function M.wrap(number, width)
  local sign = width < 64 and 1 << width - 1
  return sign and ((number & 2 * sign - 1) ~ sign) - sign or number
end

--- Whether a node is another, or lies under it.
---@type fun(node: ir.Node, ancestor: ir.Node): boolean
M.is_within = core.is_within

--- What a branch of `cf` passes to each successor, as the first and last position among its
--- operands; or nil if that is not known.
---@param op mlir.Operation
---@return [integer, integer][]?
function M.branch_operands(op)
  if op.type == "cf.br" then
    return { { 1, #op.operands } }
  end
  local is_switch = op.type == "cf.switch"
  local sizes = (is_switch or op.type == "cf.cond_br") and attributes.get(op, "operandSegmentSizes")
  if not sizes then
    return nil
  end
  local ranges = { { 2, 1 + sizes[2] } }
  for _, size in ipairs(is_switch and attributes.get(op, "case_operand_segments") or { sizes[3] }) do
    local last = ranges[#ranges][2]
    ranges[#ranges + 1] = { last + 1, last + size }
  end
  return ranges
end

--- Removes the blocks of a region that cannot be reached, and says whether there were any.
---@param region ir.Node
---@return boolean
function M.remove_unreachable(region)
  local reached, kept = {}, {}
  for _, block in ipairs((core.reachable(region))) do
    reached[block] = true
  end
  for _, block in ipairs(region.blocks) do
    kept[#kept + 1] = reached[block] and block or nil
  end
  local has_others = #kept < #region.blocks
  if has_others then
    region.blocks = kept
  end
  return has_others
end

--- `op:move_before(other)`
---@param node mlir.Operation|mlir.Block
---@param other mlir.Operation|mlir.Block
function M.move_before(node, other)
  core.move(node, other.parent, other)
end

--- `op:move_after(other)`
---@param node mlir.Operation|mlir.Block
---@param other mlir.Operation|mlir.Block
function M.move_after(node, other)
  core.move(node, other.parent, other:next())
end

--- `op:move_to(block)`, `block:move_to(region)`: to its end.
---@param node mlir.Operation|mlir.Block
---@param parent ir.Node
function M.move_to(node, parent)
  core.move(node, parent)
end

return M
