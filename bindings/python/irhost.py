"""Imports a function of the running program into MLIR: see docs/python-to-mlir.md.

This side only gathers: each function's source, on its true lines, and the live values of the
globals that it uses. passes-lua/python/lib/import/live.lua reads them.
"""

import dis
import inspect
import math
import os
import subprocess
import types

__all__ = ["ImportFailure", "import_global_function"]


class ImportFailure(Exception):
    """Its message is irhost's diagnostic."""


def _literal(value):
    """Python for a constant; for anything else, text that is refused where it is used."""
    if type(value) is float and not math.isfinite(value):
        return f"{'-' if math.copysign(1, value) < 0 else ''}__math__.{abs(value)}"
    return ascii(value) if type(value) in (int, float, bool, str, type(None)) else "..."


class _Program:
    """Some functions, each with a symbol of its own."""

    def __init__(self):
        self.functions = []
        self.symbols = {}

    def symbol(self, function):
        if function not in self.symbols:
            name = function.__code__.co_name
            name = name if name.isidentifier() else "anonymous"
            while name in self.symbols.values():
                name += "_"
            self.symbols[function] = name
            self.functions.append(function)
        return self.symbols[function]

    def binding(self, name, value):
        if isinstance(value, types.FunctionType):
            return f"from __live__ import {self.symbol(value)} as {name}"
        if isinstance(value, types.ModuleType):
            return f"import {'math' if value is math else '__other__'} as {name}"
        home = getattr(value, "__module__", None)
        if home in ("math", "builtins") and isinstance(value, (types.BuiltinFunctionType, type)):
            return f"from {home} import {value.__name__} as {name}"
        return f"{name} = {_literal(value)}"

    def bindings(self, function):
        code, scope = function.__code__, function.__globals__
        live = {name: scope[name] for name in _global_names(code) if name in scope}
        live |= inspect.getclosurevars(function).nonlocals
        yield "import math as __math__"
        yield from (self.binding(name, value) for name, value in live.items())
        positional = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(positional, reversed(function.__defaults__ or ())))
        for name, value in (defaults | (function.__kwdefaults__ or {})).items():
            yield f"__default_{name} = {_literal(value)}"

    def unit(self, function):
        code = function.__code__
        place = f"{code.co_filename}:{code.co_firstlineno}: error:"
        if code.co_name == "<lambda>":
            raise ImportFailure(f"{place} a lambda cannot be imported")
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError as cause:
            raise ImportFailure(f"{place} the source of {code.co_name} is not at hand") from cause
        above = "\n" * (first - 2) + "if 1:\n" if lines[0][0].isspace() else "\n" * (first - 1)
        text = "\n".join([above + "".join(lines), *self.bindings(function), ""])
        return self.symbol(function), code.co_filename, text


def _global_names(code):
    return [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]


def import_global_function(function, *, lower=False, emit=None):
    """The MLIR for `function` and all that it calls.

    `lower` also runs mlir.lower-basicpy; `emit="c"` gives that as C. The program that is run is
    $IRHOST, or else `irhost` on the path.
    """
    if not isinstance(function, types.FunctionType):
        raise TypeError(f"expected a Python function, not {type(function).__name__}")
    program = _Program()
    program.symbol(function)
    units = [program.unit(each) for each in program.functions]  # the list grows meanwhile
    command = [os.environ.get("IRHOST", "irhost"), "--language", "python", "-"]
    command += ["-e", 'return (require "python.lib.import.live")']
    command += ["--pass", "mlir.lower-basicpy"] if lower or emit else []
    command += ["--emit", emit] if emit else []
    run = subprocess.run(
        command, input=ascii(units), capture_output=True, check=False, encoding="utf-8"
    )
    if run.returncode:
        raise ImportFailure(run.stderr.rstrip())
    return run.stdout
