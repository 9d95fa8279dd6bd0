--- What each of Python's operators and built-in functions gives for the types of its operands, and how.

local types = require "mlir.lib.basicpy.types"

local INT, FLOAT, BOOL, STR, NONE = types.INT, types.FLOAT, types.BOOL, types.STR, types.NONE

local M = {}

--- A rule gives the type of the result and a function that emits it; or nothing, and perhaps a reason.
--- The function gets an emitter, the operands, and `helper(name, ...)`, which calls the prelude.
---@alias basicpy.Emit fun(e: basicpy.Emitter, values: mlir.Value[], helper: function): mlir.Value
---@alias basicpy.Rule fun(given: string[], op: mlir.Operation): string?, any

--- By the `operation` of an operator, or the `callee` of a built-in.
---@type table<string, basicpy.Rule>
local RULES = {}

--- INT if all are ints or bools, FLOAT if some are floats; nil if one is no number.
---@param given string[]
---@return string?
local function widest(given)
  local found = INT
  for _, tpe in ipairs(given) do
    if tpe ~= INT and tpe ~= BOOL and tpe ~= FLOAT then
      return nil
    end
    found = tpe == FLOAT and FLOAT or found
  end
  return found
end

--- Adds a rule for `arity` numbers. `on_ints` gets ints if all are; else `on_floats` gets floats. Each is a
--- function or the name of a helper, and gives what it got unless `gives` says otherwise.
---@param name string
---@param arity integer
---@param on_ints function|string|nil
---@param on_floats function|string|nil
---@param gives? string
local function numeric(name, arity, on_ints, on_floats, gives)
  RULES[name] = function(given)
    local tpe = #given == arity and widest(given)
    tpe = tpe == INT and not on_ints and FLOAT or tpe
    local emit = tpe == INT and on_ints or tpe == FLOAT and on_floats
    return emit and (gives or tpe) or nil,
      emit and function(e, values, helper)
        for index, value in ipairs(values) do
          values[index] = tpe == INT and e:int(value) or e:float(value)
        end
        return type(emit) == "string" and helper(emit, table.unpack(values))
          or emit(e, table.unpack(values))
      end or nil
  end
end

---@param name string
---@return function
local function plain(name)
  return function(e, ...)
    return e:op(name, ...)
  end
end

---@param method string
---@return function
local function by(method)
  return function(e, ...)
    return e[method](e, ...)
  end
end

---@param _ basicpy.Emitter
---@param value mlir.Value
---@return mlir.Value
local function same(_, value)
  return value
end

-- Arithmetic.

numeric("Add", 2, by "add", plain "addf")
numeric("Sub", 2, by "subtract", plain "subf")
numeric("Mult", 2, by "multiply", plain "mulf")
numeric("UAdd", 1, same, same)
numeric("USub", 1, function(e, a)
  return e:subtract(0, a)
end, plain "negf")
numeric("Invert", 1, function(e, a)
  return e:op("xori", a, -1)
end)

numeric("Div", 2, "int_divide", function(e, a, b)
  e:check(e:truth(b), "ZeroDivisionError: float division by zero")
  return e:op("divf", a, b)
end, FLOAT)

numeric("FloorDiv", 2, function(e, a, b)
  local _, is_further = e:remainder(a, b)
  e:check_fits(e:op("ori", e:test("ne", a, math.mininteger), e:test("ne", b, -1)))
  return e:op("subi", e:op("divsi", a, b), e:int(is_further))
end, "float_floor_divide")

numeric("Mod", 2, function(e, a, b)
  local rest, is_further = e:remainder(a, b)
  return e:op("addi", rest, e:op("select", is_further, b, 0))
end, "float_modulo")

numeric("LShift", 2, function(e, a, b)
  local count = e:shift_count(b)
  local shifted = e:op("shli", a, count)
  e:check_fits(
    e:test("eq", e:op("select", e:test("eq", count, b), e:op("shrsi", shifted, count), 0), a)
  )
  return shifted
end)

numeric("RShift", 2, function(e, a, b)
  return e:op("shrsi", a, e:shift_count(b))
end)

for name, operation in pairs { BitAnd = "andi", BitOr = "ori", BitXor = "xori" } do
  numeric(name, 2, plain(operation))
  local on_ints = RULES[name]
  RULES[name] = function(given, op)
    if given[1] ~= BOOL or given[2] ~= BOOL then
      return on_ints(given, op)
    end
    return BOOL, function(e, values)
      return e:op(operation, values[1], values[2])
    end
  end
end

