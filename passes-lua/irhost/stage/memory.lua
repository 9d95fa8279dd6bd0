--- Arrays and variables, as MLIR's memrefs. Positions count from 1, and are checked.

local native = require "irhost.native"
local control = require "irhost.stage.control"
local numbers = require "irhost.stage.numbers"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local M = {}

--- MLIR's type for sizes and offsets, which scripts never see.
---@type stage.Type
local INDEX = { name = "index", mlir = "index", methods = {} }

---@param value stage.Value
---@return stage.Value
local function to_index(value)
  return scope.value("arith.index_cast", { value }, INDEX)
end

--- `#array`, `#string`
---@param subject stage.Value
---@return stage.Value
function M.length(subject)
  local node = scope.use(subject)
  if rawget(subject, "size") then
    return rawget(subject, "size")
  elseif subject.constant then
    return values.lift(#subject.constant)
  end
  local size = scope.add(
    "memref.dim",
    { operands = { node, scope.constant(0, "index") } },
    { INDEX }
  )
  return scope.value("arith.index_cast", { size }, types.i64)
end

---@param subject stage.Value
---@param position any
---@return stage.Value is_inside
---@return stage.Value offset
local function locate(subject, position)
  local offset = values.expect(position, types.i64, "a position") - 1
  return numbers.test("ult", offset, M.length(subject)), offset
end

--- `array:has(i)`, `string:has(i)`: the very test that a read makes, so that one serves for both.
---@param subject stage.Value
---@param position any
---@return stage.Value
function M.has(subject, position)
  return numbers.must_be_used((locate(subject, position)))
end

--- The offset of a position, which must be inside.
---@param subject stage.Value
---@param position any
---@return stage.Value
function M.checked_offset(subject, position)
  local is_inside, offset = locate(subject, position)
  scope.assert(is_inside, "position out of range")
  return offset
end

---@param array stage.Value
---@param offset stage.Value
---@param item stage.Value
local function store(array, offset, item)
  scope.add("memref.store", { operands = scope.use_all { item, array, to_index(offset) } })
end

local methods = types.array_methods
methods.__len, methods.has = M.length, M.has

function methods.get(array, position)
  local index = to_index(M.checked_offset(array, position))
  return scope.value("memref.load", { array, index }, array.type.element)
end

function methods.set(array, position, item)
  item = values.expect(item, array.type.element, "an item of this array")
  store(array, M.checked_offset(array, position), item)
end

--- `stage.array(n, 0.0)`: a new array, each item of which is `fill`.
---@param size any
---@param fill any
---@return stage.Value
function M.array(size, fill)
  size, fill = values.expect(size, types.i64, "an array's size"), values.lift(fill)
  if fill.type ~= types.i64 and fill.type ~= types.f64 and fill.type ~= types.bool then
    native.fail(("an array holds i64, f64 or bool, not %s"):format(fill.type.name))
  end
  scope.assert(numbers.test("ult", size, 1 << 31), "an array's size must be from 0 to 2^31 - 1")
  local array = scope.value("memref.alloc", { to_index(size) }, types.named(fill.type.name .. "[]"))
  control.count(0, size, function(offset)
    store(array, offset, fill)
  end)
  return rawset(array, "size", size)
end

---@class stage.Variable
---@field type stage.Type
---@field node mlir.Value
---@field scope stage.Scope
---@field place stage.Place
local Variable = { __name = "staged variable" }
Variable.__index = Variable

---@return stage.Value
function Variable:get()
  scope.check_visible(self.scope, self.place, "staged variable")
  return (scope.add("memref.load", { operands = { self.node } }, { self.type }))
end

---@param value any
function Variable:set(value)
  scope.check_visible(self.scope, self.place, "staged variable")
  value = values.expect(value, self.type, "the value of this variable")
  scope.add("memref.store", { operands = { scope.use(value), self.node } })
end

--- `stage.var(0)`. Its room is taken once, at the top of the function, even if it is made in a loop.
---@param initial any
---@return stage.Variable
function M.var(initial)
  local owner, place, tpe = scope.current(), scope.here(), values.lift(initial).type
  owner.frame.head.loc = place.loc
  local node = owner.frame.head:value("memref.alloca", {}, ("memref<%s>"):format(tpe.mlir))
  local variable = setmetatable({ type = tpe, node = node, scope = owner, place = place }, Variable)
  variable:set(initial)
  return variable
end

return M
