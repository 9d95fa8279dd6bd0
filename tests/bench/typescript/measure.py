"""The rows of the TypeScript benchmark. Each peer skips the files that cannot match, as irhost does."""

import os
import shutil
import tempfile
from pathlib import Path

from timing import CACHE, IRHOST, measure, on_copy, row

MODULES = CACHE / "typescript-bench/node_modules"
PACKAGES = ["rxjs", "zod", "@tanstack/query-core", "react-native-paper", "mobx"]
RULES = {
    "few": ("console.log", "logger.debug"),
    "many": ("z.string", "schema.text"),
}
RUNS = int(os.environ.get("RUNS", "7"))
AST_GREP = next(MODULES.glob("@ast-grep/cli-*/ast-grep"))
WITH_GREP = (
    'grep -rlZF --include="*.ts" --include="*.tsx" "$1" "$4" | xargs -0 "$0" run -p "$2" -r "$3" -U'
)


def time_rule(job, old, fresh, tree, scratch):
    pattern, replacement = f"{old}($$$A)", f"{fresh}($$$A)"
    commands = {
        "irhost": [IRHOST, "--write", "--rule", pattern, replacement],
        "oxc": ["node", Path(__file__).with_name("oxc.mjs"), old, fresh],
        "ast-grep": ["sh", "-c", WITH_GREP, AST_GREP, old, pattern, replacement],
    }
    ours, *costs = measure(*(on_copy(tree, scratch, each) for each in commands.values()), runs=RUNS)
    cpu, peer = min(zip((cost.cpu for cost in costs), list(commands)[1:]))
    row(job, f"{ours.cpu * 1e3:.1f} ms, {peer} {cpu * 1e3:.1f} ms", cpu / ours.cpu, 5)


def time_javascript(baseline):
    script = MODULES / "typescript/lib/typescript.js"
    ours, theirs = measure([IRHOST, script], [baseline, script], runs=RUNS)
    detail = f"{ours.cpu * 1e3:.1f} ms, baseline {theirs.cpu * 1e3:.1f} ms"
    row("read typescript.js", detail, ours.cpu / theirs.cpu, 1.03, at_most=True)


with tempfile.TemporaryDirectory() as top:
    sources = Path(top, "tree")
    for package in PACKAGES:
        shutil.copytree(MODULES / package / "src", sources / package)
    for path in list(sources.rglob("*.js")):
        path.unlink()
    count = len(list(sources.rglob("*.ts*")))
    for matches, rule in RULES.items():
        time_rule(
            f"a rule with {matches} matches, {count} files", *rule, sources, Path(top, "copy")
        )
if "BASELINE" in os.environ:
    time_javascript(os.environ["BASELINE"])
else:
    print("JavaScript beside another build: skipped, as BASELINE is not set")
