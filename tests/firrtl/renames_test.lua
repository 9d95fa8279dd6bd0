local ir = require "irhost"
local t = require "harness"
local fir = ir.language "firrtl"

local function design(top, leaf, instance, port, wire)
  local names = { Top = top, Leaf = leaf, leaf = instance, port = port, w = wire }
  local json = ([=[[{"target": "~$Top|$Top/$leaf:$Leaf>$port.port", "name": "Top.v", "Top.Leaf": "Top"},
 {"targets": ["~|$Leaf>$w[0]", "$Top.$Leaf.$w", "~$Top", "~Other|Leaf", "~|$Top>w",
  "~|$Top>$leaf.$port.port", "$Top.$Top.$leaf.$port"]}]]=]):gsub("%$(%a+)", names)
  local text = ([[
FIRRTL version 6.0.0
circuit $Top :%[JSON]
  module $Leaf :
    input $port : { port : UInt<1> }
    wire $w : UInt<1>[1]
  public module $Top :
    output p : Path
    wire w : UInt<1>
    inst $leaf of $Leaf
    connect $leaf.$port.port, w
    propassign p, path("OMReferenceTarget:~$Top|$Leaf>$w")
]]):gsub("%$(%a+)", names):gsub("JSON", json)
  return text, json
end

local TEXT, JSON = design("Top", "Leaf", "leaf", "port", "w")

local function rename(circuit, module, old, new)
  circuit.modules[module]:scope():lookup(old):rename(new)
end

t.case("targets follow each kind of name", function()
  local circuit = fir.parse(TEXT)
  rename(circuit, 1, "Leaf", "L")
  rename(circuit, 1, "port", "q")
  t.equal(circuit.annotations, (select(2, design("Top", "L", "leaf", "q", "w"))))
  rename(circuit, 1, "w", "x")
  rename(circuit, 2, "leaf", "l")
  rename(circuit, 2, "Top", "T")
  local text, json = design("T", "L", "l", "q", "x")
  t.equal(circuit:text(), text)
  t.equal(fir.retarget(circuit, JSON), json)
end)

t.case("two names change places", function()
  local circuit = fir.parse(TEXT)
  rename(circuit, 1, "w", "t")
  rename(circuit, 1, "port", "w")
  rename(circuit, 1, "t", "port")
  t.equal(circuit:text(), (design("Top", "Leaf", "leaf", "w", "port")))
end)

t.case("escapes in JSON are read", function()
  local circuit = fir.parse(TEXT)
  rename(circuit, 1, "w", "x")
  t.equal(fir.retarget(circuit, [["~|Top\/leaf:Leaf\u003ew"]]), '"~|Top/leaf:Leaf>x"')
end)

t.case("an external module keeps the name of its Verilog", function()
  local circuit = fir.parse "circuit A :\n  extmodule E :\n  module A :\n    inst e of E"
  rename(circuit, 2, "E", "F")
  t.equal(
    circuit:text(),
    "circuit A :\n  extmodule F :\n    defname = E\n  module A :\n    inst e of F"
  )
end)

t.case("renames that would change the circuit are refused", function()
  t.fails(function()
    rename(fir.parse(TEXT), 1, "w", "port")
  end, "its scope has that name already")
  t.fails(function()
    rename(fir.parse(TEXT .. "    connect w, leaf\n"), 1, "port", "q")
  end, "used as a whole")
end)

local FILES = {
  ["in.fir"] = "circuit A :\n  module A :\n    wire kept : UInt<1>\n    wire dead : UInt<1>\n",
  ["in.json"] = '[{"class":"firrtl.transforms.DontTouchAnnotation","target":"~A|A>kept"}]\n',
}

t.case("the passes read and write a separate file", function()
  local commands = [[
irhost --pass firrtl.prefix-modules --pass firrtl.remove-dead-code --arg prefix=P \
  --arg annotations=in.json --arg annotations-out=out.json in.fir
cat out.json]]
  t.equal(
    t.output(commands, FILES),
    "circuit PA :\n  module PA :\n    wire kept : UInt<1>\n"
      .. FILES["in.json"]:gsub("~A|A", "~PA|PA")
  )
end)

t.case("the separate file is not left behind silently", function()
  t.contains(
    t.shell("irhost --pass firrtl.prefix-modules --arg annotations=in.json in.fir", FILES).err,
    "annotations-out"
  )
end)

for arguments, message in pairs {
  ["annotations-out=./in.json in.fir"] = "would overwrite in.json",
  ["annotations-out=link in.fir"] = "would overwrite in.fir",
  ["annotations-out=out.json in.fir other.fir"] = "the file of one circuit",
} do
  t.case("nothing is lost to " .. arguments, function()
    local commands = [[
ln -s in.fir link; cp in.fir other.fir
irhost --write --pass firrtl.prefix-modules --arg annotations=in.json --arg %s || cat in.fir in.json
test ! -e out.json]]
    local run = t.shell(commands:format(arguments), FILES)
    t.contains(run.err, message)
    t.equal(run.status .. run.out, "0" .. FILES["in.fir"] .. FILES["in.json"])
  end)
end

t.case("a port's rename sees a use that was added since the last", function()
  local circuit = fir.parse(TEXT)
  rename(circuit, 1, "port", "q")
  circuit.modules[2].body.stmts:append(fir.stmt "invalidate leaf.q")
  rename(circuit, 1, "q", "r")
  rename(circuit, 1, "r", "q")
  rename(circuit, 1, "q", "s")
  t.contains(circuit:text(), "connect leaf.s.port, w", "invalidate leaf.s")
end)
