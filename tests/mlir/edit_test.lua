local t = require "harness"

local mlir = require("irhost").language "mlir"

local INPUT = [[
func.func @f(%x: i64, %c: i1) -> i64 {
  %a = arith.addi %x,  %x : i64
  // the square
  %b = arith.muli %a,  %a : i64  // wraps
  return %b : i64
}
]]

local PRELUDE =
  'local mlir = ir.language "mlir"; local function first(root, name) return root:find(name)() end'

local function changed(...)
  local text, parts = INPUT, { ... }
  for index = 1, #parts, 2 do
    local from, to = text:find(parts[index], 1, true)
    text = text:sub(1, from - 1) .. parts[index + 1] .. text:sub(to + 1)
  end
  return text
end

t.edits("mlir", {
  {
    "setting an operand changes only its name",
    INPUT,
    'first(root, "arith.muli").operands[2] = first(root, "arith.addi").operands[1]',
    changed("%a,  %a", "%a,  %x"),
  },
  {
    "a replacement takes over uses, name and comments",
    INPUT,
    'local op = first(root, "arith.muli"); op:replace(mlir.op("arith.xori", { operands = op.operands, types = { "i64" } }))',
    changed("muli %a,  %a : i64  //", "xori %a, %a : i64 //"),
  },
  {
    "a value can replace an operation",
    INPUT,
    'local op = first(root, "arith.addi"); op:replace(op.operands[1])',
    changed("  %a = arith.addi %x,  %x : i64\n", "", "%a,  %a", "%x,  %x"),
  },
  {
    "a clone gets a name of its own",
    INPUT,
    'local op = first(root, "arith.addi"); op:insert_before(op:clone())',
    changed("  %a =", "  %0 = arith.addi %x, %x : i64\n  %a ="),
  },
  {
    "an operation can be wrapped in a region",
    INPUT,
    [[local op = first(root, "arith.addi")
      op:replace(mlir.op("scf.execute_region", { types = { "i64" }, regions = { { op, mlir.op("scf.yield", { operands = op.results }) } } }))]],
    changed(
      "arith.addi %x,  %x : i64",
      "scf.execute_region -> (i64) {\n    %a = arith.addi %x,  %x : i64\n    scf.yield %a : i64\n  }"
    ),
  },
  {
    "a Lua string stays a string",
    INPUT,
    [[first(root, "arith.addi").attributes["my key"] = 'a"}\n']],
    changed("%x,  %x :", '%x, %x {"my key" = "a\\22}\\0A"} :'),
  },
  {
    "renaming a value renames its uses",
    INPUT,
    'first(root, "Block").arguments[1].name = "n"',
    changed("%x: i64", "%n: i64", "%x,  %x", "%n,  %n"),
  },
}, PRELUDE)

