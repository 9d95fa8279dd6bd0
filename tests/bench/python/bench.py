"""Rows for a rule and for parsing, on the standard library and on one small file."""

import shutil
import sysconfig
import tempfile
from pathlib import Path

from timing import CACHE, IRHOST, compare, measure, on_copy, row

AST_GREP = next(CACHE.glob("bench-python-js/node_modules/@ast-grep/cli-*/ast-grep"))
PATTERN, REPLACEMENT = "len($X) == 0", "not $X"
OURS = [IRHOST, "--write", "-q", "--rule", PATTERN, REPLACEMENT]
THEIRS = [AST_GREP, "run", "-l", "py", "-p", PATTERN, "-r", REPLACEMENT, "-U"]
# A script that takes the root cannot be spared any file.
PARSE = [IRHOST, "-q", "--language", "python", "-e", "return function() end"]
RUFF = [
    "ruff",
    "check",
    "--isolated",
    "--no-cache",
    "--exclude=",
    "--target-version",
    "py311",
    "--exit-zero",
]
UNUSED_IMPORTS = [IRHOST, "--pass", "python.check-unused-imports"]


def copy_library(target):
    """Less the tests of lib2to3, which are Python 2."""
    library = Path(sysconfig.get_path("stdlib"))
    for path in library.rglob("*.py"):
        name = path.relative_to(library)
        if not name.as_posix().startswith(("site-packages/", "lib2to3/tests/")):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target / name)


def rewrite(job, folder, scratch, target, runs):
    ours, theirs = (on_copy(folder, scratch, command) for command in (OURS, THEIRS))
    compare(job, ours, "ast-grep", theirs, target, runs=runs)


def check(job, ours, rule, path, runs):
    compare(job, [*ours, path], "ruff", [*RUFF, "--select", rule, path], 2, runs=runs)


with tempfile.TemporaryDirectory() as name:
    library, small, scratch = (Path(name, each) for each in ("library", "small", "scratch"))
    copy_library(library)
    small.mkdir()
    (small / "a.py").write_text("if len(items) == 0:\n    print('none')\n")

    rewrite("Python: one rule, standard library", library, scratch, 10, 5)
    rewrite("Python: one rule, two lines", small, scratch, 2, 51)
    check("Python: parse, standard library", PARSE, "B002", library, 7)
    check("Python: parse, two lines", PARSE, "B002", small, 51)
    check("Python: unused imports, standard library", UNUSED_IMPORTS, "F401", library, 7)

    text = (library / "_pydecimal.py").read_bytes()
    sizes = [Path(name, f"{times}.py") for times in (10, 100)]
    for path in sizes:
        path.write_bytes(text * int(path.stem))
    rule = [IRHOST, "--rule", "return $X", "log()\nreturn $X"]
    once, tenfold = measure(*([*rule, path] for path in sizes), runs=3)
    detail = f"{tenfold.cpu * 1e3:.1f} ms, against {once.cpu * 1e3:.1f} ms"
    row("Python: many edits, ten times the size", detail, tenfold.cpu / once.cpu, 12, at_most=True)
