local t = require "harness"

-- stylua: ignore
t.edits("jsx", {
  { "an operator changes alone", "x = a/*c*/*b  * 2;", 'first"BinaryExpression".left.operator = "+"', "x = (a/*c*/+b)  * 2;" },
  { "a flag adds its word", "function  f ( ) {}", "root.body[1].async = true", "async function  f ( ) {}" },
  { "a flag takes its word away", "class A { static  async m() {} }", 'first"MethodDefinition".static = false', "class A { async m() {} }" },
  { "a method's function is made async", "o = { m(a) {} };", 'first"FunctionExpression".async = true', "o = { async m(a) {} };" },
  { "a method becomes a property", "o = { m(a) {} };", 'first"Property".method = false', "o = { m: function (a) {} };" },
  { "an optional child comes", "if (a) b()\n", 'root.body[1].alternate = js.stmt "c()"', "if (a) b(); else c()\n" },
  { "an optional child goes", "function f() { return  x ; }", 'first"ReturnStatement".argument = nil', "function f() { return ; }" },
  { "a member becomes optional", "a\n  .b.c;", 'first"MemberExpression".object.optional = true', "a\n  ?.b.c;" },
  { "a chain ends where it is assigned", "a.b.c = 1;", 'first"MemberExpression".object.optional = true', "(a?.b).c = 1;" },
  { "a property that is no name is computed", "a.b;", 'first"MemberExpression".property = js.Literal { value = "x y" }', 'a["x y"];' },
  { "a bare parameter gets parentheses", "x => x;", 'first"Function".params:append(js.Identifier { name = "y" })', "(x, y) => x;" },
  { "a bare new gets its arguments", "new A;", 'first"NewExpression".arguments:append(js.expr "1")', "new A(1);" },
  { "an empty block is filled", "if (a) {\n\tif (b) {}\n}", 'root.body[1].consequent.body[1].consequent.body:append(js.stmt "c();")', "if (a) {\n\tif (b) {\n\t\tc();\n\t}\n}" },
  { "a comment stays in a block that is filled", "{\n  // soon\n}", 'root.body[1].body:append(js.stmt "c();")', "{\n  // soon\n  c();\n}" },
  { "an empty file is filled", "", 'root.body:append(js.stmt "c();")', "c();\n" },
  { "a list on lines stays so", "f(\n  a, // one\n  b // two\n);", 'first"CallExpression".arguments:append(js.expr "c")', "f(\n  a, // one\n  b, // two\n  c\n);" },
  { "a last comma stays", "x = [\n  a,\n  b,\n];", 'first"ArrayExpression".elements:remove(2)', "x = [\n  a,\n];" },
  { "sorting takes comments along", "// of b\nb(); // B\n// of a\na(); // A\n", "table.sort(root.body, function(x, y) return x:text() < y:text() end)", "// of a\na(); // A\n// of b\nb(); // B\n" },
  { "the last declarator takes its statement", "let a = 1;\nb();\n", "root.body[1].declarations[1]:remove()", "b();\n" },
  { "a directive stays first", "'use strict';\na();\n", 'root.body:insert(1, js.stmt "b();")', "'use strict';\nb();\na();\n" },
  { "a string does not drift into a directive", "a();\n'use strict';\n", "root.body[1]:remove()", "('use strict');\n" },
  { "a last semicolon on its own line stays", "a;\nb\n;", 'first"Identifier".name = "c"', "c;\nb\n;" },
  { "a string keeps its quotes", "x = 'a';", 'first"Literal".value = "it\'s\\n"', "x = 'it\\'s\\n';" },
  { "a negative number is an operator", "x = 1 ** 2;", 'first"Literal".value = -3', "x = (-3) ** 2;" },
  { "a regular expression changes its flags", "x = /a/g;", 'first"Literal".regex.flags = "iu"', "x = /a/iu;" },
  { "template text stays text", "x = `a${b}`;", 'first"TemplateElement".value.cooked = "`${\\\\"', "x = `\\`\\${\\\\${b}`;" },
  { "a template gets an expression", "x = `a`;", 'first"TemplateLiteral".expressions:append(js.expr "b")', "x = `a${b}`;" },
  { "JSX text stays text", "x = <p>a</p>;", 'first"JSXText".value = "<{&"', "x = <p>&lt;&#123;&amp;</p>;" },
  { "a JSX attribute stays text", 'x = <p a="b" />;', "first'Literal'.value = '\"\\\\'", 'x = <p a="&quot;\\" />;' },
  { "a closing tag follows", "x = <a>b</a>;", 'first"JSXIdentifier".name = "c"', "x = <c>b</c>;" },
  { "an element with children closes", "x = <a />;", 'first"JSXElement".children:append(js.expr "b")', "x = <a>{b}</a>;" },
  { "a renamed shorthand keeps its key", "import { a } from 'm';", 'first"ImportSpecifier".local_.name = "b"', "import { a as b } from 'm';" },
  { "a specifier whose names become one is short", "import { a as b } from 'm';", 'first"ImportSpecifier".local_.name = "a"', "import { a } from 'm';" },
  { "__proto__ stays a property", "x = { __proto__ };", 'first"Property".value.name = "p"', 'x = { ["__proto__"]: p };' },
  { "a comment is added", "a();\n", 'root.body[1]:add_comment " one\\n two"; root.body[1]:add_comment(" end", { trailing = true })', "// one\n// two\na(); // end\n" },
  { "a comment cannot end itself", "f(a);", 'first"CallExpression".arguments[1]:add_comment "*/ x"', "f(/** / x*/ a);" },
  { "comments are removed", "// one\nreturn_/*two*/in a; // three\n", 'for _, c in ipairs(root:comments "all") do c:remove() end', "return_ in a;\n" },
}, [[local js = ir.language "javascript"
local function first(name) return require("irhost.traverse").file.root:find(name)() end]])

