"""For each language: code of about a given size, and a rule that applies to it."""

import itertools
import json
import os
import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from generated import firrtl, mlir
from programs import Programs, source
from timing import CACHE

GRAMMAR = Path(__file__).parent / "../../../examples/tiny/grammar.lua"


def is_wanted(row):
    return re.search(os.environ.get("ONLY", ""), row)


def joined(paths, size):
    """Whole files, taken in turn until they fill `size` bytes."""
    texts = []
    for path in itertools.cycle(sorted(paths)):
        text = re.sub(r"from __future__.*|\A#!.*", "", path.read_text())
        if len(text) <= size * 2:
            texts.append(text)
            if (size := size - len(text)) < 500:
                return "\n".join(texts)


def javascript(size):
    return joined((CACHE / "bench-javascript/node_modules/three/src").rglob("*.js"), size)


def typescript(size):
    return joined((CACHE / "bench-wide/node_modules/rxjs/src/internal").rglob("*.ts"), size)


def python(size):
    return joined(Path(sysconfig.get_path("stdlib")).glob("[a-z]*.py"), size)


def tree(size):
    functions = ",\n".join(Programs(3).functions(json.dumps, size))
    return f'{{"type": "Program", "fields": {{"functions": [{functions}]}}}}\n'


@dataclass
class Language:
    extension: str
    text: callable
    pattern: str
    replacement: str
    lacks: str = ""  # features

    def write(self, path, size):
        path = path.with_suffix(self.extension)
        path.write_text(self.text(size))
        return [path, *(["--language", GRAMMAR] if self.extension == ".tiny" else [])]


NAME = '{"type": "Name", "fields": {"name": $N}}'
LANGUAGES = {
    "javascript": Language(".js", javascript, "$F($A)", "$F($A, 0)"),
    "typescript": Language(".ts", typescript, "$F($A)", "$F($A, 0)"),
    "python": Language(".py", python, "$F($A)", "$F($A, 0)"),
    "firrtl": Language(
        ".fir",
        lambda size: firrtl(size // 120_000 + 1, min(size // 1200 + 1, 100)),
        "add($A, $B)",
        "sub($A, $B)",
        "cfg",
    ),
    "mlir": Language(
        ".mlir",
        lambda size: mlir(size // 8000 + 1),
        "arith.addi $A, $B : $T",
        "arith.subi $A, $B : $T",
        "cfg scopes",
    ),
    "json": Language(".json", tree, NAME, NAME.replace("Name", "Word"), "cfg scopes"),
    "grammar": Language(
        ".tiny",
        lambda size: "".join(Programs(3).functions(source, size)),
        "$A + $B",
        "$A - $B",
        "cfg scopes",
    ),
}
