import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { irhost, require } from "./support.mjs";

const { SourceMapConsumer } = require("source-map");

// Each word of the output that `pattern` finds must lead back to the same word of the input.
async function checkWords(t, input, output, pattern, ...words) {
  const { folder, status, stderr } = irhost(t, { "src/a b.js": input }, "--source-map", "-o", output, ...words, "src/a b.js");
  assert.equal(status, 0, stderr);
  const read = (name) => readFileSync(`${folder}/${name}`, "utf8").replace(/^\uFEFF/, "");
  const reader = await new SourceMapConsumer(JSON.parse(read(`${output}.map`)));
  const lines = read("src/a b.js").split("\n");
  let count = 0;
  for (const [index, line] of read(output).split("\n").entries()) {
    for (const match of line.matchAll(pattern)) {
      const at = reader.originalPositionFor({ line: index + 1, column: match.index });
      assert.equal(at.source, "../src/a%20b.js");
      assert.ok(lines[at.line - 1].startsWith(match[0], at.column), `${match[0]} leads to ${at.line}:${at.column}`);
      count++;
    }
  }
  assert.ok(count > 3);
  return { folder, reader };
}

const PROGRAM = `\uFEFF// 😀\r\nfunction v1(v2) {\r\n\tvar v3 = "😀é" + v2;\r\n\treturn f(v3, v4 * v5);\r\n}\r\nv1(v6);`;

for (const format of ["keep", "pretty", "compact"]) {
  test(`names lead back after edits, printed as ${format}`, (t) =>
    checkWords(t, PROGRAM, "out/a.js", /\bv\d/g, "--format", format, "--pass", "javascript.hello-world",
      "--rule", "f($A, $B)", "g($B, $A).then($A)"));
}

test("names lead back in a real library, minified", async (t) => {
  const library = readFileSync(require.resolve("source-map/lib/source-map-consumer.js"), "utf8");
  await checkWords(t, library, "out/a.js", /(?<=this\.)_\w+/g, "--format", "compact");
});

test("names lead back through templates, functions, filters and indentation", (t) =>
  checkWords(t, PROGRAM, "out/a.txt", /\bv\d/g, "-e", String.raw`return ir.mapset {
    Program = "{body}", ExpressionStatement = "{expression}", Identifier = "{name}", Literal = "{value|json}",
    FunctionDeclaration = "def {id}({params:, }):\n  {body}", VariableDeclaration = "{declarations}",
    BlockStatement = function(node, render) return "do\n\n" .. render(node.body) .. "\nend" end,
    VariableDeclarator = function(node, render) return "let " .. render(node.id) .. " = " .. render(node.init) end,
    BinaryExpression = "({operator} {left}\n  {right})", ReturnStatement = "{argument}",
    CallExpression = function(node, render)
      local callee, arguments = render(node.callee), render(node.arguments, " ")
      return "[" .. callee .. " " .. arguments .. "]"
    end }`));

test("Node's stack traces name the place in the input", (t) => {
  const files = { "a.js": "var a;\n\nfunction fail() {\n  throw new Error(a);\n}\nfail();\n" };
  const { folder } = irhost(t, files, "--source-map", "--format", "compact", "-o", "out/", "a.js");
  const { stderr } = spawnSync(process.execPath, ["--enable-source-maps", `${folder}/out/a.js`], { encoding: "utf8" });
  assert.match(stderr, /at fail \(.*irhost-\w+\/a\.js:4:9\)/);
});
