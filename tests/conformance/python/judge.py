"""What the parts of the Python suite share: running irhost, and comparing its trees with CPython's."""

import ast
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import tokenize
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
sys.setrecursionlimit(20000)
sys.set_int_max_str_digits(4300)

IRHOST = os.environ["IRHOST"]
HERE = Path(__file__).resolve().parent
temporary = tempfile.TemporaryDirectory()
SCRATCH = Path(temporary.name)
UNREAD_FIELDS = {"type_comment", "type_ignores"}
# JSON cannot hold bytes.
BYTES_AS_HEX = """return { Constant = function(node)
  if node.kind == "bytes" then
    node.value = node.value:gsub(".", function(c) return ("%02x"):format(c:byte()) end)
  end
end }"""


def irhost(*words):
    return subprocess.run(
        [IRHOST, *map(str, words)],
        cwd=SCRATCH,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def errors_in(run):
    """Each file's first error, by its path."""
    found = re.findall(r"^([^:\n]+)(?::\d+:\d+)?: error: (.*)", run.stderr, re.MULTILINE)
    if run.returncode not in (0, 1) or (run.returncode and not found):
        sys.exit(f"{run.args} ended with status {run.returncode}:\n{run.stderr[-2000:]}")
    return dict(reversed(found))


def library_files():
    """(name, bytes) for each file of the libraries in $LIBRARIES."""
    for folder in map(Path, os.environ["LIBRARIES"].split(os.pathsep)):
        for path in sorted(folder.rglob("*.py")):
            is_left_out = {"site-packages", "crashers", "test_crashers.py"} & set(path.parts)
            if path.is_file() and not is_left_out:
                yield Path(folder.name, path.relative_to(folder)), path.read_bytes()


def save(path, data):
    (SCRATCH / path).parent.mkdir(parents=True, exist_ok=True)
    (SCRATCH / path).write_bytes(data)


def parse(data):
    """CPython's tree, or None if it refuses the text."""
    try:
        return ast.parse(data)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None


def dumped(folder, name):
    return json.loads((SCRATCH / folder / name).with_suffix(".json").read_bytes())


def line_starts(data):
    """Where each line starts, in bytes of UTF-8."""
    encoding = tokenize.detect_encoding(io.BytesIO(data.replace(b"\r", b"\n")).readline)[0]
    if encoding == "utf-8-sig":
        return [3] + [end.end() for end in re.finditer(rb"\r\n?|\n", data)]
    return [0] + [end.end() for end in re.finditer(rb"\r\n?|\n", data.decode(encoding).encode())]


def plain(value):
    """A value with its type, and with surrogates paired as JSON pairs them."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass")
    return type(value), value


def constant_fields(node):
    if node.value is Ellipsis:
        return None, "ellipsis"
    if isinstance(node.value, bytes):
        return node.value.hex(), "bytes"
    if isinstance(node.value, complex):
        return node.value.imag, "complex"
    return node.value, node.kind


def difference(ours, theirs, lines=None):
    """How a dumped tree differs from CPython's, or None. With `lines`, positions count too."""
    pending = [(ours, theirs, theirs)]
    while pending:
        mine, node, parent = pending.pop()
        if isinstance(node, list) and len(mine) == len(node):
            pending += [(a, b, parent) for a, b in zip(mine, node)]
            continue
        if isinstance(node, ast.AST) and isinstance(mine, dict):
            parent, found, wanted = node, [mine["type"]], [type(node).__name__]
            if lines and hasattr(node, "lineno"):
                found += mine["span"]
                wanted.append(lines[node.lineno - 1] + node.col_offset)
                wanted.append(lines[node.end_lineno - 1] + node.end_col_offset)
            if found == wanted and isinstance(node, ast.Constant):
                found = [plain(mine["fields"][name]) for name in ("value", "kind")]
                wanted = list(map(plain, constant_fields(node)))
            elif found == wanted:
                pending += [
                    (mine["fields"][name], getattr(node, name), node)
                    for name in node._fields
                    if name not in UNREAD_FIELDS
                ]
        else:
            found, wanted = mine, type(node).__name__ if isinstance(node, ast.AST) else node
        if found != wanted:
            place = f"{type(parent).__name__} on line {getattr(parent, 'lineno', '?')}"
            return f"{place}: found {str(found)[:150]}, expected {str(wanted)[:150]}"
    return None


def conclude(title, faults):
    for fault in faults[:25]:
        print(f"  {fault}")
    print(f"{title}: {len(faults)} faults" if faults else f"{title}: all agree")
    return not faults
