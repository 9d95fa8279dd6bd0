"""Imported functions must give CPython's result bit for bit, and trap just where it raises an error or
an integer outgrows 64 bits. Each call runs in a child process. All NaNs count as one."""

import ast
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs

IRHOST = os.environ["IRHOST"]
LOWER = ["--pass=python.to-mlir", "--pass=mlir.lower-basicpy"]
OPTIMISE = [f"--pass=mlir.{name}" for name in ("canonicalize", "licm", "cse", "dce", "verify")]
TO_LLVM = (
    "mlir-opt-19 --convert-math-to-funcs --arith-expand --convert-scf-to-cf --convert-math-to-llvm "
    "--convert-math-to-libm --convert-to-llvm --reconcile-unrealized-casts"
)
BATCH = 25
TYPES = {int: "i64", float: "f64", bool: "i1"}
EXAMPLES = Path(__file__).parents[3] / "examples"
KERNELS = {
    "collatz": [[27], [97], [2**62 + 1]],
    "fibonacci": [[20]],
    "power_mod": [[7, 10**18, 1000000007], [2, 5, 0]],
    "count_primes": [[5000]],
    "ackermann": [[2, 3]],
    "newton_root": [[2.0], [1e-12], [-1.0]],
    "escape_time": [[-0.75, 0.1], [0.0, 0.0], [math.nan, 1.0]],
    "simpson": [[0.0, 3.0, 1000]],
    "call_price": [[100.0, 95.0, 0.5, 0.03, 0.2], [100.0, 95.0, 0.0, 0.03, 0.2]],
    "pendulum": [[1.0, 2000]],
    "estimate_pi": [[42, 20000]],
    "weekday": [[2000, 2, 29], [-44, 3, 15]],
    "great_circle": [[51.5, -0.12, 40.7, -74.0]],
    "kepler": [[1.2, 0.6]],
}

MLIR_DRIVER = """
func.func private @fork() -> i32
func.func private @wait(i64) -> i32
func.func private @_exit(i32)
func.func private @putchar(i32) -> i32
func.func private @fflush(i64) -> i32
func.func @say(%c: i32) {
  %null = arith.constant 0 : i64
  func.call @putchar(%c) : (i32) -> i32
  func.call @fflush(%null) : (i64) -> i32
  return
}
func.func @report(%bits: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %all = arith.constant 64 : i64
  %digit = arith.constant 48 : i64
  scf.for %i = %zero to %all step %one : i64 {
    %shifted = arith.shrui %bits, %i : i64
    %bit = arith.andi %shifted, %one : i64
    %wide = arith.addi %bit, %digit : i64
    %c = arith.trunci %wide : i64 to i32
    func.call @putchar(%c) : (i32) -> i32
  }
  %end = arith.constant 61 : i32
  func.call @say(%end) : (i32) -> ()
  func.call @_exit(%end) : (i32) -> ()
  return
}
func.func @is_child() -> i1 {
  %null = arith.constant 0 : i64
  %zero = arith.constant 0 : i32
  %separator = arith.constant 124 : i32
  func.call @say(%separator) : (i32) -> ()
  %pid = func.call @fork() : () -> i32
  func.call @wait(%null) : (i64) -> i32
  %is = arith.cmpi eq, %pid, %zero : i32
  return %is : i1
}
"""

C_DRIVER = """
int fork(void), wait(int *);
void _exit(int);
#define RUN(type, call) \\
    if (putchar('|'), fflush(0), fork()) wait(0); \\
    else { type value = call; report(&value); }
static void report(void *value) {
    for (int i = 0; i < 64; i++) putchar('0' + (((unsigned char *)value)[i / 8] >> i % 8 & 1));
    putchar('='), fflush(0), _exit(0);
}
"""


def bits_of(value):
    return struct.unpack("<Q", struct.pack("<d" if type(value) is float else "<q", value))[0]


def fitting(value):
    if type(value) is complex or (type(value) is int and not -(2**63) <= value < 2**63):
        raise OverflowError
    return value


class Watcher(ast.NodeTransformer):
    """Passes the result of each operation through `fitting`."""

    def watch(self, node):
        if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant):
            return node
        return ast.Call(ast.Name("fitting", ast.Load()), [self.generic_visit(node)], [])

    visit_BinOp = visit_UnaryOp = visit_Call = watch

    def visit_AugAssign(self, node):
        value = ast.BinOp(ast.Name(node.target.id, ast.Load()), node.op, node.value)
        return ast.Assign([node.target], self.watch(value))


def expected_results(source, calls):
    scope = {"fitting": fitting}
    watched = ast.fix_missing_locations(Watcher().visit(ast.parse(source)))
    exec(compile(watched, "", "exec"), scope)  # noqa: S102 (CPython is the judge)
    for name, arguments in calls:
        try:
            yield scope[name](*arguments)
        except (ArithmeticError, ValueError, AssertionError):
            yield None


