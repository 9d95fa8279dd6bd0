func.func @bits(%bytes: i32) -> i32 {
  %eight = arith.constant 8 : i32
  %bits = arith.muli %eight, %bytes : i32
  return %bits : i32  // may wrap
}
