--- The C target's maps for `arith` and `math`. Integers are kept signed and worked on as `uint64_t`,
--- so that they wrap.

local graph = require "mlir.lib.graph"
local native = require "irhost.native"
local units = require "mlir.lib.c.unit"

local core = native.mlir()

---@type table<string, ir.MapFunction>
local maps = {}

--- In a formula, `$1` is an operand, `$s1` is it as a signed number, `$u1` as an unsigned one, and `$f`
--- the suffix of math.h for its type.
-- stylua: ignore
local FORMULAS = {
  addi = "$u1 + $u2", subi = "$u1 - $u2", muli = "$u1 * $u2",
  andi = "$1 & $2", ori = "$1 | $2", xori = "$1 ^ $2",
  shli = "$u1 << ($2 & 63)", shrui = "$u1 >> ($2 & 63)", shrsi = "(int64_t)$s1 >> ($2 & 63)",
  divsi = "$s1 / $s2", remsi = "$s1 % $s2", divui = "$u1 / $u2", remui = "$u1 % $u2",
  floordivsi = "$s1 / $s2 - ($s1 % $s2 && ($s1 < 0) != ($s2 < 0))",
  ceildivsi = "$s1 / $s2 + ($s1 % $s2 && ($s1 < 0) == ($s2 < 0))",
  ceildivui = "$u1 / $u2 + ($u1 % $u2 != 0)",
  maxsi = "$s1 > $s2 ? $1 : $2", minsi = "$s1 < $s2 ? $1 : $2",
  maxui = "$u1 > $u2 ? $1 : $2", minui = "$u1 < $u2 ? $1 : $2",
  addf = "$1 + $2", subf = "$1 - $2", mulf = "$1 * $2", divf = "$1 / $2", negf = "-$1",
  remf = "fmod$f($1, $2)", maxnumf = "fmax$f($1, $2)", minnumf = "fmin$f($1, $2)",
  maximumf = "isnan($1) || $1 > $2 || ($1 == $2 && signbit($2)) ? $1 : $2",
  minimumf = "isnan($1) || $1 < $2 || ($1 == $2 && signbit($1)) ? $1 : $2",
  select = "$1 ? $2 : $3",
  extsi = "$s1", index_cast = "$s1", sitofp = "$s1", trunci = "$u1", extui = "$u1", index_castui = "$u1",
  uitofp = "$u1", extf = "$1", fptosi = "(int64_t)$1", fptoui = "(uint64_t)$1",
}

-- stylua: ignore
local MATH = {
  absf = "fabs$f($1)", ceil = "ceil$f($1)", floor = "floor$f($1)", trunc = "trunc$f($1)",
  round = "round$f($1)", roundeven = "nearbyint$f($1)", sqrt = "sqrt$f($1)", rsqrt = "1 / sqrt$f($1)",
  copysign = "copysign$f($1, $2)", fma = "fma$f($1, $2, $3)", absi = "$s1 < 0 ? -$u1 : $u1",
  ctpop = "__builtin_popcountll($u1)",
  powf = "pow$f(irhost_opaque($1), irhost_opaque($2))", atan2 = "atan2$f(irhost_opaque($1), $2)",
}
for name in
  ("acos acosh asin asinh atan atanh cbrt cos cosh erf exp exp2 expm1 log log10 log1p log2 sin sinh tan tanh"):gmatch "%S+"
do
  MATH[name] = name .. "$f(irhost_opaque($1))"
end

-- stylua: ignore
local PREDICATES = {
  ["arith.cmpi"] = {
    eq = "$1 == $2", ne = "$1 != $2",
    slt = "$s1 < $s2", sle = "$s1 <= $s2", sgt = "$s1 > $s2", sge = "$s1 >= $s2",
    ult = "$u1 < $u2", ule = "$u1 <= $u2", ugt = "$u1 > $u2", uge = "$u1 >= $u2",
  },
  ["arith.cmpf"] = {
    oeq = "$1 == $2", one = "islessgreater($1, $2)", ueq = "!islessgreater($1, $2)", une = "$1 != $2",
    olt = "$1 < $2", ole = "$1 <= $2", ogt = "$1 > $2", oge = "$1 >= $2",
    ult = "!($1 >= $2)", ule = "!($1 > $2)", ugt = "!($1 <= $2)", uge = "!($1 < $2)",
    ord = "!isunordered($1, $2)", uno = "isunordered($1, $2)", ["true"] = "true", ["false"] = "false",
  },
}

