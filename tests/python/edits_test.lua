local t = require "harness"

-- stylua: ignore
t.rules("py", {
  -- Parentheses.
  { "by precedence", "x = f(-1) ** 2, f(a or b) and c, f(lambda: 1)(), await f(a + b)\n", "f($X)", "$X",
    "x = (-1) ** 2, (a or b) and c, (lambda: 1)(), await (a + b)\n" },
  { "an integer's attribute", "f(1).real, f(1.5).real\n", "f($X)", "$X", "(1).real, 1.5.real\n" },
  { "comparisons do not chain", "same(a < b, c)\n", "same($A, $B)", "$A == $B", "(a < b) == c\n" },
  { ":=", "y = f(x := 1)\nif f(x := 1): pass\n", "f($X)", "$X", "y = (x := 1)\nif x := 1: pass\n" },
  { "in a comprehension", "[a for a in f(b if c else d)]\n", "f($X)", "$X", "[a for a in (b if c else d)]\n" },
  { "a generator that gets a neighbour", "f(a for a in b)\n", "f($X)", "g($X, 1)", "g((a for a in b), 1)\n" },
  { "a bare tuple", "return a, b\n", "return $X", "return f($X)", "return f((a, b))\n" },
  { "a tuple as the one item of with", "with f((a, b)): pass\n", "f($X)", "$X", "with ((a, b)): pass\n" },
  { "tuples of any length", "f(), f(a), f(a, b)\n", "f($$$A)", "($$$A,)", "(), (a,), (a, b)\n" },
  { "an empty set", "set([]), set([a])\n", "set([$$$A])", "{$$$A}", "{*()}, {a}\n" },
  { "a keyword and a name", "return[a]\n", "[$X]", "$X", "return a\n" },

  -- Lines within a statement.
  { "lines that lose their brackets", "x = f(a +\n      b)\n", "f($X)", "$X", "x = (a +\n      b)\n" },
  { "lines that hang", "x = f(\n    a\n    .b()\n)\n", "f($X)", "not $X", "x = not (a\n    .b())\n" },
  { "lines that keep brackets", "x = f(a +\n      b)\n", "f($X)", "[$X]", "x = [a +\n      b]\n" },
  { "a backslash", "x = f(a + \\\n  b)\n", "f($X)", "$X", "x = a + \\\n  b\n" },
  { "a comment with no brackets left", "y = f(a,  # c\n b)\n", "f($$$A)", "$$$A,", "# c\ny = a, b\n" },

  { "a comment in a snippet", "if a: x = g() + 1\n", "g()", "# why\nh()  # how", "if a:\n    # why\n    x = h() + 1 # how\n" },

  -- Suites.
  { "pass", "def f():\n    # why\n    g()  # t\n\nx\n", "g()", "", "def f():\n    # why\n    pass\n\nx\n" },
  { "emptied clauses", "try: a\nexcept E: g()\nelse: g()\nfinally: g()\ntry: a\nfinally: g()\n", "g()", "",
    "try: a\nexcept E: pass\ntry: a\nfinally: pass\n" },
  { "a shared line", "a; g(); b\nif a: g(); b\nc; g()\ng(); d\n", "g()", "", "a; b\nif a: b\nc\nd\n" },
  { "a compound statement on a shared line", "def f():\n  a; g(); b\n", "g()", "if x:\n    y",
    "def f():\n  a\n  if x:\n    y\n  b\n" },
  { "a one-line suite that grows", "if a: g()  # c\nelse: b\n", "g()", "x\ny", "if a:\n    x\n    y  # c\nelse: b\n" },
  { "a one-line suite that does not", "if a: g()\n", "g()", "return", "if a: return\n" },
  { "tabs, CRLF, a mark and no last line end", "\xef\xbb\xbfif a:\r\n\tg()", "g()", "with a:\n  h('''\n''')",
    "\xef\xbb\xbfif a:\r\n\twith a:\r\n\t\th('''\r\n''')" },
  { "aligned lines are no step", "f(a,\n  b)\ng()\n", "g()", "if a:\n\tb", "f(a,\n  b)\nif a:\n    b\n" },
  { "a form feed", "x\n\f\ndef f():\n  g()\n", "g()", "a\nb", "x\n\f\ndef f():\n  a\n  b\n" },
  { "a block that moves out", "with a:\n    # first\n    s = '''x\n    y'''  # t\n    # last\nz\n", "with a:\n  $$$B", "$$$B",
    "# first\ns = '''x\n    y'''  # t\n# last\nz\n" },
  { "a block that moves in", "for a in b:  # h\n  c\n  # last\nz\n", "for a in b:\n  $$$B", "if b:\n  for a in b:\n    $$$B",
    "if b:\n  for a in b:  # h\n    c\n    # last\nz\n" },

  -- elif.
  { "elif stays", "if a: x\nelif b: y\n", "if b:\n  $$$A", "if c:\n  $$$A", "if a: x\nelif c:\n    y\n" },
  { "elif gets a neighbour", "if a:\n  x\nelif b:\n  y\n", "if b:\n  $$$A", "z\nif b:\n  $$$A",
    "if a:\n  x\nelse:\n  z\n  if b:\n    y\n" },
  { "elif comes first", "if a:\n  x\nelif b:\n  y\n", "if a:\n  $$$A\nelse:\n  $$$B", "$$$B", "if b:\n  y\n" },
  { "else and if stay apart", "if a: x\nelse:\n  g()\n  if b: y\n", "g()", "", "if a: x\nelse:\n  if b: y\n" },

  -- Docstrings.
  { "no string drifts into a docstring", "def f():\n  g()\n  'x'\n", "g()", "", "def f():\n  pass\n  'x'\n" },
  { "nor out of a call", "g('x')\n", "g($X)", "$X", "pass\n'x'\n" },
  { "a docstring stays first", "def f():\n  'doc'\n  a\n", "def f():\n  $$$B", "def f():\n  g()\n  $$$B",
    "def f():\n  'doc'\n  g()\n  a\n" },

  -- f-strings.
  { "quotes flip", [[f"{g(a)}" f'{g(b)}']], "g($X)", [=[$X["k"]]=], [[f"{a['k']}" f'{b["k"]}']] },
  { "quotes that cannot flip", [[f"{g(a)}"]], "g($X)", [=[$X["'s'"]]=], [[f"""{a["'s'"]}"""]] },
  { "quotes that were there", [[f"{d["k"] + g(a)}"]], "g($X)", "$X", [[f"{d["k"] + a}"]] },
  { "a nested f-string", [[f"{g(a)}"]], "g($X)", [[f"{$X}"]], [[f"{f'{a}'}"]] },
  { "braces", [[f"{g(a)}"]], "g($X)", "{$X}", [[f"{ {a} }"]] },
  { "colons", [[f"{g(a):>{g(b)}}"]], "g($X)", "lambda: $X", [[f"{(lambda: a):>{(lambda: b)}}"]] },
  { "what = shows", [[f"{g(a)=}"]], "g($X)", "$X", [[f"g(a)={a!r}"]] },
  { "lines", "g([1,\n 2])", "g($X)", [[f"{$X}"]], [[f"{[1, 2]}"]] },
  { "text is no expression", [[f"a{x}", "a"]], '"a"', '"b"', [[f"a{x}", "b"]] },

  -- Lists that share a chain.
  { "a positional argument", "f(a, k=1), f(**k)\n", "f($$$A)", "g($$$A, z)", "g(a, z, k=1), g(z, **k)\n" },
  { "parameters", "def f(a, /, b=1, *c, d, **e): x\n", "def f($$$A): x", "def f(self, $$$A): x",
    "def f(self, a, /, b=1, *c, d, **e): x\n" },
  { "entries", "{'a': 1, **b, 'c': 2}\n", "{'a': $V, $$$R}", "{$$$R, 'a': $V}", "{**b, 'c': 2, 'a': 1}\n" },
  { "a handler", "try: a\nexcept: b\n", "except: $B", "except Exception: $B", "try: a\nexcept Exception: b\n" },
})

