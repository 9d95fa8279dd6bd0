--- The operators and methods of i64, f64 and bool. Each means just what it does in Lua, and is spelt
--- out in `arith` and `math`, so that MLIR's passes know it.

local native = require "irhost.native"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local i64, f64, bool, lift = types.i64, types.f64, types.bool, values.lift

local M = {}

---@param condition any
---@param a any
---@param b any
---@return stage.Value
local function choose(condition, a, b)
  return scope.value("arith.select", { condition, a, b }, lift(a).type)
end
M.choose = choose

--- A comparison that the library makes, which need not be used.
---@param predicate string as MLIR names it
---@param a any a staged value
---@param b any
---@return stage.Value
local function test(predicate, a, b)
  local name = a.type.mlir == "f64" and "arith.cmpf" or "arith.cmpi"
  return scope.value(name, { a, b }, bool, { predicate = predicate })
end
M.test = test

---@param subject any
---@return stage.Value
local function number(subject)
  local value = lift(subject)
  local stored = types.stored(value.type)
  if stored ~= i64 and stored ~= f64 then
    native.fail(("expected a number, found %s"):format(value.type.name))
  end
  return stored == value.type and value or values.cast(value, stored)
end

---@param subject any
---@return stage.Value
local function float(subject)
  local value = number(subject)
  return value.type == f64 and value
    or value.constant and lift(value.constant + 0.0)
    or scope.value("arith.sitofp", { value }, f64)
end

---@alias stage.Binary fun(a: stage.Value, b: stage.Value): stage.Value

---@param name string
---@return stage.Binary
local function binary(name)
  return function(a, b)
    return scope.value(name, { a, b }, a.type)
  end
end

--- An operator that works on integers if it can and both operands are, and else on floats.
---@param on_integers stage.Binary?
---@param on_floats stage.Binary
---@return stage.Binary
local function arithmetic(on_integers, on_floats)
  return function(a, b)
    a, b = number(a), number(b)
    if on_integers and a.type == i64 and b.type == i64 then
      return on_integers(a, b)
    end
    return on_floats(float(a), float(b))
  end
end

--- MLIR leaves division by 0, and of the least integer by -1, undefined.
---@type stage.Binary
local function divide(a, b)
  if b.constant and b.constant ~= 0 and b.constant ~= -1 then
    return scope.value("arith.floordivsi", { a, b }, i64)
  end
  scope.assert(test("ne", b, 0), "division by zero")
  local negates = test("eq", b, -1)
  return choose(negates, -a, scope.value("arith.floordivsi", { a, choose(negates, 1, b) }, i64))
end

---@type stage.Binary
local function modulo(a, b)
  local known = b.constant
  if known and known > 0 and known & known - 1 == 0 then
    return a & known - 1
  end
  return a - divide(a, b) * b
end

---@type stage.Binary
local function float_modulo(a, b)
  local rest = scope.value("arith.remf", { a, b }, f64)
  local signs_differ = test("ogt", rest, 0.0) & test("olt", b, 0.0)
    | test("olt", rest, 0.0) & test("ogt", b, 0.0)
  return choose(signs_differ, rest + b, rest)
end

---@type stage.Binary
local function power(a, b)
  return b.constant == 2 and a * a or scope.value("math.powf", { a, b }, f64)
end

---@param subject any
---@return stage.Value
local function bits(subject)
  return values.expect(subject, i64, "an operand of a bitwise operator")
end

--- A negative count shifts the other way, and one of 64 or more leaves nothing.
---@param name string
---@param opposite string
---@return stage.Binary
local function shift(name, opposite)
  return function(a, b)
    a, b = bits(a), bits(b)
    if
      b.constant and math.ult(b.constant --[[@as integer]], 64)
    then
      return scope.value(name, { a, b }, i64)
    end
    local back = -b
    local reversed = choose(test("ult", back, 64), scope.value(opposite, { a, back & 63 }, i64), 0)
    return choose(test("ult", b, 64), scope.value(name, { a, b & 63 }, i64), reversed)
  end
end

local PREDICATES = {
  eq = { "eq", "oeq" },
  ne = { "ne", "une" },
  lt = { "slt", "olt" },
  le = { "sle", "ole" },
  gt = { "sgt", "ogt" },
  ge = { "sge", "oge" },
}

---@param value stage.Value
---@return boolean
local function is_exact_as_float(value)
  return value.type == f64 or value.constant ~= nil and math.abs(value.constant + 0.0) < 2 ^ 53
end

--- Lua compares an integer with a float exactly. Rounding the integer matters only if that makes them equal.
---@param name string a key of PREDICATES
---@param a any
---@param b any
---@return stage.Value
local function compare(name, a, b)
  local on_integers, on_floats = table.unpack(PREDICATES[name])
  a, b = number(a), number(b)
  if a.type == i64 and b.type == i64 then
    return test(on_integers, a, b)
  end
  local x, y = float(a), float(b)
  if is_exact_as_float(a) and is_exact_as_float(b) then
    return test(on_floats, x, y)
  end
  local tie, fits = test("oeq", x, y), test("olt", x, 2.0 ^ 63)
  local whole = scope.value("arith.fptosi", { choose(tie & fits, x, 0.0) }, i64)
  local function exact(value)
    return value.type == i64 and choose(fits, value, 0) or choose(fits, whole, 1)
  end
  return choose(tie, test(on_integers, exact(a), exact(b)), test(on_floats, x, y))
