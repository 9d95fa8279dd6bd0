--- What arithmetic gives on constants, exactly as it would at run time. A fold gives nil where the
--- result is undefined, or is a NaN, whose bits are the machine's choice.

local graph = require "mlir.lib.graph"

local M = {}

---@param x integer
---@param width integer
---@return integer
local function unsigned(x, width)
  return x & -1 >> 64 - width
end

---@param a integer
---@param b integer
---@param width integer
---@return boolean
local function divides(a, b, width)
  return b ~= 0 and not (b == -1 and a == graph.wrap(1 << width - 1, width))
end

--- Each takes its operands, signed, and their width.
---@type table<string, fun(a: integer, b: integer, width: integer): any>
-- stylua: ignore
local OF_TWO_INTEGERS = {
  addi = function(a, b) return a + b end,
  subi = function(a, b) return a - b end,
  muli = function(a, b) return a * b end,
  andi = function(a, b) return a & b end,
  ori = function(a, b) return a | b end,
  xori = function(a, b) return a ~ b end,
  maxsi = function(a, b) return math.max(a, b) end,
  minsi = function(a, b) return math.min(a, b) end,
  maxui = function(a, b) return math.ult(a, b) and b or a end,
  minui = function(a, b) return math.ult(a, b) and a or b end,
  shli = function(a, b, w) return b >= 0 and b < w and a << b or nil end,
  shrui = function(a, b, w) return b >= 0 and b < w and unsigned(a, w) >> b or nil end,
  shrsi = function(a, b, w) return b >= 0 and b < w and (a < 0 and ~(~a >> b) or a >> b) or nil end,
  divsi = function(a, b, w) return divides(a, b, w) and (a - math.fmod(a, b)) // b or nil end,
  remsi = function(a, b, w) return divides(a, b, w) and math.fmod(a, b) or nil end,
  floordivsi = function(a, b, w) return divides(a, b, w) and a // b or nil end,
  ceildivsi = function(a, b, w) return divides(a, b, w) and a // b + (a % b == 0 and 0 or 1) or nil end,
  divui = function(a, b) return a >= 0 and b > 0 and a // b or nil end,
  remui = function(a, b) return a >= 0 and b > 0 and a % b or nil end,
}

---@type table<string, fun(a: integer, b: nil, width: integer): any>
-- stylua: ignore
local OF_AN_INTEGER = {
  extsi = function(a) return a end,
  trunci = function(a) return a end,
  index_cast = function(a) return a end,
  extui = function(a, _, w) return unsigned(a, w) end,
  index_castui = function(a, _, w) return unsigned(a, w) end,
  sitofp = function(a) return math.abs(a + 0.0) < 2 ^ 53 and a + 0.0 or nil end,
  uitofp = function(a, _, w) return math.ult(unsigned(a, w), 1 << 53) and unsigned(a, w) + 0.0 or nil end,
}

---@type table<string, fun(a: number, b: number): boolean>
-- stylua: ignore
local CMPI = {
  eq = function(a, b) return a == b end,
  ne = function(a, b) return a ~= b end,
  slt = function(a, b) return a < b end,
  sle = function(a, b) return a <= b end,
  sgt = function(a, b) return a > b end,
  sge = function(a, b) return a >= b end,
  ult = function(a, b) return math.ult(a, b) end,
  ule = function(a, b) return not math.ult(b, a) end,
  ugt = function(a, b) return math.ult(b, a) end,
  uge = function(a, b) return not math.ult(a, b) end,
}

--- No operand is a NaN, so the ordered and the unordered predicates are the same.
-- stylua: ignore
local CMPF = {
  oeq = CMPI.eq, one = CMPI.ne, olt = CMPI.slt, ole = CMPI.sle, ogt = CMPI.sgt, oge = CMPI.sge,
  ueq = CMPI.eq, une = CMPI.ne, ult = CMPI.slt, ule = CMPI.sle, ugt = CMPI.sgt, uge = CMPI.sge,
}

---@type table<string, fun(a: number, b: number): any>
-- stylua: ignore
local OF_TWO_FLOATS = {
  addf = function(a, b) return a + b end,
  subf = function(a, b) return a - b end,
  mulf = function(a, b) return a * b end,
  divf = function(a, b) return a / b end,
}

---@type table<string, fun(a: number): any>
-- stylua: ignore
local OF_A_FLOAT = {
  negf = function(a) return -a end,
  extf = function(a) return a end,
  fptosi = function(a) return math.tointeger(a < 0 and math.ceil(a) or math.floor(a)) end,
}

---@class mlir.Fold
---@field arity integer
---@field takes_floats boolean
---@field apply? function
---@field predicates? table<string, function> for a comparison, in place of `apply`

--- By the name of an operation.
---@type table<string, mlir.Fold>
M.known = {
  ["arith.cmpi"] = { arity = 2, takes_floats = false, predicates = CMPI },
  ["arith.cmpf"] = { arity = 2, takes_floats = true, predicates = CMPF },
}

---@param dialect string
---@param functions table<string, function>
---@param arity integer
---@param takes_floats boolean
local function add(dialect, functions, arity, takes_floats)
  for name, apply in pairs(functions) do
    M.known[dialect .. "." .. name] = { arity = arity, takes_floats = takes_floats, apply = apply }
  end
end

add("arith", OF_TWO_INTEGERS, 2, false)
add("arith", OF_AN_INTEGER, 1, false)
add("arith", OF_TWO_FLOATS, 2, true)
add("arith", OF_A_FLOAT, 1, true)
add("math", { absf = math.abs, sqrt = math.sqrt }, 1, true)

---@param value mlir.Value?
---@return number?
local function number_of(value)
  local constant = value and graph.constant(value)
  if type(constant) == "boolean" then
    return constant and -1 or 0
  end
  return type(constant) == "number" and constant == constant and constant or nil
end

--- Brings a result to its type.
---@param result number|boolean|nil
---@param tpe string
---@return number|boolean|nil
local function fit(result, tpe)
  if type(result) ~= "number" then
    return result
  elseif math.type(result) == "integer" then
    local width = graph.width_of(tpe)
    return width and width <= 64 and graph.wrap(result --[[@as integer]], width) or nil
  elseif result ~= result then
    return nil
  end
  return tpe == "f64" and result
    or tpe == "f32" and string.unpack("f", string.pack("f", result))
    or nil
end

--- What one of the `known` operations gives for these operands, if they are constants; or nil.
---@param op mlir.Operation
---@param first mlir.Value
---@param second mlir.Value?
---@return number|boolean|nil
function M.fold(op, first, second)
  local fold, a, b = M.known[op.type], number_of(first), number_of(second)
  if not a or (second and not b) then
    return nil
  end
  local tpe = first.tpe
  local width = graph.width_of(tpe)
  local is_held_exactly = fold.takes_floats and (tpe == "f64" or tpe == "f32")
    or not fold.takes_floats and width and width <= 64
  local apply = fold.apply or fold.predicates[op:attribute "predicate"]
  if is_held_exactly and apply then
    return fit(apply(a, b, width), op.result.tpe)
  end
end

return M
