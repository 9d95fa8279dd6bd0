FIRRTL version 7.0.0
circuit Top :%[[{"class":"x","note":"]"}]] @[Top.scala 1:1]
  layer A, bind, "dir" :
    layer B, inline :
  type Word = const UInt<32>[2]
  option Platform :
    FPGA
  domain Power :
    volts : Integer
  formal check of Top :
    bound = 20
    more = [1, {a = "b"}]
  simulation run of Top, bound = 2

  ; What is outside.
  extmodule Ext knownlayer A, A.B requires "lib" :
    input in : Analog<1>
    defname = ext
    parameter I = -4294967296000000000000
    parameter D = 1.5E+3
    parameter S = "a\n"
    parameter R = 'b'
  extclass Far :
    output path : Path
  class Near :
    output any : List<AnyRef>
    object far of Far
    propassign any, list_concat(List<AnyRef>(far), Unknown(List<Inst<Far>>))
    propassert bool_and(Bool(true), prop_eq(Integer(-1), Integer(2))), "holds"
    propassert Bool(false), string_concat(String("a"), String("b"))
    propassign x, path("OMReferenceTarget:~|Top>r")
    propassign y, Double(-0.5)

  public module Top enablelayer A :
    input clock : Clock domains [p]
    input p : Domain of Power
    input `0` : { flip a : SInt, `1` : {|Some = 1 : Word, None|} }
    output out : { p : Probe<Reset, A.B>, q : RWProbe<AsyncReset>, e : {} }
    wire w : UInt<8>[4] domains [p] @[Top.scala 2:2]
    reg r : UInt<8>, clock
    regreset s : SInt<4>, clock, reset, SInt<4>(-0h3)
    node n = mux(c, bits(w[r], 3, 0), cat(w[0], r, r)) ; trailing
    inst e of Ext
    instchoice i of Ext, Platform :
      FPGA => Ext
    domain d of Power(Integer(5))
    domain_define i.p = d
    mem m : @[Top.scala 3:3]
      data-type => UInt<8>
      depth => 16
      read-latency => 0
      write-latency => 1
      read-under-write => old
      reader => a
      readwriter => b
    cmem cm : UInt<8>[2] [16]
    smem sm : UInt<8> [16], undefined
    infer mport port = cm[r], clock
    when c :
      connect r, read(probe(w))[1]
    else when d :
      invalidate r
    else : @[Top.scala 4:4]
      attach(e.in, i.in)
    match `0`.`1` :
      Some(x) :
        node y = {|Some : Word, None|}(Some, x)
      None :
        skip
    layerblock A :
      define out.q = rwprobe(r)
      force(clock, c, out.q, r)
      force_initial(out.q, r)
      release(clock, c, out.q)
      release_initial(out.q)
    contract u, v = r, s :
      intrinsic(circt_verif_require<label = "a">, intrinsic(circt_isX : UInt<1>, u))
    printf(clock, c, "%d\n", r) : named
    fprintf(clock, c, "%d.txt", r, "%x", s)
    fflush(clock, c)
    fflush(clock, c, "%d.txt", r)
    assert(clock, c, c, "%d", r)
    cover(clock, c, c, "")
    stop(clock, c, 1) : halt
