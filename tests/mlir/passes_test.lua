local t = require "harness"

for _, name in ipairs { "cse", "dce", "canonicalize", "licm", "verify" } do
  t.bundled("mlir." .. name, "mlir")
end

local mlir = require("irhost").language "mlir"

mlir.declare("log.line", { effects = { write = "log" } })
mlir.declare("log.length", { effects = { read = "log" } })

local SHORT = {
  ["load (%S+)"] = "memref.load %1[] : memref<i64>",
  ["store (%S+) (%S+)"] = "memref.store %1, %2[] : memref<i64>",
  ["use (%S+)"] = '"log.line"(%1) : (i64) -> ()',
  new = "memref.alloca() : memref<i64>",
  loop = "scf.for %%i = %%n to %%n step %%n",
  opaque = '"my.opaque"() : () -> ()',
}

--- How many operations of a name a function's body has after a pass.
local function left(pass, name, body)
  for short, long in pairs(SHORT) do
    body = body:gsub("%f[%w]" .. short, long)
  end
  local root = mlir.parse(
    ("func.func @f(%%p: memref<i64>, %%q: memref<i64>, %%x: i64, %%c: i1, %%n: index) {\n%s\nreturn\n}"):format(
      body:gsub(" ;", " \n")
    )
  )
  require("mlir." .. pass).run(root)
  assert(mlir.verify(root))
  local count = 0
  for _ in root:find(name) do
    count = count + 1
  end
  return count, root
end

-- stylua: ignore
for _, row in ipairs {
  { "reads are shared", "cse", "memref.load", 1, "%a = load %p ; use %a ; %b = load %p ; use %b" },
  { "arguments may alias", "cse", "memref.load", 2, "%a = load %p ; store %x %q ; %b = load %p ; use %a ; use %b" },
  { "a store is forwarded", "cse", "memref.load", 0, "store %x %p ; %a = load %p ; use %a" },
  { "not past what is unknown", "cse", "memref.load", 1, "store %x %p ; opaque ; %a = load %p ; use %a" },
  { "which cannot reach private memory", "cse", "memref.load", 0, "%m = new ; store %x %m ; opaque ; %a = load %m ; use %a" },
  { "unless that escaped", "cse", "memref.load", 1, '%m = new ; "my.keep"(%m) : (memref<i64>) -> () ; store %x %m ; opaque ; %a = load %m ; use %a' },
  { "a loop's later write counts", "cse", "memref.load", 1, "store %x %p ; loop { %a = load %p ; %b = arith.addi %a, %a : i64 ; store %b %p }" },
  { "so does a branch's", "cse", "memref.load", 1, "store %x %p ; scf.if %c { store %x %q } ; %a = load %p ; use %a" },
  { "and one on another path", "cse", "memref.load", 1, "store %x %p ; cf.cond_br %c, ^b, ^a ; ^a: store %x %q ; cf.br ^b ; ^b: %a = load %p ; use %a" },
  { "a named resource", "cse", "log.length", 2, '%a = "log.length"() : () -> i64 ; %b = "log.length"() : () -> i64 ; use %b ; %d = "log.length"() : () -> i64 ; use %d' },
  { "siblings share nothing", "cse", "arith.addi", 2, "scf.if %c { %a = arith.addi %x, %x : i64 ; use %a } else { %a = arith.addi %x, %x : i64 ; use %a }" },
  { "an overwritten store goes", "dce", "memref.store", 1, "%m = new ; store %x %m ; store %x %m ; %a = load %m ; use %a" },
  { "one that is read stays", "dce", "memref.store", 2, "%m = new ; store %x %m ; scf.if %c { %b = load %m ; use %b } ; store %x %m ; %a = load %m ; use %a" },
  { "an argument's stores stay", "dce", "memref.store", 1, "store %x %p" },
  { "unreachable blocks go", "dce", "cf.br", 1, "cf.br ^b ; ^a: cf.br ^a ; ^b:" },
  { "a known branch is taken", "canonicalize", "log.line", 1, "%t = arith.constant false ; scf.if %t { use %x ; use %x } else { use %x }" },
  { "a division by zero is not folded", "canonicalize", "arith.divsi", 1, "%z = arith.constant 0 : i64 ; %a = arith.divsi %z, %z : i64 ; use %a" },
  { "constants in a chain are gathered", "canonicalize", "arith.addi", 1, "%k = arith.constant 3 : i64 ; %a = arith.addi %x, %k : i64 ; %b = arith.addi %k, %a : i64 ; use %b" },
  { "but not those too wide to fold", "canonicalize", "arith.addi", 2, '%k = arith.constant 3 : i128 ; %a = arith.addi %k, %k : i128 ; %b = arith.addi %a, %k : i128 ; "my.use"(%b) : (i128) -> ()' },
  { "only a comparison has a predicate", "canonicalize", "arith.addi", 0, '%k = arith.constant 3 : i64 ; %a = arith.addi %k, %k {predicate = "eq"} : i64 ; use %a' },
  { "a value compared with itself", "canonicalize", "cf.assert", 1, '%a = arith.cmpi ule, %x, %x : i64 ; cf.assert %a, "" ; %b = arith.cmpi ne, %x, %x : i64 ; cf.assert %b, ""' },
} do
  t.case(row[1], function()
    t.equal(left(row[2], row[3], row[5]), row[4])
  end)
end

t.case("a constant is signed, however it and its type are written", function()
  local root = mlir.parse [[
!byte = i8
!real = f64
%a = arith.constant 255 : i8
%b = arith.constant 255 : !byte
%c = arith.constant 0xFF : i8
%d = arith.constant 18446744073709551615 : i64
%e = arith.constant -1.0 : !real
]]
  for op in root:find "arith.constant" do
    t.equal(op.result.constant, -1)
  end
end)

t.case("work leaves a loop of blocks, but not past its guard", function()
  local _, root = left(
    "licm",
    "cf.br",
    'cf.br ^a ; ^a: %a = arith.muli %x, %x : i64 ; cf.assert %c, "" ; %b = arith.divsi %x, %a : i64 ; use %b ; cf.cond_br %c, ^a, ^b ; ^b:'
  )
  local blocks = root.body[1].regions[1].blocks
  t.equal(root:find "arith.muli"().parent, blocks[1])
  t.equal(root:find "arith.divsi"().parent, blocks[2])
end)

t.case("a chain of branches, each known by the one before, is resolved", function()
  local lines = { "func.func @f() -> i1 {", "%c0 = arith.constant true" }
  local link = [[
cf.cond_br %cA, ^flipB, ^joinB(%c0 : i1)
^flipB:
%notB = arith.xori %cA, %c0 : i1
cf.br ^joinB(%notB : i1)
^joinB(%cB: i1):]]
  for i = 1, 11 do
    lines[#lines + 1] = link:gsub("[AB]", { A = i - 1, B = i })
  end
  local text = table.concat(lines, "\n") .. "\nreturn %c11 : i1\n}\n"
  local out = t.transform("mlir", text, "--pass", "mlir.canonicalize", "--pass", "mlir.verify")
  t.contains(out, "arith.constant false")
  t.equal(out:find "cf%." or out:find "true", nil)
end)

t.case("a chain of variables that ends unread goes", function()
  local body = "%a = new ; store %x %a ; %y = load %a ; %b = new ; store %y %b ; %z = load %b"
  t.equal(left("dce", "memref.store", body), 0)
end)