t.case("uses follow edits", function()
  local root = mlir.parse(INPUT)
  local add, multiply = root:find "arith.addi"(), root:find "arith.muli"()
  local x, a = add.operands[1], add.result
  t.equal(x.definition, nil)
  t.equal(#a.uses, 2)
  t.equal(a.uses[2].index, 2)
  t.equal(a.users[1], multiply)
  local spare = mlir.op("my.use", { operands = { a } })
  t.equal(#a.uses, 2)
  multiply:insert_after(spare)
  t.equal(#a.uses, 3)
  t.fails(function()
    add:remove()
  end, "edit_test.lua", "this arith.addi cannot be removed: arith.muli on line 4 still uses it")
  a:replace_all_uses(x)
  add:remove()
  t.equal(#x.uses, 3)
  local copy = root.body[1]:clone()
  t.equal(#x.uses, 3)
  t.equal(#copy.regions[1].blocks[1].arguments[1].uses, 3)
  assert(copy:equals(root.body[1]))
end)

t.case("attributes as Lua values", function()
  local op = mlir.parse(
    '"a.b"() {n = -3 : i8, f = 0x7FF0000000000000 : f64, s = "\\41", u, l = [1.5, @g], a = array<i32: 1, 2>} : () -> ()'
  ).body[1]
  t.equal(op.attributes.n:text(), "-3 : i8")
  t.equal(op.attributes.n.value, -3)
  t.equal(op:attribute "f", math.huge)
  t.equal(op:attribute "s", "A")
  t.equal(op:attribute "u", true)
  t.equal(table.concat(op:attribute "l", " ") .. table.concat(op:attribute "a"), "1.5 g12")
  op.attributes.n, op.attributes.u = 1e20, nil
  t.equal(op.attributes.n:text(), "1.0e+20 : f64")
  t.equal(op.attributes.u, nil)
  t.fails(function()
    op.attributes.n = mlir.attr "1} evil {"
  end, "is not an attribute")
  t.fails(function()
    op.attributes.other = op
  end, "cannot be an attribute")
end)

for code, message in pairs {
  ['first(root, "arith.addi"):move_after(first(root, "arith.muli"))'] = "in.mlir:4:19: error: %a, an operand of arith.muli, is not defined on every path",
  ['first(root, "arith.addi").operands[1] = first(root, "Block").arguments[2]'] = "this operand of arith.addi must be i1, not i64",
  ['first(root, "arith.addi"):replace(mlir.op "my.nothing")'] = "has 1 result, but its replacement has 0",
  ['first(root, "arith.addi").operands[1] = mlir.op("my.loose", { types = { "i64" } })'] = "never attached",
  ['mlir.op("my.op", { type = "i64" })'] = "-e:1: an operation has no 'type'; did you mean 'types'?",
  ['mlir.rewrite(root, { ["arith.addi"] = function() return true end })'] = "the rules never settle",
  ['first(root, "func.func"):signature({ "i64", "i1" }, { "f64" }); mlir.verify(root)'] = "func.return returns (i64), but its function gives (f64)",
} do
  t.case("refused: " .. message, function()
    local result = t.shell(
      "irhost in.mlir -e " .. t.quote(("%s return function(root) %s end"):format(PRELUDE, code)),
      { ["in.mlir"] = INPUT }
    )
    t.equal(result.out, "")
    t.contains(result.err, message)
  end)
end

t.case("patterns follow definitions, in either order", function()
  local multiply = mlir.parse(INPUT):find "arith.muli"()
  local captures =
    mlir.match(multiply, { "arith.muli", "$A", { "arith.addi", "$X", "$X", as = "$SUM" } })
  t.equal(captures.SUM.result, captures.A)
  t.equal(captures.X.name, "%x")
  t.equal(mlir.match(multiply, { "arith.muli", "$A", { "arith.addi", "$A", "$_" } }), nil)
end)

t.case("the example", function()
  t.equal(
    t.output 'irhost --script "$ROOT/examples/strength.lua" "$ROOT/examples/strength.mlir"',
    "func.func @bits(%bytes: i32) -> i32 {\n  %0 = arith.constant 3 : i32\n  %1 = arith.shli %bytes, %0 : i32\n  return %1 : i32  // may wrap\n}\n"
  )
end)

t.case("an untouched operation with an unnamed result keeps its text", function()
  local input = "%a = arith.constant 1 : i32\nmemref.alloca()  : memref<i64>"
  local code = 'return function(root) root:find "arith.constant"():remove() end'
  t.equal(t.transform("mlir", input, "-e", code), "memref.alloca()  : memref<i64>")
end)

t.case("a block's dominators are those that every path to it meets", function()
  local function reached(block, avoided, seen)
    if block ~= avoided and not seen[block] then
      seen[block] = true
      for _, successor in ipairs(block.terminator.successors) do
        reached(successor, avoided, seen)
      end
    end
    return seen
  end
  math.randomseed(1)
  for _ = 1, 200 do
    local count, lines = math.random(2, 14), {}
    for index = 1, count do
      local ways = { math.random(2, count), math.random(2, math.min(index + 1, count)) }
      lines[index] = ('^b%d: "a.br"()[^b%d, ^b%d] : () -> ()'):format(index, table.unpack(ways))
    end
    local region =
      mlir.parse('"a.f"() ({' .. table.concat(lines) .. "}) : () -> ()"):find "Region"()
    local order, depths = region:reachable()
    for index, block in ipairs(order) do
      local seen, is_under = reached(order[1], block, {}), true
      for other = 1, #order do
        is_under = is_under and (other <= index or depths[other] > depths[index])
        t.equal(not seen[order[other]], other >= index and is_under)
      end
    end
  end
end)

local COMMENTED = [[
// header

func.func @f(%c: i1) { // opener
  // lead
  "a.b"() // inside
    : () -> () // trail
  scf.if %c {
    // inner
    "a.c"() : () -> ()
  }
  return
}
]]
local BARE = COMMENTED:gsub("\n *//[^\n]*", ""):gsub("^// header\n", ""):gsub(" //[^\n]*", "")
local STRIP = 'for _, comment in ipairs(%s:comments "all") do comment:remove() end'

t.edits("mlir", {
  { "every comment can be removed through the root", COMMENTED, STRIP:format "root", BARE },
  {
    "a comment that a clone loses stays in the original",
    COMMENTED,
    'local op = root:find "scf.if"(); local copy = op:clone(); op:insert_after(copy); '
      .. STRIP:format "copy",
    (COMMENTED:gsub("  return", '  scf.if %%c {\n    "a.c"() : () -> ()\n  }\n%0')),
  },
})

t.case("operations are not swapped by assignment, which would swap their uses too", function()
  local list = mlir.parse(INPUT):find "arith.addi"().parent.operations
  t.fails(function()
    list[1], list[2] = list[2], list[1]
  end, "use :move_before()")
end)