-- stylua: ignore
t.edits("py", {
  { "a statement goes after the last comment on its line", "if a:\n  b  # t\n  # end\nelse: c\n",
    "root.body[1].body:append(py.stmt 'z')", "if a:\n  b  # t\n  z\n  # end\nelse: c\n" },
  { "a comment is no guide to indentation", "if a:\n# note\n  b\n", "root.body[1].body:insert(1, py.stmt 'z')",
    "if a:\n  z\n# note\n  b\n" },
  { "a wrapped statement keeps its comment", "a  # t\nb\n",
    "root.body[1]:replace(py.stmt('try:\\n  $A\\nfinally:\\n  z', { A = root.body[1] }))", "try:\n    a  # t\nfinally:\n    z\nb\n" },
  { "a new if is an elif", "if a:\n  b\n", "root.body[1].orelse = { py.stmt 'if c:\\n    d' }", "if a:\n  b\nelif c:\n  d\n" },
  { "the prologue stays first", "'doc'\nfrom __future__ import annotations\na\n", "root.body:insert(1, py.stmt 'z')",
    "'doc'\nfrom __future__ import annotations\nz\na\n" },
  { "a new docstring", "def f():\n  a\n", "root.body[1].body:insert(1, py.stmt '\"doc\"')", 'def f():\n  "doc"\n  a\n' },
  { "an emptied import", "if a:\n  import b\n", "root.body[1].body[1].names:remove(1)", "if a:\n  pass\n" },
  { "decorators", "@a  # t\n@b\ndef f(): x\nclass C: x\n",
    "root.body[1].decorator_list:remove(2) root.body[1].decorator_list:append(py.expr 'c') root.body[2].decorator_list:append(py.expr 'd')",
    "@a  # t\n@c\ndef f(): x\n@d\nclass C: x\n" },
  { "marks come and go", "def f(a, /, *b, c): x\ndef g(a): x\n",
    "local f, g = root.body[1].args, root.body[2].args f.vararg = nil f.posonlyargs = {} g.kwonlyargs:append(py.arg { arg = 'k' }) g.kwarg = py.arg { arg = 'r' }",
    "def f(*, c): x\ndef g(a, *, k, **r): x\n" },
  { "an entry follows its neighbours", "{\n  'a': 1,  # one\n}\n",
    "root.body[1].value.keys:append(ir.null) root.body[1].value.values:append(py.expr 'a or b')", "{\n  'a': 1,  # one\n  **(a or b),\n}\n" },
  { "an operator keeps its layout", "(a and  # c\n b), a  <  b\n",
    "local e = root.body[1].value.elts e[1].op = 'Or' e[2].ops[1] = 'NotIn'", "(a or  # c\n b), a  not in  b\n" },
  { "a space after an integer is enough", "6 .a\n", "root.body[1].value.attr = 'b'", "6 .b\n" },
  { "a backslash does not come first", "a, \\\n  b, c\n", "root.body[1].value.elts:remove(1)", "b, c\n" },
  { "one operand is no operation", "x = a and b\n", "root.body[1].value.values:remove(1)", "x = b\n" },
  { "values", "'a', 1, 2 ** 2, b'x'\n",
    "local e = root.body[1].value.elts e[1].value = 'it\\'s\\n' e[2].value = 0.5 e[3].left.value = -2 e[4].value = '\\255'",
    "'it\\'s\\n', 0.5, (-2) ** 2, b'\\xff'\n" },
  { "text in an f-string", "rf'\\d{a}'\n", "root.body[1].value.values:append(py.Constant { value = '{\\'' })", "f'\\\\d{a}{{\\''\n" },
  { "a comment needs a line", "if a: b; c\n", "root.body[1].body[1]:add_comment ' why'", "if a:\n    # why\n    b\n    c\n" },
  { "constructors", "", [[root.body:append(py.FunctionDef { name = "f", args = py.arguments { args = { py.arg { arg = "a" } } },
      body = { py.Return { value = py.Subscript { value = py.Name { id = "a", ctx = "Load" },
        slice = py.Tuple { elts = { py.Slice {}, py.JoinedStr { values = { py.expr "a" } } } } } } } })]],
    'def f(a):\n    return a[:, f"{a}"]\n' },
}, 'local py = ir.language "python"')

