--- Staged programs as a Scala object, whose `apply` is the function. Inside, a string has one character
--- for each byte.

local native = require "irhost.native"

-- stylua: ignore
local FORMULAS = {
  ["arith.addi"] = "$1 + $2", ["arith.subi"] = "$1 - $2", ["arith.muli"] = "$1 * $2",
  ["arith.floordivsi"] = "Math.floorDiv($1, $2)",
  ["arith.shli"] = "$1 << $2.toInt", ["arith.shrui"] = "$1 >>> $2.toInt",
  ["arith.andi"] = "$1 & $2", ["arith.ori"] = "$1 | $2", ["arith.xori"] = "$1 ^ $2",
  ["arith.minsi"] = "Math.min($1, $2)", ["arith.maxsi"] = "Math.max($1, $2)",
  ["arith.addf"] = "$1 + $2", ["arith.subf"] = "$1 - $2", ["arith.mulf"] = "$1 * $2",
  ["arith.divf"] = "$1 / $2", ["arith.remf"] = "$1 % $2", ["arith.negf"] = "-$1",
  ["math.powf"] = "irhost_power($1, $2)", ["math.floor"] = "Math.floor($1)",
  ["math.sqrt"] = "Math.sqrt($1)", ["math.absf"] = "Math.abs($1)",
  ["arith.sitofp"] = "$1.toDouble", ["arith.fptosi"] = "$1.toLong",
  ["arith.index_cast"] = "$1.toInt", ["arith.index_cast index"] = "$1.toLong",
  ["arith.select"] = "if ($1) $2 else $3",
  eq = "$1 == $2", ne = "$1 != $2", slt = "$1 < $2", sle = "$1 <= $2", sgt = "$1 > $2", sge = "$1 >= $2",
  ult = "$1 >= 0L && $1 < $2", -- staging never gives it a negative bound
  oeq = "$1 == $2", une = "$1 != $2", olt = "$1 < $2", ole = "$1 <= $2", ogt = "$1 > $2", oge = "$1 >= $2",
  ["memref.dim"] = "$1.length",
  ["stage.byte"] = "$1.charAt($2.toInt).toLong", ["stage.slice"] = "$1.substring($2.toInt, $3.toInt)",
  ["stage.concat"] = "$1 + $2", ["stage.equal"] = "$1 == $2", ["stage.less"] = "$1.compareTo($2) < 0",
  ["stage.format i64"] = "$1.toString", ["stage.format f64"] = "irhost_format($1)",
}

local HELPERS = {
  [[
def irhost_power(a: Double, b: Double): Double =
  if (a == 1.0 || (a == -1.0 && b.isInfinite)) 1.0 else Math.pow(a, b)]],
  'def irhost_bytes(text: String): String = new String(text.getBytes("UTF-8"), "ISO-8859-1")',
  'def irhost_text(bytes: String): String = new String(bytes.getBytes("ISO-8859-1"), "UTF-8")',
  [[
// As Lua writes a float: C's %.14g, which rounds a tie to even.
def irhost_format(x: Double): String =
  if (x < 0.0 || 1.0 / x < 0.0) "-" + irhost_format(-x)
  else if (x.isNaN) "nan"
  else if (x.isInfinite) "inf"
  else {
    val context = new java.math.MathContext(14, java.math.RoundingMode.HALF_EVEN)
    val rounded = new java.math.BigDecimal(x).round(context).stripTrailingZeros
    val power = rounded.precision - rounded.scale - 1
    if (power < -4 || power >= 14)
      rounded.scaleByPowerOfTen(-power).toPlainString + (if (power < 0) "e-" else "e+") +
        (if (power.abs < 10) "0" else "") + power.abs
    else rounded.toPlainString + (if (rounded.scale > 0) "" else ".0")
  }]],
}

local TYPES = { i64 = "Long", f64 = "Double", i1 = "Boolean", ["memref<?xi8>"] = "String" }

---@param tpe string
---@param context table
---@return string
local function type_of(tpe, context)
  local own, element = context.types[tpe], tpe:match "^memref<%?x(%w+)>$"
  return TYPES[tpe]
    or own and (own.targets.scala or native.fail(
      ("the type %s has no name for scala"):format(own.name)
    ))
    or ("Array[%s]"):format(TYPES[element])
end

return require("irhost.stage.targets.structured").new {
  name = "scala",
  extension = ".scala",
  reserved = [[abstract case catch class def do else enum export extends false final finally for
    forSome given if implicit import lazy macro match new null object override package private
    protected return sealed super then this throw trait true try type val var while with yield
    apply asInstanceOf clone eq equals finalize getClass hashCode isInstanceOf ne notify notifyAll
    synchronized toString wait println java scala Array Double Long Math String]],
  formulas = FORMULAS,
  literals = {
    integer = "%dL",
    least = "Long.MinValue",
    nan = "Double.NaN",
    infinity = "Double.PositiveInfinity",
  },
  escape = "\\u%04x",
  type = type_of,
  helpers = HELPERS,
  text = "irhost_text($1)",
  imports = { ["memref<?xi8>"] = "irhost_bytes($1)" },
  let = "val $1 = $2",
  declare = "var $1 = null.asInstanceOf[$2]",
  assign = "$1 = $2",
  statement = "$1",
  allocate = "new Array[$2]($1)",
  item = "$1($2)",
  print = "println($1)",
  print_separator = ' + "\\t" + ',
  assert = "if (!$1) throw new RuntimeException($2)",
  when = "if ($1) {\n  $2\n}",
  either = "if ($1) {\n  $2\n} else {\n  $3\n}",
  count = "var $1 = $2\nwhile ($1 < $3) {\n  $4\n  $1 += 1L\n}",
  loop = "while ({\n  $1\n  $2\n}) {\n  $3\n}",
  call = "$1($2)",
  result = "$1",
  tuple = "($1)",
  part = "$1._$2",
  unpack = function(names, call, holder)
    local lines = { ("val %s = %s"):format(holder, call) }
    for index, name in ipairs(names) do
      lines[index + 1] = ("%s = %s._%d"):format(name, holder, index)
    end
    return table.concat(lines, "\n")
  end,
  entry = "apply",
  parameter = "$1: $2",
  func = "def $1($2): $4 = {\n  $3\n}",
  file = "object $1 {\n  $2\n}",
}