---@param unit c.Unit
---@param value mlir.Value
---@param view ""|"s"|"u"
---@return string
local function operand(unit, value, view)
  local name, tpe = unit:name(value), unit:type(value.tpe, value)
  if view == "u" then
    return (tpe == "bool" or tpe == "int64_t") and "(uint64_t)" .. name
      or ("(uint64_t)(u%s)%s"):format(tpe, name)
  end
  return view == "s" and tpe == "bool" and "-" .. name or name
end

--- An assignment to each result.
---@param op mlir.Operation
---@param context table
---@param ... string a formula for each
---@return string
local function assign(op, context, ...)
  local unit, lines = units.of(context), {}
  for index, formula in ipairs { ... } do
    local result = op.results[index]
    if formula:find "irhost_opaque" then
      unit:need(units.OPAQUE)
    end
    local tpe = unit:type(result.tpe, result)
    local text = formula
      :gsub("%$f", tpe == "float" and "f" or "")
      :gsub("%$([su]?)(%d)", function(view, position)
        return operand(unit, op.operands[tonumber(position)], view)
      end)
    local keeps_low_bit = tpe == "bool" and not PREDICATES[op.type] and formula:find "%$[su]"
    lines[index] = (keeps_low_bit and "%s = (%s) & 1;" or "%s = %s;"):format(
      unit:name(result),
      text
    )
  end
  return table.concat(lines, "\n")
end

for dialect, formulas in pairs { arith = FORMULAS, math = MATH } do
  for name, formula in pairs(formulas) do
    maps[dialect .. "." .. name] = function(op, _, context)
      return assign(op, context, formula)
    end
  end
end

for name, formulas in pairs(PREDICATES) do
  maps[name] = function(op, _, context)
    return assign(op, context, formulas[op:attribute "predicate"])
  end
end

for name, wide in pairs {
  mulsi_extended = "(__int128)$s1 * $s2",
  mului_extended = "(unsigned __int128)$u1 * $u2",
} do
  maps["arith." .. name] = function(op, _, context)
    return assign(
      op,
      context,
      "$u1 * $u2",
      ("%s >> %s"):format(wide, graph.width_of(op.result.tpe))
    )
  end
end

maps["arith.truncf"] = function(op, _, context)
  local mode = op:attribute "roundingmode"
  if mode and mode ~= "to_nearest_even" then
    native.fail(("the C target has no rounding mode %s"):format(mode), op)
  end
  return assign(op, context, "$1")
end

maps["arith.bitcast"] = function(op, _, context)
  local unit = units.of(context)
  local result = unit:name(op.result)
  return ("memcpy(&%s, &%s, sizeof %s);"):format(result, unit:name(op.operands[1]), result)
end

---@param number any
---@return string
local function literal(number)
  if number == math.mininteger and math.type(number) == "integer" then
    return "INT64_MIN"
  elseif math.type(number) ~= "float" then
    return tostring(number)
  elseif math.abs(number) == math.huge then
    return number < 0 and "-INFINITY" or "INFINITY"
  end
  return tonumber(tostring(number)) == number and tostring(number) or ("%a"):format(number)
end

maps["arith.constant"] = function(op, _, context)
  local number = op.result.constant
  if number == nil then
    native.fail("the C target has no constant " .. op.attributes.value:text(), op)
  end
  local unit = units.of(context)
  local name = unit:name(op.result)
  if number ~= number then -- MLIR writes a NaN as its bits, and a bitcast may read them
    local bits = core.resolve(op.attributes.value.source):match "0x%x+"
    local holder = unit:type(op.result.tpe) == "float" and "uint32_t" or "uint64_t"
    return ("memcpy(&%s, &(%s){%s}, sizeof %s);"):format(name, holder, bits, name)
  end
  return ("%s = %s;"):format(name, literal(number))
end

return maps
