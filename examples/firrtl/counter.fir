FIRRTL version 4.0.0
circuit Counter :
  public module Counter :
    input clock : Clock
    input reset : UInt<1>
    input en : UInt<1>
    output out : UInt<8>

    regreset count : UInt<8>, clock, reset, UInt<8>(0h0) @[Counter.scala 8:22]
    connect out, count @[Counter.scala 9:7]
    when en : @[Counter.scala 10:12]
      reg last : UInt<8>, clock @[Counter.scala 11:23]
      connect last, count @[Counter.scala 11:23]
      connect count, tail(add(count, UInt<1>(0h1)), 1) @[Counter.scala 12:11]
