"""Each case must end with status 1 or 2 and a message that names its limit, within the caps."""

import os
import subprocess
import sys
from pathlib import Path

# The time is the processor's, so that a busy machine does not count.
CAPPED = ["bash", "-c", 'ulimit -v 1048576 -t 5; exec timeout 120 "$@"', "-", os.environ["IRHOST"]]
TINY = Path(__file__).resolve().parents[3] / "examples/tiny/grammar.lua"
FAR = 200_000

cases = faults = 0


def refused(name, words, *arguments, stdin=subprocess.DEVNULL):
    global cases, faults
    result = subprocess.run([*CAPPED, *arguments], stdin=stdin, capture_output=True, check=False)
    said = result.stderr.decode(errors="replace")
    cases += 1
    if result.returncode not in (1, 2) or words not in said:
        faults += 1
        print(f"  {name}: status {result.returncode}, and no '{words}' in: {said[:200]}")


def file(name, text):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return name


def sparse(name, size):
    os.truncate(file(name, "a;\n" * 4000), size)
    return name


def nested(extension, words, shapes, *options):
    """A shape is `start|opening|middle|closing`, and its opening and closing are repeated."""
    for shape in shapes:
        start, opening, middle, closing = shape.split("|")
        text = start + opening * FAR + middle + closing * FAR + "\n"
        refused(f"{extension} {shape!r}", words, *options, file(f"in.{extension}", text))


def indented(line, depth, margin=0):
    return "".join(" " * (margin + level) + line for level in range(depth))


def script(name, words, code, *arguments):
    refused(name, words, "-e", code, *arguments)


def sizes():
    for extension in ("js", "ts", "py", "fir", "mlir", "json"):
        refused(f"a large .{extension}", "1 GiB", sparse(f"large.{extension}", 2**30 + 1))
        refused(
            f"UTF-16 .{extension}", "UTF-16", file(f"in.{extension}", ("a" * FAR).encode("utf-16"))
        )
        refused(f"a binary .{extension}", "binary", file(f"in.{extension}", b"\0\0\0\1" * FAR))
    # A cap on address space lowers a job's 4 GiB.
    refused("a job's text", "one job has room for", sparse("large.js", 2**29))
    with subprocess.Popen(["yes", "a;"], stdout=subprocess.PIPE) as endless:
        refused(
            "endless input",
            "one job has room for",
            "--language",
            "python",
            "-",
            stdin=endless.stdout,
        )
    growing = "local s = (' '):rep(1e6) while true do ir.language 'javascript'.parse(s) end"
    script("endless snippets", "one job has room for", growing)
    script(
        "endless memory",
        "out of memory",
        "local t = {} while true do t = { t, ('x'):rep(1e5) } end",
    )


def nesting():
    levels = "5000 levels"
    javascript = """|(|a|) |[|a|] |{|a|} x=|{a:|1|} |f(|a|) |!|a| |a=>|a| |a=|a| |a**|a| |new\t|a| |`${|a|}`
        |if(a)|b| |while(a)|b| |function\tf(){||} |class\tA{m(){||}} |<a>||</a> let|[|a|] |(a=|1|)=>1"""
    nested("js", levels, [each.strip() for each in javascript.split(" ") if each.strip()])
    typescript = ["type A=|(|B|)", "type A=|B<|C|>", "type A=|[|B|]", "type A=|{a:|B|}", "|<A>|b|"]
    typescript += ["type A=|keyof |B|", "type A=|()=>|B|", "|namespace A{||}", "|(|a|)", "|f<|a|>"]
    nested("ts", levels, typescript)

    nested("py", "200 brackets", ["|(|a|)", "|[|a|]", "|{|a|}", "|f(|a|)", "|f'{|a|}'"])
    nested("py", levels, ["|-|a|", "|not |a|", "|a**|a|", "|a if a else |a|", "|lambda:|a|"])
    refused("Python's blocks", "99 blocks", file("in.py", indented("if a:\n", 2000)))
    refused("Python's digits", "4300 digits", file("in.py", "1" * 10_000_000))

    module = "circuit A :\n  module A :\n    "
    shapes = [
        "node n = |not(|a|)",
        "node n = |a[|b|]",
        "wire w : |{a : |UInt|}",
        "|when a : |skip|",
    ]
    nested("fir", levels, [module + shape for shape in shapes])
    refused(
        "FIRRTL's blocks", levels, file("in.fir", module + "\n" + indented("when a :\n", 5100, 4))
    )
    for shape in ("wire w : UInt<%s>", "wire w : UInt[%s]"):
        refused(shape, "2^63", file("in.fir", module + shape % ("9" * FAR) + "\n"))

    operation = '"a.b"() '
    shapes = [f"|{operation}({{||}}) : () -> ()", "|module {||}", operation + "{a = |[|1|]"]
    nested("mlir", levels, [*shapes, operation + "{a = |{b = |1|}", operation + ": |(|i1|) -> i1"])

    nested("tiny", "100000 rules", ["fn f() { |(|1|)", "fn f() { |if 1 {||}"], "--language", TINY)


