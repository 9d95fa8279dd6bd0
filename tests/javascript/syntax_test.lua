local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

for _, text in ipairs {
  "#!/bin/node\nusing a = b(); async function f() { await using c = d; for (using e of g); }",
  "import a, * as b from 'm' with { type: 'json' }; export * as 'c d' from 'n'; await import('x', o);",
  "class A extends B { static #a = 1; static {} get #b() { return #a in this; } async *[c]() {} }",
  "a ??= b?.[c]?.(d) ?? 1_0n ** 0b1n; /(?<n>a)(?i:b)[\\p{L}--[a]]/dv;",
  "var let, yield, async; for (async.x of y); with (a) 010; <!-- comment",
  "x = <a.b c-d:e='\\' {...f}>g &amp; <>{/* h */}</>{...i}</a.b>;",
  "({ a = 1, b: [c, ...d] = [] } = e); (async ({ f = 1 }, ...g) => h);",
} do
  t.case("accepted: " .. text, function()
    t.equal(js.parse(text):text(), text)
  end)
end

for _, row in ipairs {
  { "f(a,\nb\nreturn", "3:1: expected ')' to close '(' on line 1, found 'return'" },
  { "let x = ;", "1:9: expected an expression, found ';'" },
  { "x = 'a\n'", "1:5: this string has no closing quote" },
  { "a ?? b || c", "needs parentheses" },
  { "({ a = 1 })", "only a pattern" },
  { "1 = 2", "cannot be assigned to" },
  { "with (a) b; import c from 'd'", "1:1: 'with' is not allowed in strict code" },
  { "function f() { await x }", "expected ';', found 'x'" },
  { "<a></b>", "expected '</a>' to close the tag on line 1" },
  { "/(/", "a '(' with no ')'" },
  { "x = \xFF", "not UTF-8" },
} do
  t.case("refused: " .. row[1], function()
    t.fails(function()
      js.parse(row[1])
    end, row[2])
  end)
end

t.case("scripts and modules are told apart", function()
  t.equal(js.parse("await (x)").sourceType, "script")
  t.equal(js.parse("await x").sourceType, "module")
  t.equal(js.parse("await (x); export {}").body[1].expression.type, "AwaitExpression")
  t.equal(js.parse("return", "a.cjs").sourceType, "script")
  t.equal(js.parse("", "A.MJS").sourceType, "module")
end)

t.case("literals have their values", function()
  local items = js.expr([=[[0x10, 1.5e3, 010, '\u{1F9ED}\x41\
', 0xFFn, null, /a/g, , `\n`]]=]).elements
  t.equal(items[1].value, 16)
  t.equal(items[2].value, 1500)
  t.equal(items[3].value, 8)
  t.equal(items[4].value, "🧭A")
  t.equal(items[5].bigint, "255")
  t.equal(items[6].value, ir.null)
  t.equal(items[7].regex.pattern, "a")
  t.equal(items[8], ir.null)
  t.equal(items[9].quasis[1].value.cooked, "\n")
end)

t.case("a thousand levels of anything are read, and far more are refused", function()
  for open, close in pairs {
    ["["] = "]",
    ["(function () { return "] = "})",
    ["({ a: "] = "})",
    ["`${"] = "}`",
    ["f(x => "] = ")",
  } do
    local text = open:rep(1000) .. "0" .. close:rep(1000)
    t.equal(js.parse(text):text(), text)
    t.fails(function()
      js.parse(open:rep(100000))
    end, "nested too deeply")
  end
end)

t.case("long chains are ordinary", function()
  for _, text in ipairs {
    ("a ? b : "):rep(50000) .. "a",
    "a" .. (".b(a)"):rep(50000),
    ("if (a) b(); else "):rep(50000) .. "a",
  } do
    local root = js.parse(text)
    root:walk {
      Identifier = function(node)
        node.name = "z"
      end,
    }
    t.equal(root:text(), (text:gsub("%f[%a][ab]%f[%A]", "z")))
    assert(root:cfg().exit.reachable and #root:scope().unresolved > 50000)
  end
end)

t.case("an HTML comment that leaves the start of its line is still a comment", function()
  t.contains(t.transform("js", "a:\n/* b */\n--> c\nd;\n", "--format", "pretty"), "//--> c\n")
end)
