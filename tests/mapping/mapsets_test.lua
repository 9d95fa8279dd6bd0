local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

local base = ir.mapset {
  Program = "{body}",
  ExpressionStatement = "{expression}",
  Identifier = "{name}",
  Literal = "{value}",
  CallExpression = "{callee}({arguments:, })",
  BlockStatement = "{\n  {body}\n}",
}

local function render(source, maps, options, context)
  options = options or {}
  options.extends = options.extends or base
  return ir.mapset(maps, options):render(js.parse(source), context)
end

-- stylua: ignore
for _, row in ipairs {
  { "nested values are indented", "{ a; { b; c } }", {}, "{\n  a\n  {\n    b\n    c\n  }\n}" },
  { "an empty placeholder takes its line", "{ {} }", {}, "{\n  {\n  }\n}" },
  { "and the line end before a last line", "{}", { BlockStatement = "do\n  {body}" }, "do" },
  { "a blank line has no indentation", [[{ ("a\n\nb") }]], {}, "{\n  a\n\n  b\n}" },
  { "a literal's lines are not indented", "{ `a\nb` }", { TemplateLiteral = "`{quasis}`", TemplateElement = "{value.raw}" }, "{\n  `a\nb`\n}" },
  { "a template of blanks", "f(a)", { Identifier = " " }, " ( )" },
  { "values are not expanded", "('{name}')", {}, "{name}" },
  { "a path", "a.b", { MemberExpression = "{property.name} of {object.type}" }, "b of Identifier" },
  { "a path through nothing", "(function () {})", { FunctionExpression = "<{id.name}>" }, "<>" },
  { "plain braces", "a", { Identifier = [[{ \{name} {} {name}}]] }, "{ {name} {} a}" },
  { "a missing name with ?", "a", { Identifier = "{name}{other?}" }, "a" },
  { "separators with line ends", "{f(a, b)}", { CallExpression = "(\n  {arguments:,\n}\n)" }, "{\n  (\n    a,\n    b\n  )\n}" },
  { "sections", "a; b; c", { Identifier = "{if name == a}1{elseif not name == c}2{else}3{endif}" }, "1\n2\n3" },
  { "a section by type", "f(); (0)()", { CallExpression = "{if callee is Literal}L{else}N{endif}" }, "N\nL" },
  { "tags leave no line", "f(); g(a)", { CallExpression = "{callee}\n  {if arguments}\n  has\n  {endif}\nend" }, "f\nend\ng\n  has\nend" },
  { "where takes all that pass", "f(a, 1, b)", { CallExpression = "{arguments where type == Identifier:+}" }, "a+b" },
  { "parts of a list", "f(a, b, c); g()", { CallExpression = "{arguments.length}{arguments.first}{arguments.last.name}" }, "3ac\n0" },
  { "the parent and the index", "f(a, b)", { CallExpression = "{arguments: }", Identifier = "{parent.callee.name}{index}={super}" }, "f1=a f2=b" },
  { "a type before a category", "a; this", { Expression = "E", Identifier = "I" }, "I\nE" },
  { "super", "f(a)", { Identifier = "<{super}>" }, "<f>(<a>)" },
  { "super with a filter", "f(a)", { CallExpression = "{super|upper}" }, "F(A)" },
  { "a filter on each item", "f(a, b)", { CallExpression = "{arguments|c:, }" }, '"a", "b"' },
  { "a quoted child is not indented", "{ x => { a } }", { ArrowFunctionExpression = "{body|json}" }, '{\n  "{\\n  a\\n}"\n}' },
  { "nor is a quoted value", [[{ ("it's\nhere") }]], { Literal = "{value|shell}" }, "{\n  'it'\\''s\nhere'\n}" },
  { "a recased value is", [[{ ("a\nb") }]], { Literal = "{value|upper}" }, "{\n  A\n  B\n}" },
  { "quoting for C", [[("a\"??/\n\0é")]], { Literal = "{value|c}" }, [["a\"\?\?/\n\000\303\251"]] },
  { "json quotes only strings", "f(1, '1', null)", { Literal = "{value|json}" }, 'f(1, "1", null)' },
  { "cases", "parseHTTPHeader", { Identifier = "{name|snake} {name|kebab} {name|pascal} {name|snake|upper}" }, "parse_http_header parse-http-header ParseHttpHeader PARSE_HTTP_HEADER" },
} do
  t.case(row[1], function()
    t.equal(render(row[2], row[3]), row[4])
  end)
end

t.case("the context gives values, lists and nodes, over defaults", function()
  local maps = { Identifier = "{name} {a.b} {words:+} {node} {node.value} {if no}!{endif}{tail}" }
  local context =
    { name = "hidden", a = { b = 0.1 }, words = { "x", 2 }, node = js.expr "7", no = {} }
  t.equal(render("v", maps, { context = { a = 0, tail = "." } }, context), "v 0.1 x+2 7 7 .")
end)

