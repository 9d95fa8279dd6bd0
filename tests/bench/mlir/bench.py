"""MLIR_INPUT names a large file to use in place of the generated one."""

import os
import subprocess
import tempfile
from pathlib import Path

from generated import mlir
from timing import IRHOST, compare, row

OPT = ["mlir-opt-19", "--mlir-print-op-generic"]


def generate(path, functions):
    path.write_text(mlir(functions))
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
        compare(
            f"mlir: canonicalize, {size}",
            [IRHOST, "--pass", "mlir.canonicalize", path],
            "mlir-opt",
            [*OPT, "--canonicalize", path],
            2,
        )
        left, peer = operations(ours), operations(theirs)
        row(
            f"mlir: operations after cse, {size}",
            f"{left}, mlir-opt {peer}",
            left / peer,
            1,
            at_most=True,
        )
