"""Times whole processes side by side. Each suite's run.sh installs its peers and runs a script that
uses this. CPU time is user plus system; runs alternate, and medians are compared."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

IRHOST = os.environ["IRHOST"]
CACHE = Path(os.environ["IRHOST_CACHE"])


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def run_once(command, stdin=None):
    """`command` is a list of words, or a function that readies a run and returns one."""
    words = [str(word) for word in (command() if callable(command) else command)]
    with open(stdin or os.devnull, "rb") as source, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(words, stdin=source, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * 1024 / 1e6)


def measure(*commands, runs=7, stdin=None):
    """The median cost of each command, after one run to warm caches."""
    rounds = [[run_once(command, stdin) for command in commands] for _ in range(runs + 1)][1:]
    return [
        Cost(
            *(
                statistics.median(getattr(cost, f) for cost in costs)
                for f in ("cpu", "wall", "megabytes")
            )
        )
        for costs in zip(*rounds)
    ]


def row(job, detail, ratio, target, at_most=False):
    met = ratio <= target if at_most else ratio >= target
    goal = f"{'at most' if at_most else 'at least'} {target:g}"
    print(
        f"{job:<44} {detail:<46} {ratio:6.2f}  {goal:<13} {'met' if met else 'MISSED'}", flush=True
    )


def compare(job, ours, peer_name, peer, target, **options):
    """Prints how many times as fast as a peer irhost is, and returns both costs."""
    mine, theirs = measure(ours, peer, **options)
    row(
        job,
        f"{mine.cpu * 1e3:.1f} ms, {peer_name} {theirs.cpu * 1e3:.1f} ms",
        theirs.cpu / mine.cpu,
        target,
    )
    return mine, theirs


def on_copy(folder, scratch, command):
    """A command that edits in place: each run gets a new copy of `folder` as its last word."""

    def ready():
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.copytree(folder, scratch)
        return [*command, scratch]

    return ready
