"""Parsing with a callback on every node, each bundled pass, and the same at ten times the size."""

import gzip
import os
import re
import sys
import tempfile
from pathlib import Path

from timing import IRHOST, compare, measure, row

COUNT = [IRHOST, "-q", "-e", "local n = 0 return { Node = function() n = n + 1 end }"]
PASSES = [
    "list-registers",
    "count-operations",
    "split-expressions",
    "inline-literals",
    "fold-constants",
    "remove-dead-code",
    "prefix-modules",
    "cover-statements",
    "cover-ports",
]
RUNS = int(os.environ.get("RUNS", "5"))


def generated(out):
    """Statements in about the proportions that Chisel writes."""
    info = "@[generators/example/src/main/scala/example/Generated.scala 120:34]"
    out.write("FIRRTL version 3.3.0\ncircuit M0 :\n")
    for module in range(400):
        out.write(f"  module M{module} :\n    input clock : Clock\n")
        out.write("    output io : { flip a : UInt<8>[4], flip en : UInt<1>, b : UInt<8> }\n")
        for i in range(100):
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


def enlarge(design, large):
    """Ten copies of each module, under new names."""
    with design.open() as source, large.open("w") as out:
        for copy in range(10):
            source.seek(0)
            started = not copy
            for line in source:
                started = started or bool(re.match(r"  (public |ext)?module ", line))
                if copy and re.match(r" *(public|module|extmodule|inst) ", line):
                    line = re.sub(r"\b(module|extmodule|of) (?=\w)", rf"\1 C{copy}_", line, count=1)
                out.write(line if started else "")


def main():
    with tempfile.TemporaryDirectory() as top:
        design, large = Path(top, "design.fir"), Path(top, "large.fir")
        with design.open("w") as out:
            if given := os.environ.get("FIRRTL_DESIGN"):
                with (gzip.open if given.endswith(".gz") else open)(given, "rt") as source:
                    out.writelines(source)
            else:
                print("FIRRTL_DESIGN is not set, so the design is a generated one.")
                generated(out)
        size = design.stat().st_size / 1e6
        os.environ["LC_ALL"] = "C"
        job = f"firrtl: parse and visit {size:.0f} MB"
        base, _ = compare(job, [*COUNT, design], "wc -w", ["wc", "-w", design], 0.6, runs=RUNS)
        memory = f"{base.megabytes:.0f} MB"
        row("firrtl: bytes of memory a byte", memory, base.megabytes / size, 4, at_most=True)
        for name in PASSES:
            command = [IRHOST, "--pass", f"firrtl.{name}", design]
            visit, cost = measure([*COUNT, design], command, runs=RUNS)
            detail = f"{cost.cpu * 1e3:.0f} ms, parse and visit {visit.cpu * 1e3:.0f} ms"
            row(f"firrtl: {name}", detail, cost.cpu / visit.cpu, 4, at_most=True)
        if os.environ.get("SKIP_LARGE"):
            return
        enlarge(design, large)
        for name, command in (
            ("visit", COUNT),
            ("fold", [IRHOST, "--pass", "firrtl.fold-constants"]),
        ):
            one, ten = measure([*command, design], [*command, large], runs=3)
            for what, unit, field in ("time", "s", "cpu"), ("memory", "MB", "megabytes"):
                a, b = getattr(one, field), getattr(ten, field)
                detail = f"{b:.1f} {unit} against {a:.1f} {unit}"
                row(f"firrtl: {name}, {what} at 10x the size", detail, b / a, 12, at_most=True)


if __name__ == "__main__":
    sys.exit(main())
