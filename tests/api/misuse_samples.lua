--- For misuse_test.lua, in each language: a program, snippets, and the language's own functions that
--- take nodes.

local ir = require "irhost"
local t = require "harness"

local JAVASCRIPT = [[
// note
import a, { b } from "m";
function f(x, { y = 1 }, ...z) { l: for (const i of x) { if (i) break l; else g(i?.j, `t${y}`); } return (x, z); }
class C extends a { static p = <b k="v">text{b}</b>; m() { try { super.m([1, , 2]); } catch (e) { /* c */ } } }
]]

local TYPESCRIPT = [[
import type { A } from "m"; // note
enum E { X = 1 }
namespace N { export interface I<T extends A> { m?(x: T): T[] | [a: 1]; } }
@d class C<T> implements N.I<T> { constructor(private p: { [K in keyof T]: `a${K}` }) { f<T>(p! as A); } }
]]

local PYTHON = [[
import a.b as c  # note
@d
def f(x, /, y=1, *z, k: int = 2, **w):
    global g
    for i in x:
        if i < y <= 2: break
        elif not i: g(i[1:], *z, k=f"t{y!r:>{k}}", **{1: 2, **w})
    try: return [j for j in z if j], lambda: x
    except E as e: pass
match c:
    case [1, *r] | {"k": r} | C(r, p=_): del c
]]

local FIRRTL = [[
FIRRTL version 4.0.0
circuit A : ; note
  module B :
    input i : { a : UInt<2>, flip b : SInt[2] }
  public module A :
    input c : Clock
    output o : UInt<4>
    inst b of B
    reg r : UInt<4>, c
    mem m :
      data-type => UInt<4>
      depth => 2
      read-latency => 0
      write-latency => 1
      reader => p
    node n = mux(bits(r, 0, 0), add(r, UInt<1>(1)), b.i.b[0])
    when n :
      connect o, n
    else :
      printf(c, n, "%d", r)
]]

local MLIR = [[
#m = affine_map<(d0) -> (d0)> // note
func.func @f(%a: i32, %c: i1, %n: index) -> i32 {
  %one = arith.constant 1 : i32
  %m = memref.alloc(%n) : memref<?xi32>
  %s = scf.for %i = %n to %n step %n iter_args(%x = %a) -> (i32) {
    %y = arith.addi %x, %one : i32
    memref.store %y, %m[%i] : memref<?xi32>
    scf.yield %y : i32
  }
  %p:2 = "a.b"(%s) ({ "a.c"(%a) : (i32) -> () }) {k = [1, #m]} : (i32) -> (i32, i32)
  cf.cond_br %c, ^next(%p#0 : i32), ^next(%p#1 : i32)
^next(%r: i32):
  %t = func.call @f(%r, %c, %n) : (i32, i1, index) -> i32
  return %t : i32
}
]]

local JSON = [=[
{"type": "A", "name": "x", "value": 1.50, "left": null, "record": {"k": {"type": "B"}},
 "body": [{"type": "B", "body": [[1, {"type": "C", "value": true}], []]},
          {"type": "D", "fields": {"left": {"type": "B", "fields": {}}}, "span": [0, 1]}]}
]=]

local TINY = [[
fn f(a, b) { # note
  let x = (a + 1) * -b;
  if x < 2 and a { say "s"; } else if b { f(x, 1); } else { while a { a = a - 1; } }
  return x;
}
]]

local CODE = { "f($A, $B)", "$A", "$A + $A", "f($$$A)" }

local function sample(name, program, snippets, functions)
  return {
    language = name == "tiny" and dofile(t.root .. "/examples/tiny/grammar.lua")
      or ir.language(name),
    program = program,
    snippets = table.move(CODE, 1, #CODE, #snippets + 1, snippets),
    functions = functions or "parse",
  }
end

return {
  sample("javascript", JAVASCRIPT, { "[$$$A]", "{ $A; $B }" }, "add_import"),
  sample("typescript", TYPESCRIPT, { "$A as $B", "let x: $A = $B" }, "add_import"),
  sample("python", PYTHON, { "f'{$A}'", "if $A:\n  $B" }, "add_import"),
  sample(
    "firrtl",
    FIRRTL,
    { "add($A, $B)", "when $A :\n  $B", "node $A = $B" },
    [[annotated declaration_of declarations_used evaluate flow_of instance_graph is_passive is_pure
    retarget type_of width_of]]
  ),
  sample("mlir", MLIR, {
    "arith.addi $A, $B : i32",
    "%x = arith.muli $A, $A : i32; arith.subi %x, %x : $B",
    '"a.b"($A) ({ $$$B }) : (i32) -> ()',
    '"a.b"($$$A) {$$$B} : (i32, i32) -> i32',
    "cf.br $A",
  }, "block builder func match may_alias module op region share sweep"),
  sample(
    "json",
    JSON,
    { '{"type": "B", "left": $A}', '{"type": $B, $$$A}', "[$$$A, $B]" },
    "value"
  ),
  sample("tiny", TINY, { "while $A { $B }", "let $A = $B;" }),
}
