"""On whole libraries: the tree is CPython's, with its values and positions; what CPython refuses is
refused; a file comes back the same, even if many of its nodes were touched; `pretty` keeps the tree."""

import ast
import multiprocessing
import re
import sys

from judge import (
    BYTES_AS_HEX,
    SCRATCH,
    conclude,
    difference,
    dumped,
    errors_in,
    irhost,
    library_files,
    line_starts,
    parse,
    save,
)

# An edit that is undone has the printer take the node apart, and changes nothing.
TOUCH = """local function touch(field)
  return function(node)
    local name = node[field]
    node[field] = "other"
    node[field] = name
  end
end
return { FunctionDef = touch "name", ClassDef = touch "name", Attribute = touch "attr",
  keyword = touch "arg", arg = touch "arg", alias = touch "asname", ExceptHandler = touch "name",
  Statement = function(node)
    local stand_in = ir.language("python").stmt "pass"
    node:insert_after(stand_in)
    stand_in:remove()
  end }"""

SHOWS_TEXT = re.compile(rb"\{[^{}\n]*[^=!<>]=\s*[!:}]")

files = dict(library_files())
for name, data in files.items():
    save("in" / name, data)
refused = errors_in(irhost("-e", BYTES_AS_HEX, "--dump", "json", "-o", "json", "in"))
unprinted = errors_in(irhost("--format", "pretty", "-o", "pretty", "in"))
unprinted |= errors_in(irhost("-e", "return function() end", "-o", "same", "in"))
unprinted |= errors_in(irhost("-e", TOUCH, "-o", "touched", "in"))


def fault_in(name):
    data, path = files[name], str("in" / name)
    tree = parse(data)
    if not tree:
        return None if path in refused else "CPython refuses it"
    if fault := refused.get(path) or difference(dumped("json", name), tree, line_starts(data)):
        return fault
    if path in unprinted:
        return unprinted[path]
    if (SCRATCH / "same" / name).read_bytes() != data:
        return "it does not come back the same"
    # Only `{x=}` is spelt again when what it holds is touched.
    if (SCRATCH / "touched" / name).read_bytes() != data and not SHOWS_TEXT.search(data):
        return "it does not come back the same when touched"
    pretty = parse((SCRATCH / "pretty" / name).read_bytes())
    return None if pretty and ast.compare(pretty, tree) else "`pretty` gives another tree"


with multiprocessing.get_context("fork").Pool() as pool:
    results = pool.map(fault_in, files, 20)
faults = [f"{name}: {fault}" for name, fault in zip(files, results) if fault]
sys.exit(not conclude(f"libraries, {len(files)} files of which {len(refused)} are refused", faults))
