"""races.py SCRATCH: four workers must not race, and must give just what one gives."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import scenes

FOLDER = Path(sys.argv[1], "project")
FILES = int(os.environ.get("FILES", "40"))

IN_EVERY_LANGUAGE = [
    ["--write", "--diff", "--time-passes", "--verify-each"],
    ["-o", "out/", "--format", "pretty", "--diagnostics", "sarif", "--depfile", "out.d"],
    ["--dump", "json"],
]
BACK_ENDS = [
    ("javascript", ["-o", "out/", "--source-map", "--pass", "javascript.rename-locals"]),
    ("typescript", ["-o", "out/", "--pass", "typescript.strip-types"]),
    ("firrtl", ["-o", "out/", "--emit", "verilog"]),
    ("mlir", ["-o", "out/", "--emit", "c"]),
    ("grammar", ["-o", "out/", "--script", str(scenes.TINY / "targets.lua")]),
]


def outcome(scene, options, workers):
    arguments = scenes.lay_out(FOLDER, scene, FILES)
    (FOLDER / f"src/1-broken.{scene.extension}").write_text("( ] ?")
    result = scenes.run(FOLDER, [*arguments, *options, f"-j{workers}"])
    files = scenes.contents(FOLDER)
    # Times differ from run to run.
    said = "" if "--time-passes" in options else result.stderr
    return result, (result.returncode, result.stdout, said, files)


faults = 0
trials = [(name, options) for name in scenes.SCENES for options in IN_EVERY_LANGUAGE] + BACK_ENDS
for name, options in trials:
    _, alone = outcome(scenes.SCENES[name], options, 1)
    result, together = outcome(scenes.SCENES[name], options, 4)
    # Only the broken file may fail.
    errors = result.stderr.count("error:") + result.stdout.count('"level": "error"')
    if (
        "ThreadSanitizer" in result.stderr
        or together != alone
        or (result.returncode, errors) != (1, 1)
    ):
        faults += 1
        report = result.stderr[max(result.stderr.find("WARNING: ThreadSanitizer"), 0) :]
        print(
            f"  {name} {' '.join(options)}: status {result.returncode}, {errors} errors\n{report[:3000]}"
        )
print(f"{len(trials)} runs of four workers on {FILES + 3} files: {faults} faults")
sys.exit(faults > 0)
