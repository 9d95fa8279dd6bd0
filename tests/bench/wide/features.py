"""A row gives the whole process on 2 KB and on 1 MB, what one operation of a script costs on 1 MB,
and how the time grows from there to 10 MB. For a script, that is the time of its operations alone."""

import statistics
import subprocess
import tempfile
from pathlib import Path

from inputs import LANGUAGES, is_wanted
from timing import IRHOST, measure, row

SIZES = (2_000, 1_000_000, 10_000_000)
SCRIPT = Path(__file__).with_name("features.lua")
IN_LUA = "walk read write list map find match text location construct snippet scopes cfg render"


def commands(language):
    rule = ["--rule", language.pattern, language.replacement]
    return {
        "parse": ["-q"],
        "--format pretty": ["--format", "pretty"],
        "--format compact": ["--format", "compact"],
        "--dump tree": ["--dump", "tree"],
        "--dump json": ["--dump", "json"],
        "--find": ["--find", language.pattern],
        "--rule": rule,
        "--diff": [*rule, "--diff"],
    }


def in_script(command, runs):
    """How many operations the script makes, and their median time."""
    lines = [subprocess.check_output(command).split() for _ in range(runs)]
    return int(lines[0][0]), statistics.median(float(line[1]) for line in lines)


def time_language(name, language, folder):
    inputs = [language.write(folder / str(size), size) for size in SIZES]
    scale = inputs[2][0].stat().st_size / inputs[1][0].stat().st_size / 10
    for feature, options in commands(language).items():
        if is_wanted(f"{name}: {feature}"):
            small, large, huge = measure(*([IRHOST, *options, *each] for each in inputs), runs=3)
            detail = f"{small.cpu * 1e3:.1f} ms, {large.cpu * 1e3:.0f} ms"
            row(f"{name}: {feature}", detail, huge.cpu / large.cpu / scale, 13, at_most=True)
    for feature in IN_LUA.split():
        if feature in language.lacks.split() or not is_wanted(f"{name}: Lua, {feature}"):
            continue
        arguments = {"feature": feature, "pattern": language.pattern, "new": language.replacement}
        options = [word for key in arguments for word in ("--arg", f"{key}={arguments[key]}")]
        runs = [[IRHOST, "-q", "-s", SCRIPT, *options, *each] for each in inputs]
        small, large = measure(*runs[:2], runs=3)
        (count, one), (more, ten) = in_script(runs[1], 5), in_script(runs[2], 3)
        detail = (
            f"{small.cpu * 1e3:.1f} ms, {large.cpu * 1e3:.0f} ms, {one / count * 1e9:.0f} ns each"
        )
        growth = ten / more / (one / count) * 10
        row(f"{name}: Lua, {feature}", detail, growth, 15, at_most=True)


with tempfile.TemporaryDirectory() as top:
    for name, language in LANGUAGES.items():
        time_language(name, language, Path(top))
