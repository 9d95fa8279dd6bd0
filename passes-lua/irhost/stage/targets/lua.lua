--- Staged programs as a Lua 5.4 chunk, which returns the function.

-- stylua: ignore
local FORMULAS = {
  ["arith.addi"] = "$1 + $2", ["arith.subi"] = "$1 - $2", ["arith.muli"] = "$1 * $2",
  ["arith.floordivsi"] = "$1 // $2", ["arith.shli"] = "$1 << $2", ["arith.shrui"] = "$1 >> $2",
  ["arith.andi"] = "$1 & $2", ["arith.ori"] = "$1 | $2", ["arith.xori"] = "$1 ~ $2",
  ["arith.andi i1"] = "$1 and $2", ["arith.ori i1"] = "$1 or $2", ["arith.xori i1"] = "$1 ~= $2",
  ["arith.minsi"] = "$1 < $2 and $1 or $2", ["arith.maxsi"] = "$1 > $2 and $1 or $2",
  ["arith.addf"] = "$1 + $2", ["arith.subf"] = "$1 - $2", ["arith.mulf"] = "$1 * $2",
  ["arith.divf"] = "$1 / $2", ["arith.remf"] = "math.fmod($1, $2)", ["arith.negf"] = "-$1",
  ["math.powf"] = "$1 ^ $2", ["math.floor"] = "$1 // 1.0", ["math.sqrt"] = "math.sqrt($1)",
  ["math.absf"] = "math.abs($1)",
  ["arith.sitofp"] = "$1 + 0.0", ["arith.fptosi"] = "$1 | 0", ["arith.index_cast"] = "$1",
  ["arith.select"] = "$1 and $2 or $3", ["arith.select i1"] = "$1 and $2 or not $1 and $3",
  eq = "$1 == $2", ne = "$1 ~= $2", slt = "$1 < $2", sle = "$1 <= $2", sgt = "$1 > $2", sge = "$1 >= $2",
  ult = "$1 >= 0 and $1 < $2", -- staging never gives it a negative bound
  oeq = "$1 == $2", une = "$1 ~= $2", olt = "$1 < $2", ole = "$1 <= $2", ogt = "$1 > $2", oge = "$1 >= $2",
  ["memref.dim"] = "#$1",
  ["stage.byte"] = "irhost_byte($1, $2 + 1)", ["stage.slice"] = "irhost_sub($1, $2 + 1, $3)",
  ["stage.concat"] = "$1 .. $2", ["stage.equal"] = "$1 == $2", ["stage.less"] = "$1 < $2",
  ["stage.format i64"] = "tostring($1)", ["stage.format f64"] = "irhost_format($1)",
}

return require("irhost.stage.targets.structured").new {
  name = "lua",
  extension = ".lua",
  reserved = [[and break do else elseif end false for function goto if in local nil not or repeat
    return then true until while]],
  formulas = FORMULAS,
  literals = { integer = "%d", least = "math.mininteger", nan = "(0 / 0)", infinity = "math.huge" },
  escape = "\\%03d",
  most_locals = 120, -- of Lua's 200, which leaves room for loops and templates
  helpers = {
    "local irhost_byte = string.byte",
    "local irhost_sub = string.sub",
    'local function irhost_format(x) return x ~= x and "nan" or tostring(x) end',
    "local function irhost_array(size) local a = {} for i = 1, size do a[i] = false end return a end",
  },
  imports = {},
  let = "local $1 = $2",
  declare = "local $1",
  assign = "$1 = $2",
  statement = "$1",
  allocate = "irhost_array($1)",
  item = "$1[$2 + 1]",
  print = "print($1)",
  print_separator = ", ",
  assert = "if not $1 then error($2, 0) end",
  when = "if $1 then\n  $2\nend",
  either = "if $1 then\n  $2\nelse\n  $3\nend",
  count = "if $2 < $3 then\n  for $1 = $2, $3 - 1 do\n    $4\n  end\nend",
  loop = "while true do\n  $1\n  if not $2 then break end\n  $3\nend",
  call = "functions.$1($2)",
  result = "return $1",
  tuple = "$1",
  unpack = function(names, call)
    return table.concat(names, ", ") .. " = " .. call
  end,
  parameter = "$1",
  func = "function functions.$1($2)\n  $3\nend",
  file = "local functions = {}\n$2\nreturn functions.$1",
}
