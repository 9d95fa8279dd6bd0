"""Each program times its own run over the data, so that reading it and compiling are left out."""

import random
import statistics
import subprocess
import tempfile
from pathlib import Path

from timing import IRHOST, measure, row

HERE = Path(__file__).parent
EXAMPLES = HERE.parents[2] / "examples/staging"


def write_table(path, rows):
    chance = random.Random(1)
    with open(path, "w") as file:
        file.write("name,region,people\n")
        for _ in range(rows):
            name = "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(4, 12)))
            region = chance.choice(["north", "south", "east", "west"])
            file.write(f"{name},{region},{chance.randint(0, 99999)}\n")


def lua(script, **arguments):
    words = [word for pair in arguments.items() for word in ("--arg", "{}={}".format(*pair))]
    return [IRHOST, "--script", HERE / script, *words]


def seconds(*commands, runs=5):
    """Each prints its answer, and then its time."""
    rounds = [
        [subprocess.check_output(command, text=True).split() for command in commands]
        for _ in range(runs)
    ]
    answers = {tuple(words[:-1]) for each in rounds for words in each}
    assert len(answers) == 1, f"the answers differ: {answers}"
    return [statistics.median(float(words[-1]) for words in times) for times in zip(*rounds)]


with tempfile.TemporaryDirectory() as folder:
    table, plain = Path(folder, "table.csv"), Path(folder, "plain")
    write_table(table, 200_000)
    subprocess.run(["cc", "-O2", HERE / "plain.c", "-o", plain], check=True)
    for job in ("matcher", "query"):
        ways = [
            lua("jobs.lua", job=job, way=way, file=table, examples=EXAMPLES)
            for way in ("staged", "unstaged")
        ]
        staged, unstaged, in_c = seconds(*ways, [plain, job, table])
        ours = f"{staged * 1e3:.1f} ms"
        row(f"staged {job}", f"{ours}, unstaged {unstaged * 1e3:.0f} ms", unstaged / staged, 20)
        row(
            f"staged {job} over plain C",
            f"{ours}, plain C {in_c * 1e3:.1f} ms",
            staged / in_c,
            1.25,
            at_most=True,
        )

small, large = measure(*(lua("growth.lua", size=size) for size in (10_000, 100_000)), runs=3)
row(
    "staging 100,000 operations over 10,000",
    f"{large.cpu:.2f} s, {small.cpu:.2f} s",
    large.cpu / small.cpu,
    12,
    at_most=True,
)