---@param e basicpy.Emitter
---@param a mlir.Value
---@param b mlir.Value
---@return mlir.Value
local function float_power(e, a, b)
  return e:in_domain(e:call("pow", "math.powf", { a, b }), a, b)
end

numeric("math.pow", 2, nil, float_power)
numeric("Pow", 2, "int_power", float_power)
local power = RULES.Pow

--- An int to a negative power is a float, which can be known only of a constant.
function RULES.Pow(given, op)
  local exponent = op.operands[2] and op.operands[2].constant
  return (math.type(exponent) and exponent < 0 and RULES["math.pow"] or power)(given, op)
end

-- Comparisons.

-- stylua: ignore
local PREDICATES = {
  Eq = { "eq", "oeq" }, NotEq = { "ne", "une" }, In = { "eq", "oeq" },
  Lt = { "slt", "olt" }, LtE = { "sle", "ole" }, Gt = { "sgt", "ogt" }, GtE = { "sge", "oge" },
}

---@param value mlir.Value
---@return boolean
local function has_exact_float(value)
  local constant = value.constant
  return value.tpe ~= INT or constant ~= nil and math.abs(constant + 0.0) < 2 ^ 53
end

---@param name string
---@return basicpy.Emit
local function comparison(name)
  return function(e, values, helper)
    local a, b, predicates = values[1], values[2], PREDICATES[name]
    if a.tpe ~= FLOAT and b.tpe ~= FLOAT then
      return e:test(predicates[1], e:int(a), e:int(b))
    elseif not has_exact_float(a) then
      return e:test(predicates[2], helper("difference", a, b), 0.0)
    elseif not has_exact_float(b) then
      return e:test(predicates[2], 0.0, helper("difference", b, a))
    elseif name == "In" and a.tpe == b.tpe then
      e:check(
        e:op("ori", e:test("ord", a, a), e:test("ord", b, b)),
        "whether NaN is among NaNs depends on identity"
      )
    end
    return e:test(predicates[2], e:float(a), e:float(b))
  end
end

---@param truth boolean
---@return basicpy.Emit
local function always(truth)
  return function(e)
    return e.builder:constant(truth)
  end
end

for name in pairs(PREDICATES) do
  RULES[name] = function(given)
    local is_equality = PREDICATES[name][1] == "eq" or name == "NotEq"
    if widest(given) or is_equality and given[1] == given[2] then
      return BOOL, comparison(name)
    end
    return is_equality and BOOL or nil, is_equality and always(name == "NotEq") or nil
  end
end

for name, equality in pairs { Is = "Eq", IsNot = "NotEq" } do
  RULES[name] = function(given)
    if given[1] == INT and given[2] == BOOL or given[1] == BOOL and given[2] == INT then
      return nil, "a bool that was returned as an int cannot be told from one; use =="
    elseif given[1] ~= given[2] then
      return BOOL, always(name == "IsNot")
    elseif given[1] == BOOL or given[1] == NONE then
      return BOOL, comparison(equality)
    end
    return nil, "the identity of numbers and strings is CPython's own affair; use =="
  end
end

function RULES.bool(given)
  return #given == 1 and BOOL or nil, function(e, values)
    return e:truth(values[1])
  end
end

function RULES.Not()
  return BOOL, function(e, values)
    return e:op("xori", e:truth(values[1]), true)
  end
end

-- Built-in functions.

RULES.pow = RULES.Pow
numeric("int", 1, same, by "truncate", INT)
numeric("float", 1, nil, same)
numeric("operator.index", 1, same)
numeric("abs", 1, function(e, a)
  e:check_fits(e:test("ne", a, math.mininteger))
  return e:op("maxsi", a, e:op("subi", 0, a))
end, plain "math.absf")

--- A later operand wins only if it is strictly better, which decides NaNs and signed zeroes.
for name, better in pairs { min = "Lt", max = "Gt" } do
  RULES[name] = function(given)
    for _, tpe in ipairs(given) do
      if tpe ~= given[1] then
        return nil, "the type of the result would depend on which wins"
      end
    end
    return given[2] and widest(given) and given[1] or nil,
      function(e, values, helper)
        local best = values[1]
        for index = 2, #values do
          best = e:op(
            "select",
            comparison(better)(e, { values[index], best }, helper),
            values[index],
            best
          )
        end
        return best
      end
  end
end

numeric("range.holds", 3, function(e, now, stop, step)
  return e:op("select", e:test("sgt", step, 0), e:test("slt", now, stop), e:test("sgt", now, stop))
end, nil, BOOL)

