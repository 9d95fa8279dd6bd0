local sample = require "firrtl.lib.sample"
local t = require "harness"

local function old(body)
  return "circuit Top :\n  module Top :\n" .. body:gsub("[^\n]+", "    %0") .. "\n"
end

t.rules("fir", {
  {
    "a statement that leaves its block keeps its comment",
    sample "when c :\n  connect o, a ; @[note]",
    "when $C :\n  $$$B",
    "$$$B",
    sample "connect o, a ; @[note]",
  },
  {
    "an expression",
    sample "connect o, not(not(a)) @[A 1:1]",
    "not(not($X))",
    "$X",
    sample "connect o, a @[A 1:1]",
  },
  {
    "integers are holes too",
    sample "connect o, bits(a, 3, 3)\nconnect o, bits(a, 3, 2)",
    "bits($X, $N, $N)",
    "head(shl($X, $N), 1)",
    sample "connect o, head(shl(a, 3), 1)\nconnect o, bits(a, 3, 2)",
  },
  {
    "a literal",
    sample "connect o, UInt<8>(0h10)",
    "UInt<$W>(16)",
    "UInt<$W>(1)",
    sample "connect o, UInt<8>(1)",
  },
  { "a type", sample "wire w : SInt<3>[2]", "SInt<$W>", "UInt<$W>", sample "wire w : UInt<3>[2]" },
  {
    "a statement takes the info",
    sample "wire w : UInt @[A 1:1] ; why",
    "wire $N : $T",
    "reg $N : $T, clock",
    sample "reg w : UInt, clock @[A 1:1] ; why",
  },
  {
    "a pattern matches in any version",
    old "o <= a @[A 1:1]",
    "connect $A, $B",
    "invalidate $A\nconnect $A, xor($B, UInt(0hf))",
    old 'o is invalid @[A 1:1]\no <= xor(a, UInt("hf")) @[A 1:1]',
  },
  {
    "an old snippet in a new file",
    sample "reg r : SInt, clock",
    "reg $R : $T, $C",
    'reg $R : $T, $C with : (reset => (c, SInt("h-1")))',
    sample "regreset r : SInt, clock, c, SInt(-0h1)",
  },
  {
    "an emptied body",
    sample 'when c :\n  printf(clock, c, "%d", a)\nelse :\n  printf(clock, c, "")\nskip',
    'printf($C, $E, "$F", $$$A)',
    "",
    sample "when c :\n  skip\nskip",
  },
  {
    "a body",
    sample "when c :\n  ; first\n  connect o, a\n  when a :\n    skip",
    "when c :\n  $$$B",
    "$$$B",
    sample "; first\nconnect o, a\nwhen a :\n  skip",
  },
  {
    "wrapping",
    sample "connect o, a @[A 1:1]\nskip",
    "connect o, $X",
    "when c :\n    connect o, $X",
    sample "when c : @[A 1:1]\n  connect o, a @[A 1:1]\nskip",
  },
  {
    "one line stays one",
    sample "when c : connect o, a",
    "connect $A, $B",
    "invalidate $A",
    sample "when c : invalidate o",
  },
  {
    "one line becomes two",
    sample "when c : connect o, a else : skip",
    "connect $A, $B",
    "invalidate $A\nconnect $A, $B",
    sample "when c :\n  invalidate o\n  connect o, a\nelse :\n  skip",
  },
  {
    "a module",
    old "input a : UInt\nskip",
    "module $M :\n  $$$P\n  $$$B",
    "module $M :\n  $$$P\n  wire w : UInt\n  $$$B",
    old "input a : UInt\nwire w : UInt\nskip",
  },
})

