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

t.case("a module with no clock is not covered silently", function()
  local files = { ["in.fir"] = "circuit A :\n  module A :\n    when c :\n      skip\n" }
  t.contains(t.shell("irhost --pass firrtl.cover-statements in.fir", files).err, "has no clock")
end)
