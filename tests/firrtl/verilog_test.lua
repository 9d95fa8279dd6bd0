local sample = require "firrtl.lib.sample"
local t = require "harness"

t.case("each operation has a wire, and the last connection wins", function()
  local text = sample [[
regreset reg : SInt<4>, clock, c, SInt(-2)
connect reg, asSInt(a)
invalidate o
connect o, cat(reg, SInt<0>(0))]]
  t.equal(
    t.transform("fir", text, "--emit", "verilog"),
    [[
module Top (
  input clock,
  input c,
  input [7:0] a,
  output [7:0] o
);
  reg [3:0] \reg ;
  wire [7:0] _v = a;
  always @(posedge clock) if (c) \reg  <= $signed({-2'd2}); else \reg  <= $signed(_v);
  wire [3:0] _v_1 = {\reg };
  assign o = _v_1;
endmodule
]]
  )
end)

for body, name in pairs {
  ["when c :\n  skip"] = "Conditionally (when)",
  ["wire w : UInt<1>[2]"] = "VectorType",
  ["wire w : { a : UInt<1> }"] = "BundleType",
  ["wire w : UInt"] = "UnknownWidth",
  ["cmem m : UInt<1> [2]"] = "CDefMemory",
  ["layerblock A :\n  skip"] = "LayerBlock",
  ["connect o, read(probe(a))"] = "ProbeRead",
} do
  t.case(name .. " is refused by name", function()
    local result = t.shell("irhost --emit verilog in.fir", { ["in.fir"] = sample(body) })
    t.equal(result.status .. result.out, "1")
    t.contains(result.err, "in.fir:8:", "verilog has no map for " .. name)
  end)
end

t.case("a parameter that is named like a keyword is escaped", function()
  local text =
    "circuit T :\n  extmodule E :\n    parameter real = 1.5\n  module T :\n    inst e of E\n"
  t.contains(t.transform("fir", text, "--emit", "verilog"), "E #(.\\real (1.5)) e")
end)

t.case("the commands of a clock keep their order, and a plain message stays text", function()
  local text =
    sample 'printf(clock, c, "a")\nnode k = clock\nassert(k, c, c, "100% full")\nstop(clock, c, 0)'
  t.contains(
    t.transform("fir", text, "--emit", "verilog"),
    [[
  always @(posedge clock) begin
    if (c) $fwrite(32'h80000002, "a");
    if (c & ~c) begin $fwrite(32'h80000002, "100%% full\n"); $fatal; end
    if (c) $finish;
  end
]]
  )
end)

t.case("a literal that is too wide is refused", function()
  local files = { ["in.fir"] = sample "connect o, UInt<2>(7)" }
  t.contains(t.shell("irhost --emit verilog in.fir", files).err, "does not fit its width")
end)
