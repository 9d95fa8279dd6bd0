"""Rows for scopes and for the optimising passes, on typescript.js."""

import tempfile
from pathlib import Path

from timing import CACHE, IRHOST, compare, measure, row, run_once

TYPESCRIPT = CACHE / "bench-javascript/node_modules/typescript/lib/typescript.js"
CLOSURE = CACHE / "closure/node_modules/google-closure-compiler-linux/compiler"
SCOPES = [IRHOST, "-q", "-e", "return function(root) root:scope() end", TYPESCRIPT]
RENAME = [IRHOST, "--pass", "javascript.rename-locals"]

compare(
    "parse and scopes",
    SCOPES,
    "eslint-scope",
    ["node", Path(__file__).parent / "scopes.mjs", TYPESCRIPT],
    10,
    runs=3,
)
scopes, parse = measure(SCOPES, [IRHOST, "-q", TYPESCRIPT], runs=11)
row(
    "  to parsing alone",
    f"{scopes.cpu * 1e3:.1f} ms, against {parse.cpu * 1e3:.1f} ms",
    scopes.cpu / parse.cpu,
    1.5,
    at_most=True,
)

with tempfile.TemporaryDirectory() as top:
    ours, theirs, large = (Path(top, name) for name in ("ours.js", "theirs.js", "large.js"))
    (mine,) = measure(
        [*RENAME, "--pass", "javascript.optimize", "--format", "compact", "-o", ours, TYPESCRIPT],
        runs=3,
    )
    peer = run_once(
        [
            CLOSURE,
            "-O",
            "SIMPLE",
            "-W",
            "QUIET",
            "--language_in",
            "UNSTABLE",
            "--js_output_file",
            theirs,
            "--js",
            TYPESCRIPT,
        ]
    )
    row(
        "optimise, rename and compact",
        f"{mine.cpu:.1f} s, Closure {peer.cpu:.1f} s",
        peer.cpu / mine.cpu,
        5,
    )
    print(f"  output: {ours.stat().st_size} bytes, Closure {theirs.stat().st_size}")

    large.write_bytes(TYPESCRIPT.read_bytes() * 10)
    ten, one = measure([*RENAME, large], [*RENAME, TYPESCRIPT], runs=1)
    row(
        "rename every local, ten times the size",
        f"{ten.cpu:.1f} s, against {one.cpu:.1f} s",
        ten.cpu / one.cpu,
        13,
        at_most=True,
    )
