local t = require "harness"

local mlir = require("irhost").language "mlir"
local ALL = t.read(t.root .. "/tests/mlir/custom.mlir")

t.case("every format reads back the same, in either syntax", function()
  local generic =
    t.transform("mlir", ALL, "-e", "return { Operation = function(op) op.generic = true end }")
  t.contains(generic, '"arith.cmpi"(%3, %i) <{predicate = 5 : i64}> : (i32, i32) -> i1')
  local custom =
    t.transform("mlir", generic, "-e", "return { Operation = function(op) op.generic = false end }")
  t.contains(
    custom,
    "%10 = arith.cmpi sge, %3, %i : i32",
    "memref.subview %s[%n] [2] [1]",
    "%wide#0, %wide#1"
  )
  for _, text in ipairs { generic, custom, t.transform("mlir", ALL, "--format", "compact") } do
    assert(mlir.parse(text):equals(mlir.parse(ALL)))
  end
end)

t.case("pretty lays out again, and keeps comments", function()
  t.equal(
    t.transform(
      "mlir",
      '// top\n"a.b"()({ // open\n"a.c"  ():()->()\n// last\n})\n:()->() // end',
      "--format",
      "pretty"
    ),
    '// top\n"a.b"() ({ // open\n  "a.c"() : () -> ()\n  // last\n}) : () -> () // end\n'
  )
end)

t.case("a BOM, CRLF and tabs survive an edit", function()
  local head, tail = "\u{FEFF}func.func @f(%x: i1) {\r\n", "\treturn\r\n}"
  local code =
    'return { ["func.return"] = function(op) ir.language("mlir").builder(op):constant(1) end }'
  t.equal(
    t.transform("MLIR", head .. tail, "-e", code),
    head .. "\t%0 = arith.constant 1 : i64\r\n" .. tail
  )
end)

t.case("a script's format reads and prints", function()
  local declare =
    'ir.language("mlir").declare("v.dot", { effects = "pure", format = "%T , %T attrs() : T => element(T)" })'
  local text = '%a = "v.new"() : () -> vector<2xf32>\n%b = v.dot %a, %a {fast} : vector<2xf32>\n'
  t.equal(t.transform("mlir", text, "-e", declare, "--format", "pretty"), text)
  t.equal(t.transform("mlir", text, "-e", declare, "--pass", "mlir.dce"), text:match ".-\n")
  t.fails(function()
    mlir.declare("v.bad", { format = "{ %T" })
  end, "'{' is never closed")
end)

for text, message in pairs {
  ["%0 = affine.apply #m()"] = "1:6: the custom syntax of 'affine.apply' is not known here; get the generic form with `mlir-opt --mlir-print-op-generic`",
  ['"a.b"(%x) : (i1) -> ()'] = "1:7: %x is not defined here",
  ['%x = "a.b"() : () -> i1\n%x = "a.b"() : () -> i1'] = "2:1: %x is already defined on line 1",
  ['%x = "a.b"() : () -> i1\n"a.c"(%x) : (i8) -> ()'] = "2:7: %x is used as i8, but on line 1 it is i1",
  ['%x:2 = "a.b"() : () -> i1'] = "a.b has 1 results here, but the names are for 2",
  ['"a.b"() ({\n"a.c"()[^gone] : () -> ()\n}) : () -> ()'] = "2:9: ^gone is not defined here",
  ['"a.b"() {x = [1, 2} : () -> ()'] = "expected ']' to close '[' on line 1, found '}'",
  ['"a.b"() {x = #nowhere} : () -> ()'] = "expected an alias that is defined earlier",
  ['"a.b"() {x, x} : () -> ()'] = "the attribute 'x' is given twice",
  ["memref.global @a : memref<1xi8> = [1]"] = "1:35: expected elements",
  ['"a.b"() : () -> int'] = "expected a type, found 'int'",
  ["func.func @f() {\n  return"] = "expected '}' to close '{' on line 1, found the end of the file",
  [('"a.b"() ({'):rep(5001)] = "nested too deeply",
} do
  t.case("refused: " .. message, function()
    t.fails(function()
      mlir.parse(text)
    end, message)
  end)
end

t.case("no prefix of a file crashes the parser", function()
  local refused = 0
  for length = 1, #ALL, 7 do
    refused = refused + (pcall(mlir.parse, ALL:sub(1, length)) and 0 or 1)
  end
  assert(refused > #ALL // 8)
end)
