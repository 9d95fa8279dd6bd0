--- Staged programs as a script that declares the function, and exports it under CommonJS. An i64 is a
--- BigInt. Inside, a string has one character for each byte.

-- stylua: ignore
local FORMULAS = {
  ["arith.addi"] = "BigInt.asIntN(64, $1 + $2)", ["arith.subi"] = "BigInt.asIntN(64, $1 - $2)",
  ["arith.muli"] = "BigInt.asIntN(64, $1 * $2)", ["arith.floordivsi"] = "irhost_divide($1, $2)",
  ["arith.shli"] = "BigInt.asIntN(64, $1 << $2)",
  ["arith.shrui"] = "BigInt.asIntN(64, BigInt.asUintN(64, $1) >> $2)",
  ["arith.andi"] = "$1 & $2", ["arith.ori"] = "$1 | $2", ["arith.xori"] = "$1 ^ $2",
  ["arith.andi i1"] = "$1 && $2", ["arith.ori i1"] = "$1 || $2", ["arith.xori i1"] = "$1 !== $2",
  ["arith.minsi"] = "$1 < $2 ? $1 : $2", ["arith.maxsi"] = "$1 > $2 ? $1 : $2",
  ["arith.addf"] = "$1 + $2", ["arith.subf"] = "$1 - $2", ["arith.mulf"] = "$1 * $2",
  ["arith.divf"] = "$1 / $2", ["arith.remf"] = "$1 % $2", ["arith.negf"] = "-$1",
  ["math.powf"] = "irhost_power($1, $2)", ["math.floor"] = "Math.floor($1)",
  ["math.sqrt"] = "Math.sqrt($1)", ["math.absf"] = "Math.abs($1)",
  ["arith.sitofp"] = "Number($1)", ["arith.fptosi"] = "BigInt($1)",
  ["arith.index_cast"] = "Number($1)", ["arith.index_cast index"] = "BigInt($1)",
  ["arith.select"] = "$1 ? $2 : $3",
  eq = "$1 === $2", ne = "$1 !== $2", slt = "$1 < $2", sle = "$1 <= $2", sgt = "$1 > $2", sge = "$1 >= $2",
  ult = "$1 >= 0n && $1 < $2", -- staging never gives it a negative bound
  oeq = "$1 === $2", une = "$1 !== $2", olt = "$1 < $2", ole = "$1 <= $2", ogt = "$1 > $2", oge = "$1 >= $2",
  ["memref.dim"] = "$1.length",
  ["stage.byte"] = "BigInt($1.charCodeAt(Number($2)))", ["stage.slice"] = "$1.slice(Number($2), Number($3))",
  ["stage.concat"] = "$1 + $2", ["stage.equal"] = "$1 === $2", ["stage.less"] = "$1 < $2",
  ["stage.format i64"] = "String($1)", ["stage.format f64"] = "irhost_format($1)",
}

local HELPERS = {
  "const irhost_divide = (a, b) => a / b - (a % b !== 0n && a < 0n !== b < 0n ? 1n : 0n);",
  "const irhost_power = (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b);",
  [[
const irhost_bytes = (text) =>
  Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join("");]],
  [[
const irhost_text = (bytes) =>
  new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(bytes, (c) => c.charCodeAt(0)));]],
  [[
// As Lua writes a float: C's %.14g, which rounds a tie to even.
function irhost_format(x) {
  if (x < 0 || Object.is(x, -0)) return "-" + irhost_format(-x);
  if (!Number.isFinite(x)) return x > 0 ? "inf" : "nan";
  const tie = /^(\d\.\d{12}[02468])50*(e.*)/.exec(x.toExponential(100));
  const [digits, power] = (tie ? tie[1] + tie[2] : x.toExponential(13)).split("e");
  if (power < -4 || power >= 14) return `${Number(digits)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
  const text = String(Number(`${digits}e${power}`));
  return text.includes(".") ? text : text + ".0";
}]],
}

return require("irhost.stage.targets.structured").new {
  name = "javascript",
  extension = ".js",
  reserved = [[arguments await break case catch class const continue debugger default delete do else
    enum eval export extends false finally for function if implements import in instanceof interface
    let new null package private protected public return static super switch this throw true try
    typeof var void while with yield undefined NaN Infinity Array BigInt Error Math Number Object
    String TextDecoder TextEncoder Uint8Array console module]],
  formulas = FORMULAS,
  literals = {
    integer = "%dn",
    least = "-9223372036854775808n",
    nan = "NaN",
    infinity = "Infinity",
  },
  escape = "\\x%02x",
  helpers = HELPERS,
  text = "irhost_text($1)",
  imports = { i64 = "BigInt($1)", ["memref<?xi8>"] = "irhost_bytes($1)" },
  let = "const $1 = $2;",
  declare = "let $1;",
  assign = "$1 = $2;",
  statement = "$1;",
  allocate = "new Array($1)",
  item = "$1[$2]",
  print = 'console.log([$1].join("\\t"));',
  print_separator = ", ",
  assert = "if (!$1) throw new Error($2);",
  when = "if ($1) {\n  $2\n}",
  either = "if ($1) {\n  $2\n} else {\n  $3\n}",
  count = "for (let $1 = $2; $1 < $3; $1++) {\n  $4\n}",
  loop = "for (;;) {\n  $1\n  if (!$2) break;\n  $3\n}",
  call = "$1($2)",
  result = "return $1;",
  tuple = "[$1]",
  part = "$1[$3]",
  unpack = function(names, call)
    return ("[%s] = %s;"):format(table.concat(names, ", "), call)
  end,
  parameter = "$1",
  func = "function $1($2) {\n  $3\n}",
  file = '$2\nif (typeof module === "object") module.exports = { $1 };',
}
