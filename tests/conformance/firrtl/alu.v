// Signed and unsigned operations at many widths. Nothing here divides by zero.
module lane #(parameter W = 8, parameter V = 8) (
    input clk, input [4:0] op, input [W-1:0] a, input [V-1:0] b, input [2:0] amount,
    output reg [W+V-1:0] y, output [7:0] flags);
  wire signed [W-1:0] sa = a;
  wire signed [V-1:0] sb = b;
  wire [V-1:0] divisor = b | 1'b1;
  assign flags = {a < b, a >= b, sa < sb, sa > sb, a == b, &a, ^b, a && b};
  always @(posedge clk)
    case (op)
      0: y <= a + b;
      1: y <= sa + sb;
      2: y <= a - b;
      3: y <= sa - sb;
      4: y <= a * b;
      5: y <= sa * sb;
      6: y <= a / divisor;
      7: y <= a % divisor;
      8: y <= {a << amount}; // with a wider result, Yosys 0.23 selects bits that do not exist
      9: y <= a >> amount;
      10: y <= sa >>> amount;
      11: y <= -sa;
      12: y <= ~a;
      13: y <= sa & sb;
      14: y <= a | b;
      15: y <= a ^ b;
      16: y <= {b, a};
      17: y <= sa <= sb ? sa : sb;
      18: y <= a + 3'd5;
      default: y <= sa * -2;
    endcase
endmodule

module alu (
    input clk, input reset, input [4:0] op, input [69:0] a, input [69:0] b, input [2:0] amount,
    output [1:0] y1, output [9:0] y2, output [15:0] y3, output [44:0] y4, output [134:0] y5,
    output [39:0] flags);
  lane #(1, 1) lane1 (clk, op, a[0], b[0], amount, y1, flags[7:0]);
  lane #(3, 7) lane2 (clk, op, a[2:0], b[6:0], amount, y2, flags[15:8]);
  lane #(8, 8) lane3 (clk, op, a[7:0], b[7:0], amount, y3, flags[23:16]);
  lane #(32, 13) lane4 (clk, op, a[31:0], b[12:0], amount, y4, flags[31:24]);
  lane #(70, 65) lane5 (clk, op, a, b[64:0], amount, y5, flags[39:32]);
endmodule
