"""Each name resolves as `symtable` says. This runs on Python 3.11, the last whose `symtable` shows
the scopes of comprehensions; so it reads only that library."""

import json
import re
import symtable
import sys
from collections import Counter

from judge import HERE, conclude, errors_in, irhost, library_files, save


def owner_depth(symbol, tables):
    """How many scopes lie around the one that has the name. 0 is the module, or no scope at all."""
    name = symbol.get_name()
    # Symbol.is_global() errs in a function that is called "top".
    scope = (symbol._Symbol__flags >> symtable.SCOPE_OFF) & symtable.SCOPE_MASK
    if scope in (symtable.GLOBAL_EXPLICIT, symtable.GLOBAL_IMPLICIT):
        return 0
    if not symbol.is_free():
        return len(tables) - 1
    return next(
        depth
        for depth in range(len(tables) - 2, 0, -1)
        if tables[depth].get_type() == "function"
        and name in tables[depth].get_identifiers()
        and not tables[depth].lookup(name).is_free()
    )


def occurs(symbol):
    is_implied = symbol.get_name() in ("__class__", ".0")
    is_bound = symbol.is_assigned() or symbol.is_parameter() or symbol.is_imported()
    return not is_implied and (is_bound or symbol.is_referenced())


def resolutions(tables):
    """(line of the scope, its depth, a name in it, the depth of the name's own scope)"""
    table = tables[-1]
    for symbol in filter(occurs, table.get_symbols()):
        yield table.get_lineno(), len(tables) - 1, symbol.get_name(), owner_depth(symbol, tables)
    for child in table.get_children():
        yield from resolutions([*tables, child])


expected = {}
for name, data in library_files():
    # That import hides annotations from `symtable`.
    data = re.sub(rb"(?m)^from __future__ import annotations$", b"pass", data)
    try:
        expected[f"in/{name}"] = Counter(resolutions([symtable.symtable(data, name, "exec")]))
    except (SyntaxError, ValueError):
        continue
    save("in" / name, data)

run = irhost("--script", HERE / "scopes.lua", "in")
faults = [f"{path}: {error}" for path, error in errors_in(run).items()]
total = 0
for line in run.stdout.splitlines():
    path, rows = json.loads(line)
    found, wanted = Counter(map(tuple, rows)), expected.pop(path)
    total += len(rows)
    if found != wanted:
        faults.append(f"{path}: found {[*found - wanted][:3]}, expected {[*wanted - found][:3]}")
faults += [f"{path}: no answer" for path in expected]
sys.exit(not conclude(f"scopes, {total} names", faults))