t.case("the names that a language's own templates work out do not hide the context", function()
  local set = ir.mapset { Node = "{id} {module_id}" }
  local mux = ir.language("firrtl").expr "mux(a, b, c)"
  t.equal(set:render(mux, { id = 1, module_id = 2 }), "1 2")
end)

t.case("functions render, inherit and change the context", function()
  local maps = {
    CallExpression = function(node, show, context, inherited)
      local inner = show(node.arguments, "|", { depth = context.depth + 1 })
      return inherited() .. " " .. inner .. " " .. ir.filter("c", "q")
    end,
    Identifier = "{name}{depth}",
  }
  t.equal(render("f(a, b)", maps, nil, { depth = 0 }), 'f0(a0, b0) a1|b1 "q"')
end)

local PRECEDENCE = {
  { right = "ConditionalExpression" },
  { none = "BinaryExpression", "<" },
  { left = "BinaryExpression", "+", "-" },
  { left = "BinaryExpression", "*" },
  { prefix = "UnaryExpression" },
  { right = "BinaryExpression", "**" },
  { postfix = "CallExpression" },
}

for kind, binary in pairs {
  template = "{left} {operator} {right}",
  ["function"] = function(node, show)
    return show(node.left) .. " " .. node.operator .. " " .. show(node.right)
  end,
} do
  t.case("just the parentheses that are needed, in a " .. kind, function()
    local source = table.concat({
      "(a + b) * c - d - (e - f * g)",
      "(a ** b) ** c ** (d + e)",
      "(a < b) < (c < d)",
      "-(-a) + -(b * c) + (-d) ** e",
      "(a + b)(c + d, e)(f)",
      "(a ? b : c) ? d : e ? f : g",
    }, ";\n") .. ";"
    local maps = {
      ExpressionStatement = "{expression};",
      BinaryExpression = binary,
      UnaryExpression = "{operator}{argument}",
      ConditionalExpression = "{test} ? {consequent} : {alternate}",
    }
    t.equal(render(source, maps, { precedence = PRECEDENCE }), source)
  end)
end

t.case("precedence is seen through a map that adds nothing", function()
  local maps = { BinaryExpression = "{left} {operator} {right}", ArrayExpression = "{elements}" }
  t.equal(render("[a + b] * c", maps, { precedence = PRECEDENCE }), "(a + b) * c")
end)

t.case("a set that extends a language keeps its parentheses", function()
  local maps = {
    VariableDeclaration = "local {declarations:, };",
    BinaryExpression = "{left}{operator}{right}",
  }
  local text = render("if (x) { let a = (b + c) * d }", maps, { extends = "javascript" })
  t.equal(text, "if (x) {\n  local a = (b+c)*d;\n}")
end)

t.case("a line end in a literal is not indented, even through a function", function()
  local maps = {
    CallExpression = function(node, show)
      return "f(\n" .. show(node.arguments) .. ir.filter("shell", "e\nf") .. ")"
    end,
    Literal = "{value|shell}",
  }
  local text = render("{ f('a\\nb', `c\nd`) }", maps, { extends = "javascript" })
  t.equal(text, "{\n  f(\n  'a\nb'\n  `c\nd`'e\nf');\n}")
  t.equal(ir.filter("shell", "a\nb"), "'a\nb'")
end)

t.case("a deep tree", function()
  local source = "a" .. (" + a"):rep(100000)
  t.equal(render(source, { BinaryExpression = "{left} + {right}" }), source)
end)

-- stylua: ignore
for _, row in ipairs {
  { { Identifier = "{nmae}" }, { name = "mine" }, "the map for Identifier in mine has {nmae}", "did you mean 'name'" },
  { { Identifier = "{this}" }, { context = { this = js.expr "x" } }, "inside itself" },
  { { Program = "{body}" }, { extends = ir.mapset {} }, "no map for ExpressionStatement" },
  { { Identifier = function() end }, {}, "the map for Identifier returns a nil" },
  { { Identifier = "{if name}" }, {}, "{if} has no {endif}" },
  { { Identifier = "{name|uper}" }, {}, "did you mean 'upper'" },
  { { Identifer = "" }, { extends = "javascript" }, "did you mean 'Identifier'" },
  { {}, { extend = base }, "did you mean 'extends'" },
  { {}, { precedence = { { "+" } } }, "level 1" },
} do
  t.case("refused: " .. row[3], function()
    t.fails(function()
      render("a", row[1], row[2])
    end, table.unpack(row, 3))
  end)
end
