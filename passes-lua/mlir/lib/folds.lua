--- What arithmetic gives on constants, exactly as it would at run time. A fold gives nil where the
--- result is undefined, or is a NaN, whose bits are the machine's choice.

local graph = require "mlir.lib.graph"

local M = {}

---@param tpe string
---@return integer?
local function width_of(tpe)
  return math.tointeger(tpe:match "^i(%d+)$") or tpe == "index" and 64 or nil
end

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

--- Each takes its operands, signed, and their width. A comparison is under its predicate.
---@type table<string, fun(a: integer, b: integer, width: integer): any>
-- stylua: ignore
local INTEGER = {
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
  extsi = function(a) return a end,
  trunci = function(a) return a end,
  index_cast = function(a) return a end,
  extui = function(a, _, w) return unsigned(a, w) end,
  index_castui = function(a, _, w) return unsigned(a, w) end,
  sitofp = function(a) return math.abs(a + 0.0) < 2 ^ 53 and a + 0.0 or nil end,
  uitofp = function(a, _, w) return math.ult(unsigned(a, w), 1 << 53) and unsigned(a, w) + 0.0 or nil end,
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
---@type table<string, fun(a: number, b: number): any>
-- stylua: ignore
local FLOAT = {
  addf = function(a, b) return a + b end,
  subf = function(a, b) return a - b end,
  mulf = function(a, b) return a * b end,
  divf = function(a, b) return a / b end,
  negf = function(a) return -a end,
  absf = function(a) return math.abs(a) end,
  sqrt = function(a) return math.sqrt(a) end,
  extf = function(a) return a end,
  fptosi = function(a) return math.tointeger(a < 0 and math.ceil(a) or math.floor(a)) end,
  eq = INTEGER.eq, ne = INTEGER.ne, lt = INTEGER.slt, le = INTEGER.sle, gt = INTEGER.sgt, ge = INTEGER.sge,
}

--- The names of the operations that `fold` may know.
---@type string[]
M.names = { "arith.cmpi", "arith.cmpf", "math.absf", "math.sqrt" }
for _, folds in ipairs { INTEGER, FLOAT } do
  for name in pairs(folds) do
    M.names[#M.names + 1] = "arith." .. name
  end
end

---@param value mlir.Value?
---@return number?
local function number_of(value)
  local constant = value and value.constant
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
    local width = width_of(tpe)
    return width and width <= 64 and graph.wrap(result --[[@as integer]], width) or nil
  elseif result ~= result then
    return nil
  end
  return tpe == "f64" and result
    or tpe == "f32" and string.unpack("f", string.pack("f", result))
    or nil
end

--- The value of an operation whose operands are constants; or nil.
---@param op mlir.Operation
---@return number|boolean|nil
function M.fold(op)
  local first, second = op.operands[1], op.operands[2]
  local a = number_of(first)
  local b = a and number_of(second)
  if not a or (second and not b) then
    return nil
  end
  local name, width = op:attribute "predicate" or op.type:match "%.(.*)", width_of(first.tpe)
  local fold = width and width <= 64 and INTEGER[name]
  if first.tpe == "f64" or first.tpe == "f32" then
    fold = FLOAT[op.type == "arith.cmpf" and name:sub(2) or name]
  end
  if fold then
    return fit(fold(a, b or 0, width or 0), op.result.tpe)
  end
end

return M
