local ir = require "irhost"
local t = require "harness"

local ts = ir.language "typescript"

for _, name in ipairs { "syntax.ts", "elements.tsx", "lowering.ts" } do
  local text, extension = t.read(t.root .. "/tests/typescript/" .. name), name:match "%.(.*)"
  t.case(name .. " comes back as it was, and reads the same in each format", function()
    t.equal(t.transform(extension, text), text)
    local compact = t.transform(extension, text, "--format", "compact")
    t.equal(
      t.transform(
        extension,
        t.transform(extension, text, "--format", "pretty"),
        "--format",
        "compact"
      ),
      compact
    )
  end)
end

for _, row in ipairs {
  { "a < b > c", "BinaryExpression" },
  { "a < b > (c)", "CallExpression" },
  { "a<b>", "TSInstantiationExpression" },
  { "a < b >= c", "BinaryExpression" },
  { "<T>(a)", "TSTypeAssertion" },
  { "<T>(a) => a", "ArrowFunctionExpression" },
  { "(a): b => c", "ArrowFunctionExpression" },
  { "a ? (b) : c => d", "ConditionalExpression" },
  { "a?.b!.c", "ChainExpression" },
  { "a + b as T", "TSAsExpression" },
  { "type\nA", "Identifier" },
} do
  t.case(row[1] .. " is a " .. row[2], function()
    t.equal(ts.parse(row[1], "a.ts").body[1].expression.type, row[2])
  end)
end

t.case("ambiguous openers nest 200 deep", function()
  for _, row in ipairs {
    { "(a = ", "1", ")" },
    { "(a = ", "1", ") => 1" },
    { "async (a = ", "1", ")" },
    { "({ a = ", "1", " } = b)" },
    { "<T>(a = ", "1", ")" },
    { "a < (b = ", "1", ")" },
    { "f<", "T", ">" },
    { "a < ", "b", "" },
    { "a ? (b) : c => ", "1", "" },
    { "a ? (b): c => ", "1", " : d" },
    { "a as ({ [", "a", "]: T })" },
    { "a as [infer U extends typeof a<{ [", "a", "]: T }> ? 1 : 0]" },
  } do
    local text = "x = " .. row[1]:rep(200) .. row[2] .. row[3]:rep(200) .. ";\n"
    t.equal(t.output("timeout 60 irhost in.ts", { ["in.ts"] = text }), text)
  end
end)

for _, row in ipairs {
  { "let a: ;", "1:8: expected a type, found ';'" },
  { "let a: A<B;", "expected '>' to close '<' on line 1, found ';'" },
  { "(a: A, b: ) => 1", "1:11: expected a type" },
  { "declare function f() {}", "cannot have a body" },
  { "@a let b;", "a class must follow these decorators" },
  { "class A { readonly m() {} }", "a method cannot be" },
  { "let a: " .. ("["):rep(6000), "nested too deeply" },
} do
  t.case("refuses " .. row[1]:sub(1, 30), function()
    t.fails(function()
      ts.parse(row[1], "a.ts")
    end, row[2])
  end)
end

t.case("the extension tells the dialect, in any case", function()
  t.equal(t.transform("D.TS", "\u{FEFF}export const a: A;\r\n"), "\u{FEFF}export const a: A;\r\n")
  t.equal(t.transform("cts", "export = <A>a;"), "export = <A>a;")
  t.contains(t.shell("irhost in.tsx", { ["in.tsx"] = "<A>a;" }).err, "never closed")
  t.contains(t.shell("irhost in.js", { ["in.js"] = "a as A;" }).err, "expected ';'")
end)

t.case("there are no HTML comments", function()
  t.equal(t.transform("ts", "a <!--b;", "--format", "pretty"), "a < !--b;\n")
end)

t.case("parentheses that a format adds make no call of two comparisons", function()
  t.equal(t.transform("ts", "w<T>P<T><<T", "--format", "pretty"), "(w < T) > (P<T>) << T;\n")
end)
