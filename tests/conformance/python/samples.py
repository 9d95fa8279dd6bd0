"""Small programs, right and wrong, on which irhost must agree with CPython: the strings and doctests
in its own tests of syntax, and lines of real code that each lose, gain or change one token."""

import ast
import doctest
import random
import re
import sys
import textwrap

from judge import (
    BYTES_AS_HEX,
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

SYNTAX_TESTS = re.compile(
    r"test_(syntax|grammar|fstring|ast|patma|tokenize|exceptions|named_expressions|unpack_ex|genexps"
    r"|positional_only_arg|string_literals|eof|unparse|except_star|with|unicode_identifiers)\.py"
)
TOKEN = re.compile(r"\w+|\n *|[^\w\s]")
WORDS = """( ) [ ] { } , : ; . = := * ** - @ -> ! ' " f" t' \\ # _ x 1 0x 1e if else for in not is as
lambda yield await async from import del match case type None"""
SPARE = [*WORDS.split(), "\n", "\n  ", "\t", "\f"]
MUTANTS = 15000

texts, statements = set(), []
for name, data in library_files():
    if not SYNTAX_TESTS.fullmatch(name.name) and name.name not in ("typing.py", "annotationlib.py"):
        continue
    lines = data.decode().splitlines(True)
    for node in ast.walk(ast.parse(data)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts.add(node.value)
            if ">>> " in node.value and "\n" in node.value:
                texts.update(
                    each.source for each in doctest.DocTestParser().get_examples(node.value)
                )
        elif isinstance(node, ast.stmt) and node.end_lineno - node.lineno < 6:
            statements.append(textwrap.dedent("".join(lines[node.lineno - 1 : node.end_lineno])))

random.seed(1)
statements += [text for text in sorted(texts) if len(text) < 200 and TOKEN.search(text)]
for text in random.choices(statements, k=MUTANTS):
    start, end = random.choice(list(TOKEN.finditer(text))).span()
    spare = random.choice(["", random.choice(SPARE), f" {random.choice(SPARE)} "])
    texts.add(text[:start] + spare + text[random.choice([start, end]) :])

samples = {f"{i}.py": text.encode(errors="surrogatepass") for i, text in enumerate(sorted(texts))}
for name, data in samples.items():
    save(f"in/{name}", data)
refused = errors_in(irhost("-e", BYTES_AS_HEX, "--dump", "json", "-o", "json", "in"))
unprinted = errors_in(irhost("--format", "pretty", "-q", "-o", "pretty", "in"))

faults = []
for name, data in samples.items():
    tree, path = parse(data), f"in/{name}"
    if tree:
        fault = refused.get(path) or difference(dumped("json", name), tree, line_starts(data))
        fault = fault or unprinted.get(path)
    else:
        fault = path not in refused and "CPython refuses it"
    if fault:
        faults.append(f"{data[:200]!r}: {fault}")
sys.exit(not conclude(f"samples, {len(samples)} of which {len(refused)} are refused", faults))