--- A counter that would overflow is past any stop, and so is the last integer in its direction.
numeric("range.next", 2, function(e, now, step)
  local sum = e:op("addi", now, step)
  if step.constant == 1 or step.constant == -1 then
    return sum
  end
  local wraps = e:test("slt", e:op("andi", e:op("xori", now, sum), e:op("xori", step, sum)), 0)
  return e:op("select", wraps, e:op("xori", e:op("shrsi", step, 63), math.maxinteger), sum)
end)

-- The module math.

for name, operation in pairs { round = "roundeven", ["math.floor"] = "floor", ["math.ceil"] = "ceil" } do
  numeric(name, 1, same, function(e, a)
    return e:truncate(e:call(operation, "math." .. operation, { a }))
  end, INT)
end
RULES["math.trunc"] = RULES.int

--- MLIR lowers its `expm1` and `log1p` to `exp` and `log`, which loses bits, so those are calls.
for name in
  ("acos acosh asin asinh atan atanh cbrt cos cosh erf erfc! exp exp2 expm1! log log10 log1p! log2 sin sinh sqrt tan tanh"):gmatch "%S+"
do
  local bare = name:match "%w+"
  numeric("math." .. bare, 1, nil, function(e, a)
    return e:in_domain(e:call(bare, bare == name and "math." .. name or nil, { a }), a)
  end)
end

for name, operation in pairs { atan2 = "math.atan2", fmod = "arith.remf", remainder = false } do
  numeric("math." .. name, 2, nil, function(e, a, b)
    return e:in_domain(e:call(name, operation or nil, { a, b }), a, b)
  end)
end

numeric("math.nextafter", 2, nil, function(e, a, b)
  return e:call("nextafter", nil, { a, b })
end)
numeric("math.fabs", 1, nil, plain "math.absf")
numeric("math.copysign", 2, nil, plain "math.copysign")
numeric("math.hypot", 2, nil, "hypot")
numeric("math.isclose", 2, nil, "isclose", BOOL)
numeric("math.isfinite", 1, nil, by "is_finite", BOOL)
numeric("math.isnan", 1, nil, function(e, a)
  return e:test("uno", a, a)
end, BOOL)
numeric("math.isinf", 1, nil, function(e, a)
  return e:test("oeq", e:op("math.absf", a), math.huge)
end, BOOL)

for name, factor in pairs { degrees = 180 / math.pi, radians = math.pi / 180 } do
  numeric("math." .. name, 1, nil, function(e, a)
    return e:op("mulf", a, factor)
  end)
end

for name, arity in pairs { gcd = 2, lcm = 2, isqrt = 1, factorial = 1, comb = 2, perm = 2 } do
  numeric("math." .. name, arity, name)
end

numeric("logarithm", 2, nil, "logarithm")
local natural_logarithm = RULES["math.log"]
RULES["math.log"] = function(given, op)
  return (given[2] and RULES.logarithm or natural_logarithm)(given, op)
end

--- Whether a program may call a built-in of this name.
---@param name string
---@return boolean
function M.is_public(name)
  return RULES[name] ~= nil
    and (
        name:find "^math%." or (" abs bool float int max min pow round "):find(" " .. name .. " ")
      )
      ~= nil
end

--- An operation of MLIR that the prelude names.
---@param operation string
---@param given string[]
---@return string, basicpy.Emit
local function primitive(operation, given)
  local tpe = operation:find "tofp$" and FLOAT or given[1]
  return tpe, --[[@as string]]
    function(e, values)
      e.library(operation == "arith.remf" and "fmod" or operation:match "[^.]*$")
      return e.builder:value(operation, values, tpe)
    end
end

--- The type that an operation gives, and a function that emits it; or else a refusal.
---@param op mlir.Operation
---@param given string[]
---@return string, basicpy.Emit
function M.resolve(op, given)
  local name = op.type == "basicpy.to_boolean" and "bool"
    or op:attribute "operation"
    or op:attribute "callee"
    or op.type
  if name:find "^__mlir__%." then
    return primitive(name:sub(#"__mlir__." + 1), given)
  end
  local tpe, emit
  if RULES[name] then
    tpe, emit = RULES[name](given, op)
  end
  if not tpe then
    local words = {}
    for index, each in ipairs(given) do
      words[index] = types.describe(each)
    end
    local what = name == "operator.index" and "range()"
      or op.type == "basicpy.call_builtin" and name .. "()"
      or "the operator " .. name
    local reason = type(emit) == "string" and ": " .. emit
      or given[1] == STR and ": strings can only be passed on and tested for equality"
      or ""
    types.refuse(
      op,
      ("%s cannot be lowered for %s%s"):format(
        what,
        words[1] and table.concat(words, " and ") or "no arguments",
        reason
      )
    )
  end
  return assert(tpe), emit
end

return M
