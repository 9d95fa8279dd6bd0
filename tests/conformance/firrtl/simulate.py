"""Takes each design through Yosys, each bundled transform and `--emit verilog`, and simulates the
result beside the original in Icarus, on random input."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
IRHOST = os.environ["IRHOST"]
CYCLES = int(os.environ.get("CYCLES", "1000"))
LOWER = "proc; opt -nodffe -nosdff; memory; opt -nodffe -nosdff; dffunmap; opt_clean"
TRANSFORMS = [
    "split-expressions",
    "inline-literals",
    "fold-constants",
    "remove-dead-code",
    "cover-statements",
    "cover-ports",
]


def run(*words, folder):
    done = subprocess.run(
        words, cwd=folder, capture_output=True, text=True, timeout=120, check=False
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return done.stdout


def ports_of(verilog, name):
    header = re.search(rf"^module {name} \((.*?)\);", verilog, re.MULTILINE | re.DOTALL)[1]
    return [
        (direction, int(high or 0) + 1, port)
        for direction, high, port in re.findall(r"(input|output) (?:\[(\d+):0\] )?(\w+)", header)
    ]


def bench(name, ports):
    """Half of the inputs are all zeroes or all ones in part, where the corner cases lie."""
    inputs = [(w, p) for d, w, p in ports if d == "input" and p not in ("clk", "reset")]
    outputs = [(w, p) for d, w, p in ports if d == "output" and p != "coverage"]
    covered = next((w for _, w, p in ports if p == "coverage"), 0)

    def wired(prefix):
        shared = [f".{p}({p})" for d, _, p in ports if d == "input"]
        return ", ".join(shared + [f".{p}({prefix}_{p})" for _, p in outputs])

    def joined(prefix):
        return "{" + ", ".join(f"{prefix}_{p}" for _, p in outputs) + "}"

    random = "{$random, $random, $random}"
    return f"""module bench;
  reg clk = 0, reset = 1;
  integer cycle, wrong = 0, known = 0;
  reg [{covered}:0] hit = 0;
  wire [{covered}:0] coverage;
  {"".join(f"reg [{w - 1}:0] {p} = 0;" for w, p in inputs)}
  {"".join(f"wire [{w - 1}:0] old_{p}, new_{p};" for w, p in outputs)}
  {name} original ({wired("old")});
  new_{name} transformed ({wired("new")}{", .coverage(coverage)" if covered else ""});
  initial begin
    for (cycle = 0; cycle < {CYCLES}; cycle = cycle + 1) begin
      reset = cycle % 300 < 3;
      {"".join(f"{p} = {w} > 5 && $random & 1 ? $signed({random}) >>> ($random & 127) : {random};" for w, p in inputs)}
      #1 if (^{joined("old")} !== 1'bx) begin
        known = known + 1;
        if ({joined("old")} !== {joined("new")}) wrong = wrong + 1;
        if (cycle > 3) hit = hit | coverage;
      end
      clk = 1;
      #1 clk = 0;
    end
    $display("result %0d %0d %b", known, wrong, hit);
  end
endmodule
"""


def judge(name, passes, folder):
    """Returns a line for the report, and whether all was right."""
    steps = [word for each in [*passes, "prefix-modules"] for word in ("--pass", f"firrtl.{each}")]
    run(IRHOST, *steps, "--arg", "prefix=new_", "-o", "new.fir", f"{name}.fir", folder=folder)
    verilog = run(IRHOST, "--emit", "verilog", "new.fir", folder=folder)
    (folder / "new.v").write_text(verilog)
    (folder / "bench.v").write_text(bench(name, ports_of(verilog, f"new_{name}")))
    run("iverilog", "-DPRINT_COVER", "bench.v", "new.v", HERE / f"{name}.v", folder=folder)
    printed = run("vvp", "-n", "a.out", folder=folder)
    known, wrong, hit = re.search(r"result (\d+) (\d+) .(\w*)", printed).groups()
    line = f"{known} cycles compared, {wrong} differ"
    right = int(known) > CYCLES * 0.9 and wrong == "0"
    if "cover-ports" in passes:
        line += f"; {hit.count('1')} of {len(hit)} bits hit"
        right &= hit.count("1") > len(hit) / 2
    if "cover-statements" in passes:
        fired = len(set(re.findall(r"^cover .*", printed, re.MULTILINE)))
        line += f"; {fired} covers fired"
        right &= fired > 0
    return line, right


def main():
    failed = False
    with tempfile.TemporaryDirectory() as top:
        for name in ["alu", "fifo", "processor"]:
            # Yosys 0.23 cannot write a module that has parameters, as the ALU's lanes do.
            flatten = "proc; flatten;" if name == "alu" else ""
            script = f"hierarchy -top {name}; {flatten} {LOWER}; write_firrtl {name}.fir"
            run("yosys", "-q", "-p", script, HERE / f"{name}.v", folder=top)
            for passes in [[], *([each] for each in TRANSFORMS), TRANSFORMS]:
                line, right = judge(name, passes, Path(top))
                label = "all" if len(passes) > 1 else passes[0] if passes else "prefix-modules"
                print(f"{name:<10} {label:<18} {line}{'' if right else '  WRONG'}", flush=True)
                failed |= not right
    return failed


if __name__ == "__main__":
    sys.exit(main())
