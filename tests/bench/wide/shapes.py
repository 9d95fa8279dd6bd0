"""Inputs of awkward shapes, each beside a tenth of itself."""

import tempfile
from pathlib import Path

from inputs import is_wanted
from timing import IRHOST, measure, row

WARN = ["-q", "-e", "return { CallExpression = function(node) node:warn 'here' end }"]
INSERT = "return { %s = function(node) node:insert_after(node:clone()) end }"
REMOVE = "return { %s = function(node) return node:next() and {} end }"
RULE = ["--rule", "f($A)", "g($A, 1)"]


def repeated(name, item, head="", tail="\n"):
    def write(folder, count):
        (folder / name).write_text(head + item * count + tail)
        return folder / name

    return write


def numbered(name, item):
    def write(folder, count):
        (folder / name).write_text("".join(item.format(index) for index in range(count // 10)))
        return folder / name

    return write


def files(folder, count):
    for index in range(count // 10):
        path = folder / str(index // 100) / f"{index}.js"
        path.parent.mkdir(exist_ok=True)
        path.write_text("f(a);\n" if index % 2 else "h(a);\n")
    return folder


LINE, LINES = repeated("a.js", "f(é);"), repeated("a.js", "f(a); // one\n")
ARRAY = repeated("a.js", "f(a), ", "x = [", "];\n")
PYTHON = repeated("a.py", "f(a)  # one\n")
JSON = repeated("a.json", '{"type": "A"}, ', '{"type": "B", "items": [', "1]}\n")
FIRRTL = repeated(
    "a.fir",
    "    connect a, a\n",
    "FIRRTL version 4.0.0\ncircuit A :\n  public module A :\n    output a : UInt<1>\n",
)
MLIR = repeated("a.mlir", '  "test.op"() : () -> ()\n', "module {\n", "}\n")

COMMENTS = repeated("a.js", "// one\n", "f(\n", "a);\n")
BRANCHES = repeated("a.js", "if (a) {} else ", tail="{}\n")
COMPARISONS = repeated("a.ts", "a > (b, c), ", "x = [", "];\n")
TEMPLATE = repeated("a.js", "a${b}", "`", "`;\n")
DECLARED_AGAIN = repeated("a.js", "var a = 1; a;\n", "function f() {\n", "}\n")
PRETTY = ["--format", "pretty"]
COMMENT = "return function(root) root:add_comment(root:text()) end"
LENGTH = "return ir.mapset { Program = '{body}', Statement = '{index} of {parent.body.length}' }"
REVERSE = """return { ArrayExpression = function(node)
  local list = node.elements
  for i = 1, #list // 2 do list[i], list[#list + 1 - i] = list[#list + 1 - i], list[i] end
end }"""

EXPORTS = numbered("a.ts", "export const a{0} = 1; export type a{0} = typeof a{0};\n")
LOCALS = numbered("a.py", "a{0} = b; b = a{0}\n")
RENAME = (
    "return function(r) for _, b in ipairs(r:scope().bindings) do b:rename('_' .. b.name) end end"
)
ASK_AND_EDIT = "return { Name = function(n) return not n:binding().pinned and n:clone() end }"
REACHING = ["-q", "-e", "return function(root) root:cfg():reaching_definitions() end"]

JOBS = {
    "a million matches on one line": (LINE, RULE),
    "  their diff": (LINE, [*RULE, "--diff"]),
    "  their places": (LINE, ["-q", "-e", "return { Node = function(n) n:location() end }"]),
    "  their diagnostics": (LINE, WARN),
    "a million diagnostics": (LINES, WARN),
    "  as SARIF": (LINES, [*WARN, "--diagnostics", "sarif"]),
    "a million changed lines, diff": (LINES, [*RULE, "--diff"]),
    "a million items, matched": (ARRAY, RULE),
    "a million items, removed": (ARRAY, ["-e", REMOVE % "CallExpression"]),
    "a million items, reversed in place": (ARRAY, ["-e", REVERSE]),
    "a million siblings, doubled: javascript": (LINES, ["-e", INSERT % "Statement"]),
    "a million siblings, doubled: python": (PYTHON, ["-e", INSERT % "Statement"]),
    "a million siblings, doubled: firrtl": (FIRRTL, ["-e", INSERT % "Connect"]),
    "a million siblings, doubled: mlir": (MLIR, ["-e", INSERT % '["test.op"]']),
    "a million siblings, doubled: json": (JSON, ["-e", INSERT % "A"]),
    "a million siblings, removed: python": (PYTHON, ["-e", REMOVE % "Statement"]),
    "a million comments in one gap, rewritten": (COMMENTS, RULE),
    "a million comments, added to one node": (LINES, ["-e", COMMENT]),
    "a million branches, pretty": (BRANCHES, PRETTY),
    "a million comparisons, pretty": (COMPARISONS, PRETTY),
    "a million substitutions, removed": (TEMPLATE, ["-e", REMOVE % "Identifier"]),
    "a million items, each with its list's length": (LINES, ["-e", LENGTH]),
    "a million declarations of one name, removed": (
        DECLARED_AGAIN,
        ["--pass", "javascript.remove-dead-code"],
    ),
    "100,000 exports, renamed": (EXPORTS, ["-e", RENAME]),
    "100,000 variables, asked about and edited": (LOCALS, ["-e", ASK_AND_EDIT]),
    "100,000 variables, reaching definitions": (LOCALS, REACHING),
    "100,000 files, a rule": (files, [*RULE, "--diff"]),
    "100,000 files, a script": (files, WARN),
}

for job, (write, options) in JOBS.items():
    if not is_wanted(job):
        continue
    with tempfile.TemporaryDirectory() as tenth, tempfile.TemporaryDirectory() as whole:
        paths = write(Path(tenth), 100_000), write(Path(whole), 1_000_000)
        one, ten = measure(*([IRHOST, *options, path] for path in paths), runs=1)
        detail = f"{ten.cpu:.2f} s, {ten.megabytes:.0f} MB; a tenth {one.cpu:.2f} s"
        row(job, detail, ten.cpu / one.cpu, 13, at_most=True)
