circuit Old :
  intmodule Size :
    output size : UInt<32>
    intrinsic = circt_sizeof
  extmodule Ext :
    output p : { a : Probe<UInt<1>>[2] }
    ref p.a[1] is "x.y"
  module Old :
    input f : Fixed<8><<2>>
    input g : Fixed
    input i : Interval[0, 4].1
    output o : { 0 : UInt<8> }
    reg r : UInt<8>, clock with : (reset => (reset, UInt<8>("h1f"))) @[Old.scala 1:1]
    o is invalid
    o <- p
    o.0 <= validif(c, asUInt(asFixedPoint(SInt("h-2"), 2)))
