"""disturb.py LIBRARY SCRATCH: makes one call after another fail, or kills irhost there.

A run that ends with status 0 must have done all that an undisturbed one does. Any other must have
status 1 or 2 and say why. Each file is then old or new, and nothing is left behind.

$TRIES is how many of the calls of one kind are tried in one run, spread evenly over them all.
"""

import os
import re
import signal
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import scenes

LIBRARY, FOLDER = sys.argv[1], Path(sys.argv[2], "project")
TRIES = int(os.environ.get("TRIES", "12"))

MEMORY = ["malloc", "calloc", "realloc", "mmap"]
FILES = [
    "open",
    "fopen64",
    "read",
    "pread",
    "write",
    "close",
    "fstat",
    "fchown",
    "fchmod",
    "fallocate",
    "ftruncate",
    "rename",
    "realpath",
    "scandir",
]

runs, faults = Counter(), 0


class Trial:
    """One command, and what it does when nothing goes wrong."""

    def __init__(self, name, *options):
        self.name, self.options = name, options
        scenes.lay_out(FOLDER, scenes.SCENES[name], 3)
        self.old = scenes.contents(FOLDER)
        self.clean, self.counts = self.run("")
        self.new = scenes.contents(FOLDER)
        assert self.clean.returncode == 0 and " 0 unchanged" in self.clean.stderr, self.clean.stderr

    def run(self, choice):
        arguments = scenes.lay_out(FOLDER, scenes.SCENES[self.name], 3)
        result = scenes.run(FOLDER, [*self.options, *arguments], LD_PRELOAD=LIBRARY, DISTURB=choice)
        result.stderr, _, report = result.stderr.partition("\ndisturb: ")
        return result, {key: int(value) for key, value in re.findall(r"(\w+)=(-?\d+)", report)}

    def file_faults(self, result, call, effect):
        found = scenes.contents(FOLDER)
        copies = [found.pop(path) for path in list(found) if ".irhost-" in path]
        # A file with two names is overwritten in place. If that fails half way, its copy stays.
        torn = [
            path for path in found if found[path] not in (self.old.get(path), self.new.get(path))
        ]
        is_saved = (
            call in ("write", "ftruncate")
            and len(torn) == 2
            and self.new["second-name"] in copies
            and "second-name" in torn
            and "its new text is in" in result.stderr
        )
        if (torn and not is_saved) or self.old.keys() - found.keys():
            yield f"damaged: {torn}"
        if copies and effect != "kill" and "its new text is in" not in result.stderr:
            yield "a temporary file is left"
        if result.returncode == 0 and found != self.new:
            yield "status 0, but the work is not done"

    def faults(self, call, count, effect):
        result, counts = self.run(f"{call} {count} {effect}")
        yield from self.file_faults(result, call, effect)
        # glibc's iconv_open() reports some failed allocations as an encoding that it does not know.
        cause = "memory|unknown encoding" if call in MEMORY else "error: "
        if result.returncode == 0:
            if (result.stdout, result.stderr) != (self.clean.stdout, self.clean.stderr):
                yield "status 0, but the output differs"
        elif effect == "kill" and result.returncode == -signal.SIGKILL:
            return
        elif result.returncode not in (1, 2) or not re.search(cause, result.stderr):
            yield f"status {result.returncode}: {re.findall('.*error.*', result.stderr)[:2]}"
        for kind in ("blocks", "files") if call in FILES and "-j1" in self.options else ():
            # libgit2 keeps its last error, and its own leaks are not ours to find.
            if "--diff" not in self.options and counts.get(kind, 0) > self.counts[kind]:
                yield f"{counts[kind] - self.counts[kind]} more {kind} are left"

    def disturb(self, calls, effects, tries):
        global faults
        for call in calls:
            total = self.counts[call]
            for turn, count in enumerate(range(total, 0, -max(1, -(-total // tries)))):
                for effect in effects if total <= tries else [effects[turn % len(effects)]]:
                    runs[call] += 1
                    for fault in self.faults(call, count, effect):
                        faults += 1
                        print(
                            f"  {self.name} {' '.join(self.options)}, {call} {count} {effect}: {fault}"
                        )


for name in sys.argv[3:] or scenes.SCENES:
    Trial(name, "--write", "-j1").disturb(MEMORY, ["fail", "stay"], TRIES)
    Trial(name, "--write", "--diff", "-j4").disturb(
        [*MEMORY, "pthread_create"], ["fail", "stay"], TRIES
    )
# Files are read and written alike in every language, so one is tried at every call.
for options in (["--write", "-j1"], ["--write", "-j4"], ["-o", "out/", "-j1"]):
    Trial("javascript", *options).disturb(FILES, ["fail", "kill"], sys.maxsize)

assert all(runs[call] for call in MEMORY + FILES), f"some call was never made: {runs}"
memory = sum(runs[call] for call in MEMORY)
print(
    f"{memory} runs short of memory, {runs.total() - memory} with another failure or a kill: {faults} faults"
)
sys.exit(faults > 0)
