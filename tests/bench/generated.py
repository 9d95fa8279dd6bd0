"""Generated MLIR and FIRRTL."""

import io
import random

WRAPS = " <{overflowFlags = #arith.overflow<none>}>"
KINDS = [("addi", WRAPS), ("subi", WRAPS), ("muli", WRAPS), ("andi", ""), ("xori", "")]


def chain(pick, prefix, values, length):
    """Each operation uses the one before it, and about one in eight is computed twice."""
    values, lines = list(values), []
    for step in range(length):
        name, (kind, flags) = f"%{prefix}{step}", pick(KINDS)
        text = f'"arith.{kind}"({values[-1]}, {pick(values)}){flags} : (i32, i32) -> i32'
        lines.append(f"{name} = {text}")
        if pick(range(6)) == 0:
            lines.append(f"{name}b = {text}")
            lines.append(f'{name}c = "arith.ori"({name}, {name}b) : (i32, i32) -> i32')
            name += "c"
        values.append(name)
    return lines, values


def function(pick, number):
    before, values = chain(pick, "p", ["%x", "%y"], 35)
    inside, inner = chain(pick, "q", [*values, "%sum"], 26)
    after, last = chain(pick, "r", [*values, "%loop"], 10)
    head = (
        f'"func.func"() <{{function_type = (i32, i32, index) -> i32, sym_name = "f{number}"}}> ({{'
    )
    body = [
        *before,
        f'%loop = "scf.for"(%n, %n, %n, {values[-1]}) ({{',
        "^bb0(%i: index, %sum: i32):",
        *(f"  {line}" for line in [*inside, f'"scf.yield"({inner[-1]}) : (i32) -> ()']),
        "}) : (index, index, index, i32) -> i32",
        *after,
        f'"func.return"({last[-1]}) : (i32) -> ()',
    ]
    return [
        head,
        "^bb0(%x: i32, %y: i32, %n: index):",
        *(f"  {line}" for line in body),
        "}) : () -> ()",
    ]


def mlir(functions):
    pick = random.Random(1).choice
    lines = [f"  {line}" for number in range(functions) for line in function(pick, number)]
    return "\n".join(['"builtin.module"() ({', *lines, "}) : () -> ()", ""])


def firrtl(modules, registers=100):
    """Statements in about the proportions that Chisel writes."""
    info = "@[generators/example/src/main/scala/example/Generated.scala 120:34]"
    out = io.StringIO()
    out.write("FIRRTL version 3.3.0\ncircuit M0 :\n")
    for module in range(modules):
        out.write(f"  module M{module} :\n    input clock : Clock\n")
        out.write("    output io : { flip a : UInt<8>[4], flip en : UInt<1>, b : UInt<8> }\n")
        for i in range(registers):
            lines = [
                f"reg state_{i} : UInt<8>, clock",
                f"node _sum_T_{i} = add(io.a[{i % 4}], state_{i})",
                f"node sum_{i} = tail(_sum_T_{i}, 1)",
                f"node _is_T_{i} = eq(sum_{i}, UInt<8>(0h{i:x}))",
                f"node _go_T_{i} = and(_is_T_{i}, io.en)",
                f"node next_{i} = " + (f"not(sum_{i})" if i % 2 else f"mux(io.en, sum_{i}, io.b)"),
                f"wire held_{i} : UInt<8>",
                f"connect held_{i}, next_{i}",
                f"connect state_{i}, held_{i}",
                *([f"connect io.b, state_{i}"] if i % 4 else [f"when _go_T_{i} :", "  skip"]),
            ]
            out.writelines(f"    {line} {info}\n" for line in lines)
    return out.getvalue()