t.case("pretty keeps comments, and compact only the licence", function()
  local input = "/*! mine */\nfunction f( a ){ // why\nif(a){ /* none */ }else return{b:1}\n}"
  local pretty =
    "/*! mine */\nfunction f(a) {\n  // why\n  if (a) {\n    /* none */\n  } else return { b: 1 };\n}\n"
  t.equal(t.transform("js", input, "--format", "pretty"), pretty)
  t.equal(
    t.transform("js", input, "--format", "compact"),
    "/*! mine */\nfunction f(a){if(a){}else return{b:1};}\n"
  )
end)

t.case("an edit that changes what untouched code means is refused", function()
  local code =
    "irhost --write -e 'return { Function = function(f) f.async = false end }' a.js || cat a.js"
  local run = t.shell(code, { ["a.js"] = "async function f() { await (x); }\n" })
  t.equal(run.out, "async function f() { await (x); }\n")
  t.contains(run.err, "a.js:1:22: error: the result would be wrong")
end)

-- stylua: ignore
t.edits("js", {
  { "the texts around a removed substitution join", "`a$${b}{c${d}`;",
    "root.body[1].expression.expressions:remove(1)", "`a$\\{c${d}`;" },
  { "a try with no clause is its block", "try { a(); } catch { b(); }",
    "root.body[1].handler:remove()", "{ a(); }" },
})

-- The check skips what is as it was, which must not hide that its meaning has changed.
for _, row in ipairs {
  {
    "a function that is no longer async",
    "async function f() { await (a); }",
    "root.body[1].async = false",
  },
  {
    "a function that became a generator",
    "function f() { yield * a; }",
    "root.body[1].generator = true",
  },
  {
    "a script that became a module",
    "with (a) b;\nc;",
    "root.body:append(js.stmt 'export {};')",
  },
  {
    "a body that became strict",
    "function f() { a = 010; }",
    [[root.body[1].body.body:insert(1, js.parse("'use strict';").body[1])]],
  },
} do
  t.case("the check reads again the statements of " .. row[1], function()
    local code = ("local js = ir.language 'javascript'; return function(root) %s end"):format(
      row[3]
    )
    local run = t.shell("irhost -e " .. t.quote(code) .. " a.js", { ["a.js"] = row[2] })
    t.contains(run.err, "the result would be wrong")
  end)
end

t.edits("js", {
  {
    "a comment that is removed from a clone stays in the original",
    "function f() { /* a */ g(); }\n",
    [[local copy = root.body[1]:clone()
      copy:comments("all")[1]:remove()
      assert(copy:text() == "function f() { g(); }" and #copy:comments "all" == 0)
      root.body[1].id.name = "h"
      assert(root.body[1]:text():find "/%* a")]],
    "function h() { /* a */ g(); }\n",
  },
  {
    "and is gone if the clone takes the original's place",
    "function f() { /* a */ g(); }\n",
    [[local copy = root.body[1]:clone()
      copy:comments("all")[1]:remove()
      root.body[1]:replace(copy)]],
    "function f() { g(); }\n",
  },
  {
    "a block comment after a body does not leave its statement open",
    "if (a) b(); c();\n",
    "root.body[1].consequent:add_comment('x', { block = true, trailing = true })",
    "if (a) b(); /*x*/ c();\n",
  },
  {
    "a comment on a tag does not become text",
    "x = <a>b</a>;\n",
    "root:find 'JSXOpeningElement'():add_comment('c', { trailing = true })",
    "/*c*/ x = <a>b</a>;\n",
  },
  {
    "added comments keep their order",
    "a();\n",
    "root:add_comment '1\\n2\\n3'",
    "//1\n//2\n//3\na();\n",
  },
  {
    "the texts around removed substitutions are joined",
    "`a${x}$${x}{${y}b${x}c`;\n",
    "for x in root:find 'x' do x:remove() end",
    "`a$\\{${y}bc`;\n",
  },
})

t.case("pretty keeps a comment by the only property of an object", function()
  local text = "x = {\n  // about a\n  a: 1\n};\n"
  t.equal(t.transform("js", text, "--format", "pretty"), text)
end)

t.case("a comment with a NUL hides no semicolon", function()
  t.equal(
    t.transform("js", "{\n  long_enough/*\0*/\n;\n}", "--format", "pretty"),
    "{\n  long_enough; /*\0*/\n}\n"
  )
end)
