local t = require "harness"

for name in
  ([[list-registers count-operations split-expressions inline-literals fold-constants
  remove-dead-code prefix-modules write-annotations cover-statements cover-ports]]):gmatch "%S+"
do
  t.bundled("firrtl." .. name, "fir")
end

t.case("coverage goes up the hierarchy, and the map names each bit", function()
  local files = {
    ["in.fir"] = [[
circuit A :
  module B :
    input c : UInt<1>
    node n = mux(c, c, c) @[B 1:1]
  module A :
    input c : UInt<1>
    inst first of B
    when c : @[A 1:1]
      inst second of B
]],
  }
  local out =
    t.output("irhost --pass firrtl.cover-ports --arg coverage-map=map in.fir; cat map", files)
  t.contains(
    out,
    "output coverage : UInt<6>",
    "      inst second of B\n      _cover_3 <= second.coverage\n"
  )
  t.contains(
    out,
    "1\tA\telse\tA 1:1\n2\tA.first\tmux true\tB 1:1\n",
    "5\tA.second\tmux false\tB 1:1\n"
  )
end)

t.case("the coverage map has every circuit, and replaces none", function()
  local text = "circuit A :\n  module A :\n    input c : UInt<1>\n    when c :\n      skip\n"
  local files = { ["a.fir"] = text, ["b.fir"] = text:gsub("A", "B") }
  local cover = "irhost -q -j2 --pass firrtl.cover-ports a.fir b.fir --arg coverage-map="
  t.equal(t.output(cover .. "map; cut -f1,2 map", files), "0\tA\n1\tA\n0\tB\n1\tB\n")
  local run = t.shell(cover .. "./a.fir || cat a.fir", files)
  t.contains(run.err, "would overwrite a.fir")
  t.equal(run.out, text)
  files["a.fir"] = "unfinished"
  t.equal(t.shell(cover .. "./a.fir || cat a.fir", files).out, "unfinished")
end)

t.case("a module with no clock is not covered silently", function()
  local files = { ["in.fir"] = "circuit A :\n  module A :\n    when c :\n      skip\n" }
  t.contains(t.shell("irhost --pass firrtl.cover-statements in.fir", files).err, "has no clock")
end)

t.case("prefix-modules does not take the name of a black box", function()
  local files =
    { ["in.fir"] = "circuit T :\n  extmodule E :\n    defname = T_A\n  module A :\n  module T :\n" }
  local run = t.shell("irhost --pass firrtl.prefix-modules in.fir", files)
  t.contains(run.err, "in.fir:4:3: error: 'T_A' is the Verilog name of the extmodule E")
end)
