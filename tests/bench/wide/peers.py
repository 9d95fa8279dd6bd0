"""The features of the command line that another tool has too, on JavaScript."""

import tempfile
from pathlib import Path

from inputs import is_wanted
from timing import CACHE, IRHOST, compare

ESBUILD = next(CACHE.glob("bench-wide/node_modules/@esbuild/*/bin/esbuild"))
AST_GREP = next(CACHE.glob("bench-javascript/node_modules/@ast-grep/cli-*/ast-grep"))
LODASH = (CACHE / "bench-javascript/node_modules/lodash/lodash.js").read_text()
OXC = ["node", Path(__file__).parent / "../javascript/oxc.mjs"]
PATTERN = "$F($A)"

with tempfile.TemporaryDirectory() as top:
    path = Path(top, "in.js")
    small = "function f(a) {\n  return g(a) + 1;\n}\n" * 50
    for size, text in ("2 KB", small), ("1 MB", LODASH * 2), ("10 MB", LODASH * 20):
        path.write_text(text)
        jobs = {
            "--format pretty": (["--format", "pretty"], "esbuild", [ESBUILD, path]),
            "--format compact": (
                ["--format", "compact"],
                "esbuild",
                [ESBUILD, "--minify-whitespace", path],
            ),
            "--dump json": (["--dump", "json"], "oxc", [*OXC, "dump", path]),
            "--find": (
                ["--find", PATTERN],
                "ast-grep",
                [AST_GREP, "run", "-l", "js", "-p", PATTERN, "--stdin"],
            ),
        }
        for job, (options, name, peer) in jobs.items():
            if is_wanted(title := f"javascript: {job}, {size}"):
                compare(title, [IRHOST, *options, path], name, peer, 2, runs=5, stdin=path)