local EDITS = {
  {
    "the main name, under a comment",
    "; circuit A\ncircuit A :\n  module A :\n; end\n",
    'one "Module":binding():rename "B"',
    "; circuit A\ncircuit B :\n  module B :\n; end\n",
  },
  {
    "an empty else is filled",
    sample "when c :\n  skip\nelse :\nskip",
    'one "Conditionally".alt.stmts:append(fir.stmt "invalidate o")',
    sample "when c :\n  skip\nelse :\n  invalidate o\nskip",
  },
  {
    "a first port",
    old "skip",
    'root.modules[1].ports:append(fir.port "input a : UInt")',
    old "input a : UInt\nskip",
  },
  {
    "a first statement",
    old "input a : UInt ; why" .. "\n  module B :\n",
    'root.modules[1].body.stmts:append(fir.stmt "skip")',
    old "input a : UInt ; why\nskip" .. "\n  module B :\n",
  },
  {
    "after a comment",
    sample "when c :\n  skip ; why\nskip",
    'one "Conditionally".conseq.stmts:append(fir.stmt "invalidate o")',
    sample "when c :\n  skip ; why\n  invalidate o\nskip",
  },
  {
    "an else after a comment",
    sample "when c :\n  skip ; why\nskip",
    'one "Conditionally".alt.stmts:append(fir.stmt "invalidate o")',
    sample "when c :\n  skip ; why\nelse :\n  invalidate o\nskip",
  },
  {
    "after a when",
    sample "when c :\n  when c :\n    skip",
    'one "Conditionally":insert_after(fir.stmt "invalidate o")',
    sample "when c :\n  when c :\n    skip\ninvalidate o",
  },
  {
    "a Block in a Block",
    sample "connect o, a @[A 1:1]",
    'local s = one "Connect"; s:replace(fir.Block { stmts = { fir.stmt "invalidate o", s } })',
    sample "invalidate o @[A 1:1]\nconnect o, a @[A 1:1]",
  },
  {
    "a statement for a body",
    sample "connect o, a",
    'local s = one "Connect"; s:replace(fir.Conditionally { pred = fir.expr "c", conseq = s })',
    sample "when c :\n  connect o, a",
  },
  {
    "branches change places",
    sample "when c :\n  connect o, a\nelse when a :\n  skip",
    'local w = one "Conditionally"; w.conseq, w.alt = w.alt:clone(), w.conseq:clone()',
    sample "when c :\n  when a :\n    skip\nelse :\n  connect o, a",
  },
  {
    "an else goes",
    sample "when c :\n  skip\nelse :\n  connect o, a\nskip",
    'one "Conditionally".alt = nil',
    sample "when c :\n  skip\nskip",
  },
  {
    "a reset comes",
    old "reg r : UInt, clock @[A 1:1]",
    'local r = one "DefRegister"; r.reset, r.init = fir.expr "c", fir.expr "UInt(0)"',
    old "reg r : UInt, clock with : (reset => (c, UInt(0))) @[A 1:1]",
  },
  {
    "a reset on its own line",
    old "reg r : UInt, clock with :\n  reset => (c, r) @[A 1:1]",
    'one "DefRegister".init = fir.expr "a"',
    old "reg r : UInt, clock with :\n  reset => (c, a) @[A 1:1]",
  },
  {
    "a width comes",
    sample "wire w: UInt[2]",
    'one "UnknownWidth":replace(fir.IntWidth { width = 3 })',
    sample "wire w: UInt<3>[2]",
  },
  {
    "one field",
    sample "connect  o,UInt<8>( 0h0F )",
    'one "UIntLiteral".width = nil',
    sample "connect  o,UInt( 0h0F )",
  },
  {
    "an info",
    sample "when c : ; why\n  skip @[A 1:1]",
    'one "Conditionally".info = "B"; one "EmptyStmt".info = nil',
    sample "when c : @[B] ; why\n  skip",
  },
  {
    "a name in backticks",
    sample "wire w : UInt\ninvalidate w",
    'one "DefWire":binding():rename "0"',
    sample "wire `0` : UInt\ninvalidate `0`",
  },
  {
    "a memory",
    old "mem m :\n  reader => a b\n  depth => 2\n  read-latency => 0\n  write-latency => 1\n  data-type => UInt",
    'one "DefMemory".depth = 4',
    old "mem m :\n  data-type => UInt\n  depth => 4\n  read-latency => 0\n  write-latency => 1\n  reader => a\n  reader => b",
  },
  {
    "a module",
    old "skip",
    'root.modules:append(fir.module "extmodule E :\\n    input a : UInt")',
    old "skip" .. "  extmodule E :\n    input a : UInt\n",
  },
  {
    "a new version",
    old 'o <= UInt("b1") ; why\no is invalid',
    'root.version = "3.0.0"',
    "FIRRTL version 3.0.0\n" .. old "connect o, UInt(0b1) ; why\ninvalidate o",
  },
  {
    "line ends and tabs",
    "circuit A :\r\n\tmodule A :\r\n\t\tskip",
    'one "EmptyStmt":insert_after(fir.stmt "when a :\\n  skip")',
    "circuit A :\r\n\tmodule A :\r\n\t\tskip\r\n\t\twhen a :\r\n\t\t\tskip",
  },
  {
    "a comment",
    sample "when c : skip",
    'one "EmptyStmt":add_comment " why"',
    sample "when c :\n  ; why\n  skip",
  },
}

for _, row in ipairs(EDITS) do
  row[3] = "local function one(type) return (root:find(type)()) end " .. row[3]
end
t.edits("fir", EDITS, 'local fir = ir.language "firrtl"')

t.case("what a version lacks is not written", function()
  local result = t.shell(
    "irhost --rule 'not($A)' 'validif(c, $A)' in.fir",
    { ["in.fir"] = sample "connect o, not(a)" }
  )
  t.equal(result.out, "")
  t.contains(result.err, "'validif' was removed")
end)

t.case("an operation's constants are integers", function()
  local fir = require("irhost").language "firrtl"
  local pad = fir.expr "pad(UInt<1>(1), 2)"
  for _, wrong in ipairs { "wide", 2.5, true } do
    t.fails(function()
      pad.consts[1] = wrong
    end, "DoPrim.consts takes an integer")
    t.fails(function()
      fir.DoPrim { op = "pad", args = { fir.expr "a" }, consts = { wrong } }
    end, "DoPrim.consts takes an integer")
  end
  pad.consts = { 8 / 2 }
  t.equal(pad:text(), "pad(UInt<1>(1), 4)")
  pad.consts = { "0h10" }
  t.equal(fir.width_of(pad), 16)
end)
