// A queue of eight words.
module fifo (
    input clk, input reset, input push, input pop, input [11:0] in,
    output [11:0] out, output full, output empty, output [3:0] count);
  reg [11:0] words [0:7];
  reg [3:0] head, tail;
  assign count = tail - head;
  assign full = count == 8;
  assign empty = count == 0;
  assign out = empty ? 12'd0 : words[head[2:0]];
  always @(posedge clk)
    if (reset) begin
      head <= 0;
      tail <= 0;
    end else begin
      if (push && !full) begin
        words[tail[2:0]] <= in;
        tail <= tail + 1;
      end
      if (pop && !empty) head <= head + 1;
    end
endmodule
