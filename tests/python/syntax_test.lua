local ir = require "irhost"
local py = ir.language "python"
local t = require "harness"

local function value_of(text)
  return py.parse(text).body[1].value
end

for _, row in ipairs {
  { "0x_fF", 255 },
  { "0b11", 3 },
  { "1_0.5e1", 105.0 },
  { "1.", 1.0 },
  { "2j", 2.0, "complex" },
  { "None", ir.null },
  { "...", ir.null, "ellipsis" },
  { "False", false },
  { [['a\n\x41\101\u00e9\N{DIGIT ONE}\q' "b"]], "a\nAAé1\\qb" },
  { [[r'\n' u'']], "\\n" },
  { "u'a'", "a", "u" },
  { [[b'\xff\u0041']], "\xff\\u0041", "bytes" },
  { "'''a\r\nb\\\r\nc'''", "a\nbc" },
} do
  t.case("the constant " .. row[1], function()
    local node = value_of(row[1])
    t.equal(node.value, row[2])
    t.equal(math.type(node.value), math.type(row[2]))
    t.equal(node.kind, row[3])
  end)
end

t.case("parameters are CPython's", function()
  local args = py.stmt("def f(a, /, b=1, *c, d, e=2, **f): pass").args
  t.equal(args.posonlyargs[1].arg .. args.args[1].arg .. args.vararg.arg .. args.kwarg.arg, "abcf")
  t.equal(#args.defaults .. #args.kwonlyargs .. #args.kw_defaults, "122")
  t.equal(args.kw_defaults[1], ir.null)
end)

t.case("an f-string is text and fields", function()
  local values = value_of([[f"a{{{x=}" 'b' f"{d["k"]!s:>{w}}"]]).values
  t.equal(values[1].value .. values[3].value, "a{x=b")
  t.equal(values[2].conversion, 114)
  t.equal(values[4].format_spec.values[2].value.id, "w")
  t.equal(values[1]:is "Expression", false)
  t.equal(value_of([[t"{a + 1 }"]]).values[1].str, "a + 1 ")
end)

t.case("a name is in its normal form", function()
  t.equal(value_of("ﬁx").id, "fix")
  t.equal(t.transform("py", "ﬁx(1)\n", "--rule", "fix($X)", "$X"), "1\n")
end)

t.case("ctx follows the place", function()
  local root = py.parse "[a, *b] = c\ndel d"
  local assign = root.body[1]
  t.equal(
    assign.targets[1].elts[2].value.ctx .. assign.value.ctx .. root.body[2].targets[1].ctx,
    "StoreLoadDel"
  )
  assign.value = assign.targets[1]
  t.equal(assign.value.elts[1].ctx, "Load")
end)

t.case("positions are CPython's, and text is whole", function()
  local node = py.parse("@d\ndef f():\n  g(x for x in y);  # end\n").body[1]
  local at = node:location()
  t.equal(("%d:%d-%d:%d"):format(at.line, at.column, at.end_line, at.end_column), "2:1-3:19")
  t.equal(node:text(), "@d\ndef f():\n  g(x for x in y);  # end")
  t.equal(node.body[1].value.args[1]:location().column, 4)
end)

t.case("soft keywords are names elsewhere", function()
  local root =
    py.parse "match(x)\nmatch (x):\n  case case: type = 1\ntype type = type\nwith (a, b): pass\nwith (a, b) as c: pass"
  t.equal(root.body[1].type .. root.body[2].type .. root.body[3].type, "ExprMatchTypeAlias")
  t.equal(#root.body[4].items .. #root.body[5].items, "21")
end)

for _, row in ipairs {
  { 'print "a"', "1:1: this is Python 2" },
  { "x = 0777", "Python 2" },
  { "x = 1L", "Python 2" },
  { "x = `a`", "Python 2" },
  { "a <> b", "Python 2" },
  { "raise E, 'x'", "Python 2" },
  { "f(a,\n  b\nx = 1", "3:1: expected ')' to close '(' on line 1" },
  { "if a:\nb", "2:1: expected an indented block" },
  { "a\n  b", "2:3: this line is indented" },
  { "if a:\n    b\n  c", "3:3: this line is not indented like any block" },
  { "if a:\n\tb\n        c", "3:9: tabs and spaces" },
  { "f() = 1", "cannot assign to this Call" },
  { "f(a=1, b)", "a positional argument cannot follow" },
  { "def f(a=1, b): pass", "needs a default" },
  { "x = 'a", "1:5: this string does not end" },
  { "f'{a}}'", "'}}'" },
  { "b'é'", "only ASCII" },
  { "'\\N{NO SUCH}'", "known character" },
  { "x = '\xff'", "0xFF is not UTF-8" },
  { ("("):rep(201), "limit is 200 brackets" },
  { ("-"):rep(6000) .. "1", "limit is 5000" },
} do
  t.case("refuses " .. row[1]:sub(1, 30), function()
    t.fails(function()
      py.parse(row[1])
    end, row[2])
  end)
end

t.case("a value that cannot be written is refused", function()
  t.fails(function()
    py.Name { id = "a; b" }
  end, "takes a name")
  t.fails(function()
    py.expr("a.$X", { X = "class" })
  end, "takes a name")
end)

t.case("long chains need no stack", function()
  local text = "x = " .. ("a + "):rep(50000) .. "f(1)\nif a: b\n" .. ("elif f(a): b\n"):rep(50000)
  t.equal(t.transform("py", text, "--rule", "f($X)", "g($X)"), (text:gsub("f%(", "g(")))
end)

t.case("pretty", function()
  t.equal(
    t.transform(
      "py",
      "#!/bin/py\nif(a):b;c # t\nelif d :\n\t@e\n\tdef f(x:int=1,*,y):\n\t\treturn('a'\n'b'),f'{x!r}' '\\n'\n\t\t# end\n",
      "--format",
      "pretty"
    ),
    "#!/bin/py\nif a:\n    b\n    c # t\nelif d:\n    @e\n    def f(x: int = 1, *, y):\n        return 'a' 'b', f'{x!r}\\n'\n        # end\n"
  )
end)

t.case("pretty keeps a continued line at the end of an interpolation", function()
  local text = 'if a:\n    t"{z \\\n}{y\n  !r}"\n'
  t.equal(t.transform("py", text, "--format", "pretty"), text)
end)

-- Encodings.

local function rewritten(text, replacement)
  return t.shell("irhost --rule 'f($X)' " .. t.quote(replacement) .. " in.py", { ["in.py"] = text })
end

t.case("a new comment cannot make a file UTF-16", function()
  local run = rewritten("f(a)\n", "# check encoding: utf-16\ng($X)")
  t.equal(run.out, "")
  t.contains(run.err, "declares the encoding 'utf-16', which Python cannot read")
end)

t.case("a declared encoding is read and written", function()
  local header = "#!/bin/py\n# vim: set fileencoding=ISO_8859_1 :\n"
  t.equal(rewritten(header .. "f('\xe9')\n", "g($X, 'ñ')").out, header .. "g('\xe9', '\xf1')\n")
  t.equal(
    rewritten("# coding: koi8-r\nf('\xc4')\n", "g('д')").out,
    "# coding: koi8-r\ng('\xc4')\n"
  )
end)

t.case("what is printed anew stays within the encoding", function()
  local lines = {
    "# coding: latin-1",
    "import \xb5.a\xb5",
    "def \xb5s(\xb5):",
    "    global \xb5m",
    '    return g(\xb5.\xb5, \xb5=f"\\u20ac\xe9{\xb5}")\n',
  }
  local text = table.concat(lines, "\n")
  t.equal(t.transform("py", text, "--format", "pretty"), text)
  t.equal(t.transform("py", text, "--rule", "$A.$B", "h.$B"), (text:gsub("%(\xb5%.", "(h.")))
end)

t.case("what an encoding cannot hold is refused", function()
  local run = rewritten("# coding: ascii\nf(1)\n", "'é'")
  t.equal(run.out, "")
  t.contains(run.err, "cannot hold the U+00E9 on line 2")
  t.contains(rewritten("# coding: ascii\n'\xe9'\n", "1").err, "no byte 0xE9 as on line 2")
  t.contains(rewritten("# coding: nope\n", "1").err, "unknown encoding 'nope'")
  t.contains(rewritten("\xef\xbb\xbf# coding: latin-1\n", "1").err, "byte order mark")
  t.contains(rewritten("# coding: cp932\nf('\x87\x90')\n", "g($X)").err, "would not give back")
end)

t.case("a declaration after code is only a comment", function()
  t.equal(rewritten("f(1)\n# coding: ascii\n", "'é'").out, "'é'\n# coding: ascii\n")
end)
