"""Rows for passes on one file, and for rules over many."""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import CACHE, IRHOST, compare, measure, on_copy, row, run_once

HERE = Path(__file__).parent
MODULES = CACHE / "bench-javascript/node_modules"
TYPESCRIPT = MODULES / "typescript/lib/typescript.js"
HELLO = [IRHOST, "--script", HERE / "../../../examples/hello_world.lua"]
RULE = ["--rule", "console.log($$$A)", "logger.debug($$$A)"]
STATEMENT_LISTS = ["program", "statement_block", "switch_case", "switch_default"]


def oxc(job):
    return ["node", HERE / "oxc.mjs", job]


def proportion(job, first, second, target, part="cpu"):
    a, b = (getattr(cost, part) for cost in measure(first, second))
    row(job, f"{a * 1e3:.1f} ms, against {b * 1e3:.1f} ms", a / b, target, at_most=True)


def one_file(scratch):
    mine, theirs = compare(
        "hello-world, typescript.js", [*HELLO, TYPESCRIPT], "oxc", [*oxc("hello"), TYPESCRIPT], 3
    )
    detail = f"{mine.megabytes:.0f} MB, oxc {theirs.megabytes:.0f} MB"
    row("  its memory", detail, mine.megabytes / theirs.megabytes, 0.5, at_most=True)
    count = [IRHOST, "--script", HERE / "count.lua", TYPESCRIPT]
    compare("count nodes by type, typescript.js", count, "oxc", [*oxc("count"), TYPESCRIPT], 4)

    small = scratch / "small.js"
    small.write_text("var a = 1;\nconsole.log(a);\n")
    # Both are copied, as by an install: how a program was written decides how fast it is mapped.
    ast_grep = shutil.copy(next(MODULES.glob("@ast-grep/cli-*/ast-grep")), scratch)
    ours = [shutil.copy(IRHOST, scratch), *HELLO[1:], small]
    # The rule does hello-world's job on any file; the pattern knows only `var a = b;`.
    added = ' print("Hello World!");'
    rule = {
        "id": "hello",
        "language": "js",
        "rule": {
            "kind": "variable_declaration",
            "pattern": "$D",
            "inside": {"any": [{"kind": kind} for kind in STATEMENT_LISTS]},
        },
        "fix": "$D" + added,
    }
    for name, words in {
        "rule": ["scan", "--inline-rules", json.dumps(rule)],
        "pattern": ["run", "-l", "js", "-p", "var $A = $B;", "-r", "var $A = $B;" + added],
    }.items():
        theirs = [ast_grep, *words, "--stdin", "-U"]
        job = f"hello-world, two lines, beside a {name}"
        compare(job, ours, "ast-grep", theirs, 2, runs=201, stdin=small)

    rounds = [
        (
            run_once([IRHOST, "-q", TYPESCRIPT]).cpu * 1e3,
            *map(float, subprocess.check_output([*oxc("parse"), TYPESCRIPT]).split()),
        )
        for _ in range(7)
    ]
    parse, *calls = map(statistics.median, zip(*rounds))
    for which, call in zip(("first", "warm"), calls):
        detail = f"{parse:.1f} ms, oxc's {which} call alone {call:.1f} ms"
        row("read and parse typescript.js", detail, parse / call, 0.8, at_most=True)

    large = scratch / "large.js"
    large.write_bytes(TYPESCRIPT.read_bytes() * 10)
    proportion("hello-world, ten times the size", [*HELLO, large], [*HELLO, TYPESCRIPT], 12)


def many_files(scratch):
    tree = scratch / "tree"
    for folder in ("three/src", "three/examples/jsm", "lodash"):
        for file in (MODULES / folder).rglob("*.js"):
            copy = tree / file.relative_to(MODULES)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    job = f"a rule over {len(list(tree.rglob('*.js')))} files"
    ours, theirs = (
        on_copy(tree, scratch / "copy", each) for each in ([IRHOST, "--write", *RULE], oxc("rule"))
    )
    compare(job, ours, "oxc", theirs, 5)

    # A step that is a function has every file parsed.
    every = [IRHOST, "--diff", "-e", "return function() end", *RULE, tree]
    proportion("two workers to one, wall time", [*every, "-j2"], [*every, "-j1"], 0.6, "wall")

    rules = "".join(f'{{ "console.method{i}($$$A)", "logger.debug($$$A)" }}, ' for i in range(99))
    hundred = [
        IRHOST,
        "--diff",
        "-e",
        f"return ir.pass {{ rules = {{ {rules} {{ {RULE[1]!r}, {RULE[2]!r} }} }} }}",
        tree,
    ]
    proportion("100 rules to one", hundred, [IRHOST, "--diff", *RULE, tree], 1.5)

    for count in (100_000, 1_000_000):
        (scratch / f"{count}.js").write_text("console.log(a, 1);\n" * count)
    proportion(
        "1,000,000 matches to 100,000",
        *([IRHOST, *RULE, scratch / f"{n}.js"] for n in (1_000_000, 100_000)),
        13,
    )


with tempfile.TemporaryDirectory() as top:
    one_file(Path(top))
    many_files(Path(top))
