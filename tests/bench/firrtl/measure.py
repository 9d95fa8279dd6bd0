"""Parsing with a callback on every node, each bundled pass, and the same at ten times the size."""

import gzip
import os
import re
import sys
import tempfile
from pathlib import Path

from generated import firrtl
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
                out.write(firrtl(400))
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
