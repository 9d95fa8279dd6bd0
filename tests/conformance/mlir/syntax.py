"""Each file must come back byte for byte, mean the same to mlir-opt however it is reprinted, and stay
valid under each pass; and mlir.cse must leave no more operations than mlir-opt's."""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

IRHOST = os.environ["IRHOST"]
OPT = ["mlir-opt-19", "--allow-unregistered-dialect", "--mlir-print-op-generic"]
REPRINTS = {
    "pretty": ["--format", "pretty"],
    "compact": ["--format", "compact"],
    "custom": ["-e", "return { Operation = function(op) op.generic = false end }"],
    "generic": ["-e", "return { Operation = function(op) op.generic = true end }"],
    "renamed": ["-e", "return { Value = function(value) value.name = 'x' end }"],
    "cloned": ["-e", "return function(root) return root:clone() end"],
}
PASSES = [f"--pass=mlir.{name}" for name in ("verify", "canonicalize", "licm", "cse", "dce")]


class Fault(Exception):
    pass


def run(command, text):
    done = subprocess.run(command, input=text, capture_output=True, check=False, timeout=60)
    if done.returncode:
        raise Fault(f"{' '.join(command[1:])}: {done.stderr.decode(errors='replace')[:600]}")
    return done.stdout


def count(generic):
    return len(re.findall(rb'^\s*(?:%.* = )?"[^"]+"\(', generic, re.MULTILINE))


def judge(path):
    text = path.read_bytes()

    def irhost(*arguments):
        return run([IRHOST, "--language=mlir", "-", *arguments], text)

    try:
        if irhost() != text:
            raise Fault("it does not come back")
        meaning = run(OPT, text)
        for name, arguments in REPRINTS.items():
            printed = irhost(*arguments)
            if printed != text and run(OPT, printed) != meaning:
                raise Fault(f"{name}: it means something else")
        if (optimised := irhost(*PASSES)) != text:
            run(OPT, optimised)
        ours, theirs = run(OPT, irhost("--pass=mlir.cse")), run([*OPT, "--cse"], text)
        return None, count(ours) > count(theirs) and is_declared(meaning)
    except Fault as fault:
        return fault, False


def is_declared(generic):
    """Whether irhost knows the effects of all its operations. It keeps a loop that may not end."""
    dialects = set(re.findall(rb'^\s*(?:%.* = )?"([^".]+)\.[^"]*"\(', generic, re.MULTILINE))
    return b"scf.while" not in generic and dialects <= {
        b"builtin",
        b"func",
        b"arith",
        b"cf",
        b"scf",
        b"math",
        b"memref",
    }


def main():
    paths = sorted((Path(__file__).parents[2] / "mlir").glob("*.mlir"))
    if corpus := os.environ.get("MLIR_CORPUS"):
        paths += sorted(Path(corpus).rglob("*.mlir"))
    else:
        print("corpus: skipped, as MLIR_CORPUS is not set")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(judge, paths))
    faults = 0
    for path, (fault, leaves_more) in zip(paths, verdicts):
        if fault or leaves_more:
            faults += 1
            print(f"{path}: {fault or 'mlir.cse leaves more operations than mlir-opt'}")
    print(f"syntax: {len(paths) - faults} of {len(paths)} files agree with mlir-opt")
    return faults


sys.exit(bool(main()))
