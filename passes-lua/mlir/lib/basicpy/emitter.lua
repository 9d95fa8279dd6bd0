--- The arithmetic that Python's operations are made of, with its checks. An emitter is a builder.

local types = require "mlir.lib.basicpy.types"

local INT, FLOAT, BOOL = types.INT, types.FLOAT, types.BOOL

local M = {}

--- Where a value is wanted, a Lua number is a constant.
---@class basicpy.Emitter
---@field builder mlir.Builder
---@field place string? in the Python, for the messages of traps
---@field library fun(name: string, arity: integer?) notes a use of the C library; with an arity, a call
local Emitter = {}
Emitter.__index = Emitter

---@param fields table
---@return basicpy.Emitter
function M.new(fields)
  return setmetatable(fields, Emitter)
end

---@param ... any
---@return mlir.Value[]
function Emitter:values(...)
  local values = { ... }
  for index, value in ipairs(values) do
    values[index] = type(value) ~= "userdata" and self.builder:constant(value) or value
  end
  return values
end

--- `e:op("addi", a, 1)`: of the type of its last operand.
---@param name string in `arith`, unless it has a dot
---@param ... any
---@return mlir.Value
function Emitter:op(name, ...)
  local operands = self:values(...)
  return self.builder:value(
    name:find "%." and name or "arith." .. name,
    operands,
    operands[#operands].tpe
  )
end

---@param predicate string
---@param a any
---@param b any
---@return mlir.Value
function Emitter:test(predicate, a, b)
  local operands = self:values(a, b)
  return self.builder:value(
    operands[1].tpe == FLOAT and "arith.cmpf" or "arith.cmpi",
    operands,
    BOOL,
    { predicate = predicate }
  )
end

---@param holds mlir.Value
---@param message string
function Emitter:check(holds, message)
  local text = self.place and self.place .. ": " .. message or message
  self.builder:op("cf.assert", { operands = { holds }, attributes = { msg = text } })
end

---@param holds mlir.Value
function Emitter:check_fits(holds)
  self:check(holds, "OverflowError: the result does not fit in 64 bits")
end

--- A bool or an int, as an int.
---@param value mlir.Value
---@return mlir.Value
function Emitter:int(value)
  return value.tpe == BOOL and self.builder:value("arith.extui", { value }, INT) or value
end

---@param value mlir.Value
---@return mlir.Value
function Emitter:float(value)
  return value.tpe == FLOAT and value
    or self.builder:value("arith.sitofp", { self:int(value) }, FLOAT)
end

--- A string is a number, of which the empty string's is 0; None is false.
---@param value mlir.Value
---@return mlir.Value
function Emitter:truth(value)
  return value.tpe == BOOL and value
    or value.tpe == FLOAT and self:test("une", value, 0.0)
    or self:test("ne", value, 0)
end

---@param value mlir.Value
---@return mlir.Value
function Emitter:is_finite(value)
  return self:test("olt", self:op("math.absf", value), math.huge)
end

--- A float, less its fraction, as an int.
---@param value mlir.Value
---@return mlir.Value
function Emitter:truncate(value)
  local fits =
    self:op("andi", self:test("oge", value, -2.0 ^ 63), self:test("olt", value, 2.0 ^ 63))
  self:check(fits, "OverflowError: this float is NaN, or does not fit in 64 bits")
  return self.builder:value("arith.fptosi", { value }, INT)
end

---@param a any
---@param b any
---@return mlir.Value
function Emitter:add(a, b)
  local sum = self:op("addi", a, b)
  self:check_fits(
    self:test("sge", self:op("andi", self:op("xori", a, sum), self:op("xori", b, sum)), 0)
  )
  return sum
end

---@param a any
---@param b any
---@return mlir.Value
function Emitter:subtract(a, b)
  local rest = self:op("subi", a, b)
  self:check_fits(
    self:test("sge", self:op("andi", self:op("xori", a, b), self:op("xori", a, rest)), 0)
  )
  return rest
end

---@param a mlir.Value
---@param b mlir.Value
---@return mlir.Value
function Emitter:multiply(a, b)
  local halves =
    self.builder:op("arith.mulsi_extended", { operands = { a, b }, types = { INT, INT } }).results
  self:check_fits(self:test("eq", halves[2], self:op("shrsi", halves[1], 63)))
  return halves[1]
end

--- The remainder of a division that rounds toward zero, and whether Python's is one divisor further.
---@param a mlir.Value
---@param b mlir.Value
---@return mlir.Value, mlir.Value
function Emitter:remainder(a, b)
  self:check(self:test("ne", b, 0), "ZeroDivisionError: integer division or modulo by zero")
  local rest = self:op("remsi", a, self:op("select", self:test("eq", b, -1), 1, b))
  return rest,
    self:op("andi", self:test("ne", rest, 0), self:test("slt", self:op("xori", rest, b), 0))
end

---@param count mlir.Value
---@return mlir.Value
function Emitter:shift_count(count)
  self:check(self:test("sge", count, 0), "ValueError: negative shift count")
  return self:op("minsi", count, 63)
end

--- A function of the C library, through its operation if there is one that means just that.
---@param name string
---@param operation string?
---@param operands mlir.Value[]
---@return mlir.Value
function Emitter:call(name, operation, operands)
  self.library(name, not operation and #operands or nil)
  return self.builder:value(
    operation or "func.call",
    operands,
    FLOAT,
    not operation and { callee = name } or nil
  )
end

--- Python raises an error where numbers give NaN, or finite numbers infinity.
---@param result mlir.Value
---@param a mlir.Value
---@param b? mlir.Value
---@return mlir.Value
function Emitter:in_domain(result, a, b)
  local were_finite = b and self:op("andi", self:is_finite(a), self:is_finite(b))
    or self:is_finite(a)
  local is_unbounded = self:op("ori", self:test("uno", a, b or a), self:test("ord", result, result))
  self:check(
    self:op("select", were_finite, self:is_finite(result), is_unbounded),
    "math domain or range error"
  )
  return result
end

return M