def grammars():
    define = "local language = ir.grammar { name = 'g', tokens = { { 'S', ' ', ignore = true } }, rules = %s }"
    again = define % """{ { 'P', 'items:A*' }, { 'A', "'a'* 'b' | value:'a'" } }"""
    script("repeats", "again and again", again + f" language.parse(('a '):rep({FAR}))")
    many = """local rules = {} for i = 1, 5000 do rules[i] = { 'R' .. i, "a:'a' b:R" .. i % 5000 + 1 .. '?' } end """
    script("types", "1000 types", many + define % "rules")
    wide = """local text = '' for i = 1, 5000 do text = text .. 'f' .. i .. ":'a' " end """
    script("labels", "32 labels", wide + define % "{ { 'P', text } }")
    script(
        "languages",
        "64 languages",
        "for i = 1, 1e6 do " + define % """{ { 'P' .. i, "a:'a'" } }""" + " language.parse 'a' end",
    )


def scripts():
    app = file("app.js", "function f() { while (a) b(); }\n")
    refused("a long pattern", "5000", "--find", "a+" * 50_000 + "a", app)
    names = ",".join(f"$A{index}" for index in range(500))
    refused("a pattern's names", "64 $NAMEs", "--find", f"f({names})", app)
    cycle = "local t = {} t[1] = t "
    script(
        "collected data", "50 levels", cycle + "return function(_, file) file:collect(t) end", app
    )
    script("a table as JSON", "1000 levels", cycle + "ir.language 'json'.value(t)")
    restless = "ir.pass { visit = { Identifier = function(n) n.name = n.name .. 'x' end } }"
    script("a fixpoint", "100 rounds", f"return ir.fixpoint {{ {restless} }}", app)
    problem = "{ start = 0, bottom = 0, join = math.max, transfer = function(n) return n + 1 end }"
    script(
        "dataflow",
        "never settle",
        f"return function(root) root.body[1]:cfg():solve {problem} end",
        app,
    )
    rewrite = (
        "{ ['a.b'] = function(op) op.attributes.n = (op:attribute 'n' or 0) + 1 return true end }"
    )
    one = file("in.mlir", '"a.b"() : () -> ()\n')
    script(
        "rewrites",
        "settle",
        f"return function(root) ir.language 'mlir'.rewrite(root, {rewrite}) end",
        one,
    )
    script("sections", "32 nested", f"ir.mapset {{ A = ('{{if a}}'):rep({FAR}) }}")
    script(
        "a template in itself",
        "inside itself",
        "return ir.mapset { Node = '{parent}{body?}' }",
        app,
    )
    endless = "return ir.mapset { Node = function(node, render) return render(node) .. '' end }"
    script("a map in itself", "stack overflow", endless, app)
    stage = "local stage = require 'irhost.stage' "
    array = "stage.func('f', { 'i64' }, function(n) return #stage.array(n, n) end)"
    script("an array", "2^31", stage + f"stage.compile({array}, 'lua')(1 << 31)")
    loop = "stage.func('f', { 'i64' }, function(n) while n:lt(1) do end end)"
    script("comparisons", "nothing uses this staged comparison", stage + loop)
    wide = "local types = {} for i = 1, 150 do types[i] = 'i64' end "
    script(
        "parameters",
        "100 parameters",
        stage + wide + "stage.compile(stage.func('f', types, function(a) return a end), 'c')",
    )


for part in (sizes, nesting, grammars, scripts):
    part()
print(f"{cases} cases past a limit: {faults} faults")
sys.exit(faults > 0)