t.case("pretty puts a comment from inside a decorator under those before it", function()
  t.equal(
    t.transform(
      "py",
      "if a:\n    b\n    # c\n    @d([e,  # f\n    ][0])\n    def g(): h\n",
      "--format",
      "pretty"
    ),
    "if a:\n    b\n    # c\n    # f\n    @d([e][0])\n    def g():\n        h\n"
  )
end)

-- stylua: ignore
for _, row in ipairs {
  { "a[1] = a[2]", "a[$I]", "a.get($I)", "a[1] = a.get(2)", "cannot assign to a Call" },
  { "del a[1], b", "a[$I]", "[f($I)]", "del a[1], b", "cannot delete a Call" },
  { "a[1:2], a[:, 3], a[4]", "a[$I]", "a.get($I)", "a[1:2], a[:, 3], a.get(4)", "a slice can stand only" },
  { "x = str(*a); g(str(b))", "str($X)", "$X", "x = str(*a); g(b)", "'*' cannot unpack" },
} do
  t.case("a rule leaves what it would break: " .. row[1], function()
    local command = ("irhost --rule %s %s in.py"):format(t.quote(row[2]), t.quote(row[3]))
    local result = t.shell(command, { ["in.py"] = row[1] })
    t.equal(result.out, row[4])
    t.contains(result.err, "not rewritten: " .. row[5])
  end)
end
