--- `--emit c`, on what imported Python and staging do not make.

local t = require "harness"

local function run(text)
  return t.shell("irhost --emit c in.mlir >in.c; cc in.c -lm; ./a.out", { ["in.mlir"] = text })
end

--- A program whose `main` has these lines, and gives `%r`.
local function main(tpe, ...)
  local body = table.concat({ ... }, "\n")
  return ("func.func @main() -> %s {\n%s\nreturn %%r : %s\n}\n"):format(tpe, body, tpe)
end

t.case("a NaN keeps its bits", function()
  local text =
    main("i32", "%n = arith.constant 0x7FC00001 : f32", "%r = arith.bitcast %n : f32 to i32")
  t.equal(run(text).out, 0x7FC00001 .. "\n")
end)

t.case("an alias means what its type does", function()
  local bit = main("!bit", "%t = arith.constant true", "%r = arith.addi %t, %t : !bit")
  t.equal(run("!bit = i1\n" .. bit).out, "0\n")
  local real = main("!real", "%r = arith.constant 0.5 : !real")
  t.equal(run("!real = f32\n" .. real).out, "0.5\n")
end)

t.case("names that C cannot take stay apart", function()
  local others = 'func.func @"1a"() { return }\nfunc.func @f1a() { return }\n'
  t.equal(run(others .. main("i64", "%r = arith.constant 7")).out, "7\n")
end)

t.case("a function may have any name from the headers", function()
  local others = ""
  for name in ("strtok realpath INT64_MIN RAND_MAX FILE _SIZE_T defined isdigit"):gmatch "%S+" do
    others = others .. ("func.func @%s(%%a: i32) -> i32 { return %%a : i32 }\n"):format(name)
  end
  local calls = main(
    "i32",
    "%least = arith.constant -9223372036854775808",
    "%a = arith.constant 7 : i32",
    "%b = call @strtok(%a) : (i32) -> i32",
    "%r = call @isdigit(%b) : (i32) -> i32"
  )
  t.equal(run(others .. calls).out, "7\n")
  t.contains(t.transform("mlir", others, "--emit", "c"), "int32_t realpath(", "int32_t isdigit_(")
end)

for message, text in pairs {
  ["no rounding mode downward"] = main(
    "f32",
    "%a = arith.constant 0.1",
    "%r = arith.truncf %a downward : f64 to f32"
  ),
  ['cannot call an outside function named "a(); int b"'] = 'func.func private @"a(); int b"()',
} do
  t.case("refused: " .. message, function()
    t.contains(run(text).err, message)
  end)
end

t.case("what does not verify gives no C", function()
  local text = main("f64", "%a = arith.constant 1.0 : f64", "%r = arith.addi %a, %a : f64")
  local result = t.shell("irhost --emit c in.mlir", { ["in.mlir"] = text })
  t.equal(result.out, "")
  t.contains(result.err, "in.mlir:3:1: error: arith.addi does not take f64")
end)
