"""After random edits to real files, CPython must read the output as irhost does, with each comment
there once. irhost itself checks that it reads the output as the tree that it printed."""

import io
import os
import random
import re
import shutil
import sys
import tokenize
from collections import Counter

from judge import (
    BYTES_AS_HEX,
    HERE,
    SCRATCH,
    conclude,
    difference,
    dumped,
    errors_in,
    irhost,
    library_files,
    parse,
    save,
)

WANTED = int(os.environ.get("EDITS", "30000"))
FILES = 60
LARGEST = 12000

VARIANTS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "tabs": lambda text: re.sub(r"(?m)^(    )+", lambda m: "\t" * (len(m[0]) // 4), text).rstrip(),
    # Comments at the margin, and after most lines.
    "comments": lambda text: re.sub(
        r"(?m)(?<=[:,)\w])$", lambda m: f"  # {m.start()}", re.sub(r"(?m)^ +#", "#", text)
    ),
    # One-line suites, and statements that share a line.
    "dense": lambda text: re.sub(
        r"(?m)^( +)([\w.]+ = [^#\n]*[\w)])\n\1(?=[\w.]+[ (][=\w])(?!if|for|while|with|def|class)",
        r"\1\2; ",
        re.sub(r"(?m):\n( +)((?:return|raise|pass|break)\b.*\n)(?!\s*#|\n*\1)", r": \2", text),
    ),
}


def comments_of(text):
    """(text, "line:column") for each comment."""
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return [
        (token.string.strip(), f"{token.start[0]}:{token.start[1] + 1}")
        for token in tokens
        if token.type == tokenize.COMMENT
    ]


def comment_fault(before, after, excused):
    found = Counter(text for text, _ in after)
    # Comments may be moved onto one line, where they read as one.
    whole = "\n".join(found.elements())
    required = Counter(text for text, place in before if place not in excused)
    for text in required - found:
        if whole.count(text) < required[text]:
            return f"a comment is lost: {text[:60]}"
    known = Counter(text for text, _ in before)
    return next((f"a comment is repeated: {t[:60]}" for t in found - known if t in known), None)


def judge(name, excused):
    data = (SCRATCH / "out" / name).read_bytes()
    if name.startswith("crlf") and re.search(rb"[^\r]\n", data):
        return "a line ends in a bare line feed"
    tree = parse(data)
    if not tree:
        return "CPython refuses the output"
    return difference(dumped("json", name), tree) or comment_fault(
        inputs[name], comments_of(data.decode()), excused
    )


sources = [data for _, data in library_files() if 1500 < len(data) < LARGEST and data.isascii()]
modern = [data for data in sources if re.search(rb"\n +match \w+:|\bf'|\bf\"", data)]
faults, made, seed = [], 0, int(os.environ.get("SEED", "1"))
while made < WANTED and len(faults) < 20:
    random.seed(seed)
    for folder in ("in", "out", "json"):
        shutil.rmtree(SCRATCH / folder, ignore_errors=True)
    inputs = {}
    for index, data in enumerate(random.sample(sources, FILES) + random.sample(modern, FILES // 3)):
        variant = random.choice(list(VARIANTS))
        text = VARIANTS[variant](data.decode().replace("\r\n", "\n"))
        if (tree := parse(text)) and tree.body:
            inputs[f"{variant}/{index}.py"] = comments_of(text)
            save(f"in/{variant}/{index}.py", text.encode())
    edits = [3, 12, 60][seed % 3]
    run = irhost(
        *("-e", f'package.path = "{HERE}/../../?.lua"', "--script", HERE / "random_edits.lua"),
        *("--arg", f"seed={seed}", "--arg", f"edits={edits}", "-o", "out", "in"),
    )
    again = irhost("-e", BYTES_AS_HEX, "--dump", "json", "-o", "json", "out")
    found = errors_in(run) | errors_in(again)
    for line in filter(None, run.stdout.splitlines()):
        path, count, excused = line.split("\t")
        made += int(count)
        if path not in found and (fault := judge(path.removeprefix("in/"), set(excused.split()))):
            found[path] = fault
    faults += [f"seed {seed}, {edits} edits: {path}: {fault}" for path, fault in found.items()]
    if found and "KEEP" in os.environ:
        shutil.copytree(SCRATCH, f"{os.environ['KEEP']}/{seed}", dirs_exist_ok=True)
    seed += 1
sys.exit(not conclude(f"random edits, {made}", faults))