def shell(command, text=None):
    done = subprocess.run(
        command, input=text, capture_output=True, check=False, text=True, timeout=170
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[:3000]}")
    return done.stdout


def run_mlir(module, calls, results, _folder):
    lines = ["func.func @main() {"]
    for number, (name, arguments) in enumerate(calls):
        lines.append(f"%in{number} = func.call @is_child() : () -> i1\nscf.if %in{number} {{")
        types, result = [TYPES[type(each)] for each in arguments], results[name]
        for index, each in enumerate(arguments):
            literal = hex(bits_of(each)) if type(each) is float else int(each)
            lines.append(f"%a{index} = arith.constant {literal} : {types[index]}")
        names = ", ".join(f"%a{index}" for index in range(len(arguments)))
        lines.append(f"%r = func.call @{name}({names}) : ({', '.join(types)}) -> {result}")
        lines.append(
            f"%bits = arith.{'extui' if result == 'i1' else 'bitcast'} %r : {result} to i64"
        )
        lines.append("func.call @report(%bits) : (i64) -> ()\n}")
    text = "\n".join([module[: module.rindex("}")], MLIR_DRIVER, *lines, "return\n}\n}"])
    runner = ["mlir-cpu-runner-19", "-e", "main", "--entry-point-result=void"]
    return shell(runner, shell(TO_LLVM.split(), text))


def c_literal(value):
    if type(value) is not float:
        return f"(int64_t){bits_of(value)}u"
    return value.hex().replace("inf", "INFINITY").replace("nan", "NAN")


def run_c(module, calls, results, folder):
    lines = [
        shell([IRHOST, "--language=mlir", "-", "--emit=c"], module),
        C_DRIVER,
        "int main(void) {",
    ]
    for name, arguments in calls:
        kind = "double" if results[name] == "f64" else "int64_t"
        lines.append(f"RUN({kind}, {name}({', '.join(map(c_literal, arguments))}))")
    shell(
        ["cc", "-O1", "-fno-inline", "-o", folder / "run", "-xc", "-", "-lm"],
        "\n".join([*lines, "}"]),
    )
    return shell([folder / "run"])


def agrees(report, expected):
    if not re.fullmatch("[01]{64}=", report):
        return expected is None
    bits = int(report[63::-1], 2)
    is_nan = type(expected) is float and math.isnan(expected)
    return (
        bits & 2**63 - 1 > 0x7FF << 52
        if is_nan
        else expected is not None and bits == bits_of(expected)
    )


def judge(source, calls):
    """How many calls there are, how many trap, and how many runs disagree."""
    expected, faults = list(expected_results(source, calls)), 0
    with tempfile.TemporaryDirectory() as top:
        path = Path(top, "functions.py")
        path.write_text(source)
        lowered, optimised = shell([IRHOST, *LOWER, path]), shell([IRHOST, *LOWER, *OPTIMISE, path])
        results = dict(re.findall(r"func\.func @(\w+)\(.*\) -> (\w+)", lowered))
        ways = {"MLIR": (run_mlir, lowered), "C": (run_c, lowered), "optimised": (run_c, optimised)}
        for way, (run, module) in ways.items():
            reports = run(module, calls, results, Path(top)).split("|")[1:]
            for call, report, wanted in zip(calls, reports, expected, strict=True):
                if not agrees(report, wanted):
                    faults += 1
                    print(f"{way}: {call} should give {wanted}, not {report!r}")
    return len(calls), expected.count(None), faults


def judge_random(seed):
    generator = programs.Generator(random.Random(seed))
    functions = [generator.function() for _ in range(BATCH)]
    source = "\n".join([programs.HEAD, *(text for _, text, _ in functions)])
    counts = judge(source, [(name, arguments) for name, _, each in functions for arguments in each])
    if counts[2]:
        print(f"to repeat those: SEED={seed} FUNCTIONS={BATCH}")
    return counts


def summarise(title, counts):
    calls, traps, faults = map(sum, zip(*counts))
    print(f"{title}: {calls} calls, of which {traps} trap, each run in 3 ways: {faults} disagree")
    return faults


def main():
    calls = [(name, arguments) for name, each in KERNELS.items() for arguments in each]
    kernels = judge((EXAMPLES / "kernels.py").read_text(), calls)
    faults = summarise(f"{len(KERNELS)} kernels", [kernels])
    first, batches = (
        int(os.environ.get("SEED", "1")),
        int(os.environ.get("FUNCTIONS", "500")) // BATCH,
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = list(pool.map(judge_random, range(first, first + batches)))
    return faults + summarise(f"{batches * BATCH} random functions", counts)


if __name__ == "__main__":
    sys.exit(bool(main()))