end

--- Gives a type the methods `eq` to `ge`, or those in `names`. Lua's `if`, `and` and `or` take any
--- staged value for true, so a result that is never used is noted, and reported when its function ends.
---@param tpe stage.Type
---@param implementation fun(name: string, a: stage.Value, b: any): stage.Value
---@param names? string[]
function M.define_comparisons(tpe, implementation, names)
  for _, name in ipairs(names or { "eq", "ne", "lt", "le", "gt", "ge" }) do
    tpe.methods[name] = function(a, b)
      return M.must_be_used(implementation(name, a, b))
    end
  end
end

---@param condition stage.Value
function M.check_used(condition)
  if not condition.scope.frame.used[condition.node] then
    error(
      condition.place.text
        .. ": nothing uses this staged comparison. Lua's if, while, and, or and not cannot be staged:"
        .. " write stage.If, stage.While, &, | or ~",
      0
    )
  end
end

--- How many later comparisons one may wait for its use. A function that has Lua's `while` on a
--- staged condition never ends.
local LONGEST_WAIT = 50000

---@param condition stage.Value
---@return stage.Value
function M.must_be_used(condition)
  local all = condition.scope.frame.comparisons
  all[#all + 1] = condition
  if #all > LONGEST_WAIT then
    M.check_used(all[#all - LONGEST_WAIT])
  end
  return condition
end

--- Lua's `x == 1` and `not c` are false for any staged value, so a Lua boolean is suspect.
---@param subject any
---@param owner string
function M.refuse_lua_boolean(subject, owner)
  if type(subject) == "boolean" then
    native.fail(
      owner
        .. " got a Lua boolean: ==, ~= and not are not staged, so write x:eq(y), x:ne(y) or ~c;"
        .. " or stage.lift(b) for a constant"
    )
  end
end

for _, tpe in ipairs { i64, f64 } do
  local methods = tpe.methods
  methods.__add = arithmetic(binary "arith.addi", binary "arith.addf")
  methods.__sub = arithmetic(binary "arith.subi", binary "arith.subf")
  methods.__mul = arithmetic(binary "arith.muli", binary "arith.mulf")
  methods.__div = arithmetic(nil, binary "arith.divf")
  methods.__pow = arithmetic(nil, power)
  methods.__mod = arithmetic(modulo, float_modulo)
  methods.__idiv = arithmetic(divide, function(a, b)
    return scope.value("math.floor", { a / b }, f64)
  end)
  methods.min = arithmetic(binary "arith.minsi", function(a, b)
    return choose(test("olt", b, a), b, a)
  end)
  methods.max = arithmetic(binary "arith.maxsi", function(a, b)
    return choose(test("olt", a, b), b, a)
  end)
  methods.float = float
  function methods.sqrt(a)
    return scope.value("math.sqrt", { float(a) }, f64)
  end
  M.define_comparisons(tpe, compare)
end

function i64.methods.__unm(a)
  return scope.value("arith.subi", { 0, a }, i64)
end

function f64.methods.__unm(a)
  return scope.value("arith.negf", { a }, f64)
end

function i64.methods.abs(a)
  return choose(test("slt", a, 0), -a, a)
end

function f64.methods.abs(a)
  return scope.value("math.absf", { a }, f64)
end

i64.methods.floor = number

--- The conversion is pure and may be hoisted, so it must be harmless without the check.
function f64.methods.floor(a)
  local fits = test("oge", a, -2.0 ^ 63) & test("olt", a, 2.0 ^ 63)
  scope.assert(fits, "number has no integer representation")
  return scope.value(
    "arith.fptosi",
    { scope.value("math.floor", { choose(fits, a, 0.0) }, f64) },
    i64
  )
end

for event, name in pairs { __band = "arith.andi", __bor = "arith.ori", __bxor = "arith.xori" } do
  i64.methods[event] = function(a, b)
    return scope.value(name, { bits(a), bits(b) }, i64)
  end
  bool.methods[event] = function(a, b)
    local role = "an operand of &, | or ~ on a bool"
    M.refuse_lua_boolean(a, "&, | or ~")
    M.refuse_lua_boolean(b, "&, | or ~")
    return scope.value(name, { values.expect(a, bool, role), values.expect(b, bool, role) }, bool)
  end
end

i64.methods.__shl = shift("arith.shli", "arith.shrui")
i64.methods.__shr = shift("arith.shrui", "arith.shli")

function i64.methods.__bnot(a)
  return scope.value("arith.xori", { a, -1 }, i64)
end

function bool.methods.__bnot(a)
  return scope.value("arith.xori", { a, true }, bool)
end

M.define_comparisons(bool, function(name, a, b)
  return test(name, a, values.expect(b, bool, "what a bool is compared with"))
end, { "eq", "ne" })

return M
