// A two-stage processor with eight registers. Its instructions come from outside.
module registers (
    input clk, input reset, input write, input [2:0] to, input [2:0] first, input [2:0] second,
    input [15:0] data, output [15:0] a, output [15:0] b);
  reg [127:0] file;
  integer i;
  assign a = file >> {first, 4'd0};
  assign b = file >> {second, 4'd0};
  always @(posedge clk)
    for (i = 0; i < 8; i = i + 1)
      if (reset) file[16*i +: 16] <= 16'd4099 * i;
      else if (write && to == i) file[16*i +: 16] <= data;
endmodule

module processor (
    input clk, input reset, input [15:0] instruction, input [15:0] loaded,
    output reg [9:0] pc, output [15:0] address, output [15:0] stored, output store);
  reg [15:0] current, result;
  wire [3:0] op = current[15:12];
  wire [15:0] a, b;
  wire [15:0] immediate = {{10{current[5]}}, current[5:0]};
  wire taken = op == 12 && a == b || op == 13 && $signed(a) < $signed(b) || op == 14;
  registers file (clk, reset, op < 11, current[11:9], current[8:6], current[2:0], result, a, b);
  assign address = a + immediate;
  assign stored = b;
  assign store = op == 11;
  always @*
    case (op)
      0: result = a + b;
      1: result = a - b;
      2: result = a & b;
      3: result = a ^ b;
      4: result = a << b[3:0];
      5: result = $signed(a) >>> b[3:0];
      6: result = a * b;
      7: result = address;
      8: result = a < b;
      9: result = {current[7:0], a[7:0]};
      default: result = loaded;
    endcase
  always @(posedge clk) begin
    current <= reset || taken ? 16'hf000 : instruction;
    pc <= reset ? 10'd0 : taken ? pc + immediate[9:0] : pc + 10'd1;
  end
endmodule
