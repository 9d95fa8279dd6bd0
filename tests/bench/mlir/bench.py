"""MLIR_INPUT names a large file to use in place of the generated one."""

import os
import random
import subprocess
import tempfile
from pathlib import Path

from timing import IRHOST, compare, row

OPT = ["mlir-opt-19", "--mlir-print-op-generic"]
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


def generate(path, functions):
    pick = random.Random(1).choice
    lines = [f"  {line}" for number in range(functions) for line in function(pick, number)]
    path.write_text("\n".join(['"builtin.module"() ({', *lines, "}) : () -> ()", ""]))
    return path


def operations(command):
    return subprocess.run(command, capture_output=True, check=True).stdout.count(b'"(')


with tempfile.TemporaryDirectory() as top:
    large = os.environ.get("MLIR_INPUT") or generate(Path(top, "large.mlir"), 2600)
    small = generate(Path(top, "small.mlir"), 1)
    for size, path, reprint, share in ("large", large, 4, 3), ("small", small, 2, 2):
        ours, theirs = [IRHOST, "--pass", "mlir.cse", path], [*OPT, "--cse", path]
        compare(
            f"mlir: read and reprint, {size}",
            [IRHOST, "--format", "pretty", path],
            "mlir-opt",
            [*OPT, path],
            reprint,
        )
        compare(f"mlir: cse, {size}", ours, "mlir-opt", theirs, share)
        left, peer = operations(ours), operations(theirs)
        row(
            f"mlir: operations after cse, {size}",
            f"{left}, mlir-opt {peer}",
            left / peer,
            1,
            at_most=True,
        )
