local t = require "harness"

local mlir = require("irhost").language "mlir"

local HEAD = [[
!int = i32
func.func private @g(i32, f32) -> i32
func.func private @h(f32, i32) -> i32
func.func @f(%x: i32, %y: f32, %v: vector<4xi32>, %m: memref<?x4xf32>, %i: index, %c: i1) -> i32 {
]]

--- A file whose function has these lines, and then returns `%r`.
local function program(...)
  return HEAD .. "  " .. table.concat({ ... }, "\n  ") .. "\n  return %r : i32\n}\n"
end

local ADD, TWICE = "%r = arith.addi %x, %x : i32", "arith.addi $A, $A : $T"
local DOUBLE = "%k = arith.constant 2 : $T; arith.muli $A, %k : $T"
local CALL = "%r = call @g(%x, %y) {note = 1} : (i32, f32) -> i32"
local BRANCH = "cf.cond_br $C, $X($$$A : $$$T), $Y($$$B : $$$U)"
local LOOP = "scf.for %j = $A to $B step $C iter_args(%s = $X) -> ($T) { $$$BODY }"

local function branching(branch)
  return program(ADD, branch .. "\n^a(%p: i32):", "cf.br ^b\n^b:")
end

local function looping(header)
  return program(
    header .. " iter_args(%a = %x) -> (i32) {",
    "  // next",
    "  scf.yield %a : i32",
    "}"
  )
end

-- stylua: ignore
t.rules("mlir", {
  { "the last operation takes the uses, the name and the comments",
    program("// why", ADD .. " // how"), TWICE, DOUBLE,
    program("// why", "%k = arith.constant 2 : i32", "%r = arith.muli %x, %k : i32 // how") },
  { "names that clash are changed",
    program("%k = arith.addi %x, %x : i32", "%r = arith.subi %k, %x : i32"), TWICE, DOUBLE,
    program("%0 = arith.constant 2 : i32", "%k = arith.muli %x, %0 : i32", "%r = arith.subi %k, %x : i32") },
  { "a name used twice is one value",
    program("%a = arith.subi %x, %x : i32", "%r = arith.addi %x, %a : i32"), TWICE, "$A",
    program("%a = arith.subi %x, %x : i32", "%r = arith.addi %x, %a : i32") },
  { "custom syntax matches generic, an alias its type",
    program '%r = "arith.addi"(%x, %x) <{overflowFlags = #arith.overflow<none>}> : (!int, !int) -> !int',
    "%q = arith.addi $A, $A : i32", "%q = arith.ori $A, $A : i32", program "%r = arith.ori %x, %x : i32" },
  { "earlier operations are definitions, and floats are compared as numbers",
    program("%o = arith.constant 1.000000e+00 : f32", "%p = arith.mulf %y, %o : f32", "%r = arith.fptosi %p : f32 to i32"),
    "%one = arith.constant 1.0 : $T; arith.mulf $A, %one : $T", "$A",
    program("%o = arith.constant 1.000000e+00 : f32", "%r = arith.fptosi %y : f32 to i32") },
  { "runs of operands, types and attributes", program(CALL),
    "call @g($A, $$$B) {$$$X} : ($T, $$$U) -> $R", "call @h($$$B, $A) {$$$X} : ($$$U, $T) -> $R",
    program "%r = call @h(%y, %x) {note = 1} : (f32, i32) -> i32" },
  { "runs keep to their segments", branching "cf.cond_br %c, ^a(%x : i32), ^b",
    BRANCH, "cf.cond_br $C, $Y($$$B : $$$U), $X($$$A : $$$T)", branching "cf.cond_br %c, ^b, ^a(%x : i32)" },
  { "holes inside a type, and types that follow from it",
    program(ADD, "%l = memref.load %m[%i, %i] : memref<?x4xf32>"),
    "memref.load $M[$$$I] : memref<?x$Nx$E>", "%l = memref.load $M[$$$I] : memref<?x$Nx$E>; arith.negf %l : $E",
    program(ADD, "%0 = memref.load %m[%i, %i] : memref<?x4xf32>", "%l = arith.negf %0 : f32") },
  { "an enumeration and a boolean",
    program(ADD, "%t = arith.constant true", "%q = arith.cmpi slt, %c, %t : i1"),
    "$K = arith.constant $V : $T; arith.cmpi $P, $A, $K : $T", "$K = arith.constant $V : $T; arith.cmpi $P, $K, $A : $T",
    program(ADD, "%t = arith.constant true", "%0 = arith.constant true", "%q = arith.cmpi slt, %0, %c : i1") },
  { "a region goes to its new owner", looping "%r = scf.for %n = %i to %i step %i",
    LOOP, "%d = arith.addi $C, $C : index; " .. LOOP:gsub("%$C", "%%d"),
    looping "%d = arith.addi %i, %i : index\n  %r = scf.for %n = %i to %i step %d" },
  { "an operation with no uses is deleted", program(ADD, 'cf.assert %c, "$X"'), 'cf.assert $_, "$X"', "", program(ADD) },
})

--- Runs a rule that must leave the file as it is.
local function refused(input, pattern, replacement)
  local run = t.shell(
    ("irhost --write --rule %s %s in.mlir || echo status $?; cat in.mlir"):format(
      t.quote(pattern),
      t.quote(replacement)
    ),
    { ["in.mlir"] = input }
  )
  t.equal(run.out:gsub("^status %d\n", ""), input)
  return run.err, tonumber(run.out:match "^status (%d)" or 0)
end

-- stylua: ignore
for _, row in ipairs {
  { 0, "is not a value of its type", program(ADD:gsub("addi", "subi"), "%w = arith.addi %v, %v : vector<4xi32>"), TWICE, DOUBLE },
  { 0, "is not a value of its type", program(ADD), TWICE, "arith.constant 4294967296 : $T" },
  { 0, "arith.addf does not take i32", program(ADD), TWICE, "arith.addf $A, $A : $T" },
  { 0, "cannot turn i32 into i32", program(ADD), TWICE, "arith.extsi $A : $T to $T" },
  { 0, "%x is used as i64, but it is i32", program(ADD), TWICE, "arith.muli $A, $A : i64" },
  { 0, "is used as i32, but its replacement is i1", program(ADD), TWICE, "arith.cmpi eq, $A, $A : $T" },
  { 0, "needs the attribute 'value'", program(ADD), TWICE, '"arith.constant"() : () -> $T' },
  { 0, "cannot have 1 index", program(ADD, "%l = memref.load %m[%i, %i] : memref<?x4xf32>"), "memref.load $M[$I, $_] : $T", "memref.load $M[$I] : $T" },
  { 0, "cannot have 0 sizes", program(ADD, "%n = memref.alloc(%i) : memref<?xf32>"), "memref.alloc($$$) : $T", "memref.alloca() : $T" },
  { 0, "still uses it", program(ADD), TWICE, "" },
  { 0, "uses a result of the arith.addi", program(ADD), "$R = " .. TWICE, "arith.muli $R, $A : $T" },
  { 0, "must end in a terminator", program(ADD), "return $A : $T", "arith.muli $A, $A : $T" },
  { 0, "must be the last operation", program(ADD), TWICE, "return $A : $T" },
  { 1, "but @h takes (f32, i32)", program(CALL), "call @g($$$A) : ($$$T) -> $R", "call @h($$$A) : ($$$T) -> $R" },
  { 1, "but its function gives (i32)", program(ADD), "return $A : $T", "return" },
  { 1, "but its successor takes ()", branching "cf.cond_br %c, ^a(%x : i32), ^b", BRANCH, "cf.br $Y($$$A : $$$T)" },
  { 1, "gives its regions no arguments", looping "%r = scf.for %n = %i to %i step %i", LOOP, "scf.execute_region -> $T { $$$BODY }" },
  { 2, "$B, which the pattern does not bind", "", TWICE, "$B" },
  { 2, "%z, which the pattern does not bind", "", TWICE, "%z" },
  { 2, "uses $T as a value", "", TWICE, "$T" },
  { 2, "$A is used as", "", "arith.negf $A : $A", "" },
  { 2, "expected one value", "", "arith.addi $$$A : $T", "" },
  { 2, "$$$T cannot stand here", "", "arith.negf $A : $$$T", "" },
  { 2, "is an operation, not a value", "", "$A", "" },
  { 2, "a later one uses", "", "arith.constant 1; arith.constant 2", "" },
  { 2, "a region is { $$$ }", "", "scf.if $C { scf.yield }", "" },
} do
  t.case("refused: " .. row[2], function()
    local message, status = refused(table.unpack(row, 3))
    t.contains(message, row[2])
    t.equal(status, row[1])
  end)
end

t.case("captures are values, lists and text", function()
  local op, captures =
    mlir.parse(program(CALL)):find "call $F($A, $$$B) {note = $N} : ($$$) -> $$$R"()
  t.equal(captures.A, op.operands[1])
  t.equal(captures.B[1], op.operands[2])
  t.equal(("%s %s %s"):format(captures.F, captures.N, captures.R[1]), "@g 1 i32")
  t.equal(op:match "call @g(%x, $_) : ($$$) -> i32"["%x"], op.operands[1])
  t.equal(op:match "call @g(%y, $_) : ($$$) -> i32", nil)
end)

t.case("a snippet checks what it is given", function()
  local x = mlir.block({ "i32" }).arguments[1]
  for message, values in pairs {
    ["$A must be a Value"] = { A = "%x", T = "i32" },
    ["$T must be the text"] = { A = x, T = x },
    ["does not fit its place"] = { A = x, T = "i32 return" },
    ["no value is given for $T"] = { A = x },
  } do
    t.fails(function()
      mlir.stmt(TWICE, values)
    end, message)
  end
end)

t.case("rules with Lua in them, and snippets with regions", function()
  local script = [[
    local mlir = ir.language "mlir"
    return ir.pass { rules = { { "arith.addi $A, $A : $T", function(captures)
      return mlir.stmt("%c = arith.constant $V  scf.execute_region -> $T { scf.yield $A : $T }",
        { A = captures.A, T = captures.T, V = 1.5 })
    end, where = function(captures) return captures.T == "i32" end } } }
  ]]
  t.equal(
    t.transform("mlir", program(ADD), "-e", script),
    program(
      "%0 = arith.constant 1.5",
      "%r = scf.execute_region -> (i32) {",
      "  scf.yield %x : i32",
      "}"
    )
  )
end)

local CALLER =
  "func.func private @g()\nfunc.func @f() {\n  func.call @g() : () -> ()\n  return\n}\n"

-- stylua: ignore
for _, row in ipairs {
  { CALLER, "func.func private @g()", "func.func private @h()", "calls @g, which is no function here" },
  { CALLER, "func.func private @g()", "", "calls @g, which is no function here" },
  { CALLER, "func.func private @g()", "func.func private @g(i32)", "but @g takes (i32)" },
  { CALLER, "func.func private @g()", "func.func @g()", "cannot be public" },
  { program(ADD), "arith.addi $A, $B : $T", "arith.addi $A, $B overflow<nsw, foo> : $T", "the flag 'foo'" },
} do
  t.case(("'%s' is not written"):format(row[3]), function()
    local command = ("irhost --rule %s %s a.mlir"):format(t.quote(row[2]), t.quote(row[3]))
    t.contains(t.shell(command, { ["a.mlir"] = row[1] }).err, row[4])
  end)
end

t.case("a semicolon may part the operations of a region", function()
  local region = "scf.execute_region -> $T { %t = arith.muli $A, $A : $T; scf.yield %t : $T }"
  t.contains(
    t.transform("mlir", program(ADD), "--rule", "arith.addi $A, $A : $T", region),
    "scf.yield %t"
  )
end)
