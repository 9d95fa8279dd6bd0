local ir = require "irhost"
local t = require "harness"
local fir = ir.language "firrtl"

local DESIGN = [[
FIRRTL version %s
circuit Top :
  type Pair = { x : UInt<2>, y : const SInt<5> }
  module Leaf :
    input in : Pair
    output out : { flip ready : UInt<1>, p : Probe<Pair> }
  module Top :
    input u : UInt<8>
    input s : SInt<3>
    input open : UInt
    input clock : Clock
    input v : { x : UInt<4>, y : SInt<1> }[3]
    output o : UInt<8>
    inst leaf of Leaf
    mem m :
      data-type => Pair
      depth => 9
      read-latency => 0
      write-latency => 1
      reader => r
      writer => w
    cmem cm : SInt<7> [4]
    write mport port = cm[u], clock
    node n = mul(u, u)
    node loop = not(loop)
    node subject = %s
]]

local function subject(expression, version)
  local body = fir.parse(DESIGN:format(version or "4.0.0", expression)).modules[2].body.stmts
  return body[#body].value
end

for expression, expected in
  ([[
add(u, n) = UInt<17>
sub(s, s) = SInt<4>
div(s, s) = SInt<4>
div(u, open) = UInt<8>
rem(n, u) = UInt<8>
add(u, open) = UInt
eq(u, open) = UInt<1>
pad(s, 2) = SInt<3>
shl(u, 3) = UInt<11>
shr(u, 9) = UInt<0>
shr(s, 9) = SInt<1>
dshl(s, u) = SInt<258>
dshr(u, open) = UInt<8>
cvt(u) = SInt<9>
neg(u) = SInt<9>
xor(s, SInt(-9)) = UInt<5>
cat(u, n, u) = UInt<32>
bits(open, 5, 2) = UInt<4>
bits(u, 8, 0) = ?
tail(open, 1) = UInt
head(s, 2) = UInt<2>
asUInt(clock) = UInt<1>
asClock(u) = Clock
UInt(0) = UInt<1>
SInt(-8) = SInt<4>
UInt(0h100000000000000000) = UInt<69>
mux(u, u, n) = UInt<16>
mux(u, u, open) = UInt
mux(u, v[u], leaf.in) = { x : UInt<4>, y : SInt<5> }
leaf = { flip in : Pair, out : { flip ready : UInt<1>, p : Probe<Pair> } }
leaf.out.p.y = Probe<SInt<5>>
read(leaf.out.p).x = UInt<2>
probe(leaf.out.ready) = Probe<UInt<1>>
m.r.addr = UInt<4>
m.r.data.y = SInt<5>
m.w.mask = { x : UInt<1>, y : UInt<1> }
port = SInt<7>
intrinsic(x : UInt<3>) = UInt<3>
integer_add(Integer(1), Integer(2)) = Integer
loop = UInt
missing = ?]]):gmatch "([^\n]+) = ([^\n]+)"
do
  t.case("the type of " .. expression, function()
    t.equal(fir.type_of(subject(expression)):text(), expected)
  end)
end

t.case("before version 4, shr leaves a bit", function()
  t.equal(fir.width_of(subject("shr(u, 9)", "3.3.0")), 1)
end)

t.case("a draft has a type, from the nodes that it borrows", function()
  t.equal(fir.DoPrim({ op = "cvt", args = { subject "n" } }).tpe:text(), "SInt<17>")
end)

t.case("flows", function()
  for expression, flow in
    ("u:source o:duplex leaf.in.x:sink leaf.out:source leaf.out.ready:sink m.r.addr:sink m.r.data:source port:sink not(o):source"):gmatch "(%S+):(%S+)"
  do
    t.equal(expression .. " " .. fir.flow_of(subject(expression)), expression .. " " .. flow)
  end
end)

t.case("a chain of nodes may be of any length", function()
  local lines = { "circuit A :\n module A :\n  input n0 : UInt<1>" }
  for index = 1, 100000 do
    lines[#lines + 1] = ("  node n%d = cat(n%d, n0)"):format(index, index - 1)
  end
  local body = fir.parse(table.concat(lines, "\n")).modules[1].body.stmts
  t.equal(fir.width_of(body[#body]), 100001)
end)

t.case("bindings", function()
  local binding = subject("leaf.in").expr:binding()
  t.equal(binding.kind .. " " .. #binding.references, "instance 1")
  t.equal(binding.scope:lookup("Leaf").kind, "module")
  t.equal(binding.scope:fresh "n", "n_1")
  t.equal(subject("leaf.in"):binding(), nil)
end)

t.case("after random edits, names and types are those of the printed text", function()
  local function summary(circuit)
    local parts = {}
    for reference in circuit:find "Reference" do
      local binding = reference:binding()
      parts[#parts + 1] = ("%s %s %s"):format(
        reference.name,
        binding and #binding.references,
        fir.width_of(reference)
      )
    end
    return table.concat(parts, "\n")
  end
  math.randomseed(7)
  local circuit = fir.parse "circuit A :\n  module A :\n    input p : UInt<2>\n    skip\n"
  local function any(type)
    local all = {}
    for node in circuit:find(type) do
      all[#all + 1] = node.type ~= "Block" and node or nil
    end
    return all[math.random(math.max(#all, 1))]
  end
  local function name()
    return "n" .. math.random(12)
  end
  local edits = {
    function(s)
      s:insert_after(fir.stmt(("wire %s : UInt<%d>"):format(name(), math.random(9))))
    end,
    function(s)
      s:insert_before(fir.stmt(("node m%d = cat(%s, p)"):format(math.random(9), name())))
    end,
    function(s)
      s:insert_before(fir.stmt(("connect %s, m%d"):format(name(), math.random(9))))
    end,
    function(s)
      s:replace(fir.Conditionally { pred = fir.expr(name()), conseq = fir.Block { stmts = { s } } })
    end,
    function(s)
      s:replace(fir.stmt "skip")
    end,
    function(s)
      s:insert_after(s:clone())
    end,
    function(_, r)
      r.name = name()
    end,
    function(_, r)
      return r:field() ~= "loc" and r:replace(fir.DoPrim { op = "cvt", args = { r } })
    end,
    function()
      any("IntWidth").width = math.random(9)
    end,
    function()
      (any "DefWire" or {}).name = name()
    end,
  }
  for _ = 1, 600 do
    for _ = 1, math.random(3) do
      edits[math.random(#edits)](any "Statement", any "Reference" or fir.expr("not(p)").args[1])
    end
    t.equal(summary(circuit), summary(fir.parse(circuit:text())))
  end
end)

t.case("the instance graph", function()
  local graph = fir.instance_graph(fir.parse [[
circuit A :
  module A :
    inst b of B
    when x :
      inst c of C
  module B :
    inst c of C
  extmodule C :
]])
  t.equal(graph.order[1].name .. graph.order[2].name .. graph.order[3].name, "CBA")
  t.equal(#graph.children.A .. #graph.parents.C .. graph.top.name, "22A")
  t.equal(table.concat(graph:paths "C", " "), "A.b.c A.c")
  t.fails(function()
    fir.instance_graph(fir.parse "circuit A :\n  module A :\n    inst a of A\n")
  end, "module 'A' instantiates itself")
end)

t.case("the mask of an alias that is inside itself has an end", function()
  local circuit = ir.language("firrtl").parse [[
circuit T :
  type A = { a : A, b : A }
  module T :
    mem m :
      data-type => A
      depth => 2
      read-latency => 0
      write-latency => 1
      writer => w
    invalidate m.w.mask.b
]]
  t.equal(circuit:find "IsInvalid"().expr.tpe.type, "UnknownType")
end)

t.case("the fields of a wide bundle are found after edits", function()
  local fields = {}
  for i = 1, 50 do
    fields[i] = ("f%d : UInt<%d>"):format(i, i)
  end
  local text = "circuit A :\n  module A :\n    input io : {%s}\n    node n = io.f40\n"
  local root = fir.parse(text:format(table.concat(fields, ", ")))
  local use, bundle = root:find "SubField"(), root:find "BundleType"()
  t.equal(fir.width_of(use), 40)
  bundle.fields[40].name, bundle.fields[45].name = "other", "f40"
  t.equal(fir.width_of(use), 45)
  bundle.fields[45]:remove()
  t.equal(fir.width_of(use), nil)
end)
