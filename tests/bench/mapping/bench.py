"""Each peer does the whole job, reading included, and must give the same output."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from programs import Programs, source
from timing import IRHOST, measure, row, run_once

HERE = Path(__file__).parent
SIZE = int(float(os.environ.get("MEGABYTES", "10")) * 1e6)
JARS = "stringtemplate4 antlr3-runtime jackson-core jackson-databind jackson-annotations"


def check_same(*commands):
    outputs = {subprocess.run(each, check=True, capture_output=True).stdout for each in commands}
    if len(outputs) != 1:
        sys.exit(f"these differ in their output: {commands}")


def report(job, mine, name, theirs, target):
    detail = f"{mine.cpu * 1e3:.1f} ms, {name} {theirs.cpu * 1e3:.1f} ms"
    row(job, detail, theirs.cpu / mine.cpu, target)


def templates(folder):
    tree = folder / "tree.json"
    functions = ",\n".join(Programs(1).functions(json.dumps, SIZE))
    tree.write_text(f'{{"type": "Program", "fields": {{"functions": [{functions}]}}}}\n')
    classes = ":".join([str(folder), *(f"/usr/share/java/{jar}.jar" for jar in JARS.split())])
    subprocess.run(["javac", "-cp", classes, "-d", folder, HERE / "Render.java"], check=True)
    commands = [
        [IRHOST, "--emit", HERE / "maps.lua", tree],
        ["node", HERE / "handlebars.mjs", tree],
        [
            "java",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classes,
            "Render",
            HERE / "maps.stg",
            tree,
        ],
    ]
    check_same(*commands)
    mine, handlebars, string_template = measure(*commands, runs=5)
    report("JSON tree to text", mine, "Handlebars", handlebars, 3)
    report("JSON tree to text", mine, "StringTemplate", string_template, 3)


def grammars(folder):
    program = folder / "program.tiny"
    program.write_text("".join(Programs(2).functions(source, SIZE)))
    count = "return ir.pass { readonly = true, run = function(root) print(#root.functions) end }"
    ours = [IRHOST, "--language", HERE / "../../../examples/tiny/grammar.lua", "-e", count, program]
    lpeg = ["lua5.4", HERE / "tiny_lpeg.lua", program]
    check_same(ours, lpeg)
    mine, theirs = measure(ours, lpeg, runs=5)
    report("parse with a grammar", mine, "LPeg", theirs, 2)
    lark = run_once([sys.executable, HERE / "tiny_lark.py", program])  # it takes a minute
    report("parse with a grammar", mine, "Lark", lark, 10)


with tempfile.TemporaryDirectory() as scratch:
    templates(Path(scratch))
    grammars(Path(scratch))
