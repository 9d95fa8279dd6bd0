local ir = require "irhost"
local sample = require "firrtl.lib.sample"
local t = require "harness"
local fir = ir.language "firrtl"

local function first(text, type)
  return (fir.parse(text):find(type)())
end

for _, name in ipairs { "modern", "legacy" } do
  t.case("every " .. name .. " form is printed by its template as it is written", function()
    local text = t.read(("%s/tests/firrtl/%s.fir"):format(t.root, name))
    t.equal(t.transform("fir", text, "--format", "pretty"), text)
  end)
end

t.case("pretty keeps annotations that are empty", function()
  local text = "circuit A :%[]\n  module A :\n    skip\n"
  t.equal(t.transform("fir", text, "--format", "pretty"), text)
end)

t.case("keywords are names", function()
  local types = {}
  local text = [[
circuit circuit :
  module circuit :
    input input : { flip flip : UInt, else : UInt }
    input.flip <= input.else
    wire is : UInt
    when is :
      when is invalid
    else <= mux
    reg[0] <- UInt
    skip <= skip
]]
  for statement in first(text, "Block"):find "Statement" do
    types[#types + 1] = statement.type ~= "Block" and statement.type or nil
  end
  t.equal(
    table.concat(types, " "),
    "Connect DefWire Conditionally IsInvalid Connect PartialConnect Connect"
  )
end)

t.case("literals are of any width and radix", function()
  t.equal(fir.expr('UInt("h1f")').value, 31)
  t.equal(fir.expr("SInt<4>(-0b101)").value, -5)
  t.equal(fir.expr("UInt(0h10000000000000001)").value, "18446744073709551617")
  t.equal(fir.UIntLiteral({ value = "0hffffffffffffffff" }):text(), "UInt(18446744073709551615)")
  assert(fir.expr("UInt<8>(0o17)"):equals(fir.expr "UInt<8>(15)"))
end)

t.case("an info is opaque, and is not compared", function()
  local node = first(sample 'printf(clock, c, "@[no]") @[a\\]b; "c 1:2]', "Print")
  t.equal(node.info, 'a\\]b; "c 1:2')
  assert(node:equals(fir.stmt 'printf(clock, c, "@[no]")'))
end)

t.case("a pass's text stays text", function()
  local print = fir.stmt 'printf(clock, c, "")'
  print.string, print.info = 'a"\n\\', "x]\nskip"
  t.equal(print:text(), [[printf(clock, c, "a\"\n\\") @[x\]\nskip]] .. "]")
  t.fails(function()
    fir.Reference { name = "a, b" }
  end, "'a, b' is not a name")
  t.fails(function()
    fir.DoPrim { op = "addd" }
  end, "did you mean 'add'")
  t.fails(function()
    fir.UIntLiteral { value = -1 }
  end, "not negative")
end)

t.case("files as people save them give the same tree", function()
  local text = sample "when c : ; why\n  connect o, a @[A 1:1]\nelse :\n  skip"
  for _, variant in ipairs {
    "\239\187\191" .. text,
    (text:gsub("\n", "\r\n")),
    (text:gsub("  ", "\t")),
    text:sub(1, -2),
  } do
    assert(fir.parse(variant):equals(fir.parse(text)))
  end
end)

t.case("a chain of `else when` may be of any length", function()
  local text = sample("when c :\n  skip\n" .. ("else when c :\n  connect o, a\n"):rep(20000))
  t.equal(t.transform("fir", text, "--rule", "a", "c"), (text:gsub("o, a", "o, c")))
end)

for _, row in ipairs {
  { sample "node n = add(a, a", "8:22: expected ')' to close '(' on line 8, found the end of the" },
  { sample "wire\u{A0}w : UInt", "unexpected character U+00A0" },
  { sample "node n = add(a a)", "expected ','" },
  { sample "node n = plus(a, a)", "expected an operation before '(', found 'plus'" },
  { sample "conect o, a", "8:5: expected a statement, found 'conect'" },
  { sample "connect o, a a", "expected the end of the line" },
  { sample "connect not(o), a", "expected a reference" },
  { sample "o <= a", "'<=' was removed in FIRRTL 3.0, and this file is 4.0" },
  { sample 'node n = UInt("h1")', "an integer in quotes was removed" },
  { sample "node n = UInt(0hg)", "expected an integer, found '0hg'" },
  { sample "wire w : UInt<-1>", "expected" },
  { sample "skip @[open", "this '@[' is not closed" },
  { sample "mem m :\n  depth => 4", "this memory has no 'data-type'" },
  { sample "when c :" .. "\tskip\n", "tabs and spaces are mixed" },
  { sample("node n = " .. ("not("):rep(6000)), "nested too deeply" },
  { "FIRRTL version 4\ncircuit A :\n", "expected a version such as 4.0.0" },
  { "circuit A :\nmodule A :\n", "indented under the circuit" },
  { "", "expected 'circuit'" },
} do
  t.case("refused: " .. row[2], function()
    t.fails(function()
      fir.parse(row[1])
    end, row[2])
  end)
end

t.case("a hole is in upper case", function()
  t.fails(function()
    fir.stmt "$body"
  end, "a $NAME in upper case")
end)

t.case("a file that is cut short or lacks a byte is read or refused, and then has types", function()
  local text, read = t.read(t.root .. "/tests/firrtl/modern.fir"), 0
  for at = 1, #text, 3 do
    for _, damaged in ipairs { text:sub(1, at), text:sub(1, at - 1) .. text:sub(at + 1) } do
      local parsed, result = pcall(fir.parse, damaged)
      assert(parsed or result:find "%(text%):%d+:%d+: ", result)
      for node in parsed and result:find "Node" or function() end do
        assert(fir.type_of(node):is "Type")
        read = read + 1
      end
    end
  end
  assert(read > 0)
end)

t.case("the pretty format leaves comments at the top and at the end", function()
  local text = "; top\n" .. sample "skip" .. "  ; end\n"
  t.equal(t.transform("fir", text, "--format", "pretty"), text)
end)
