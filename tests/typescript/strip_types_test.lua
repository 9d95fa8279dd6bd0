local t = require "harness"

local PASS = "typescript.strip-types"

t.bundled(PASS, "ts")

-- stylua: ignore
for _, row in ipairs {
  { "parentheses that become needed", "f = () => <T>{};\n", "f = () => ({});\n" },
  { "a statement that would run on", "a = b\ntype T = 1\n;[c] = d\n", "a = b\n;[c] = d\n" },
  { "a doc comment goes with its type", "a;\n/** About T. */\ntype T = { /* b */ b: B };\nc;\n", "a;\nc;\n" },
  { "CommonJS", 'import a = require("a");\nimport B = require("b");\nexport = a as B;\n', 'const a = require("a");\nmodule.exports = a;\n' },
  { "an import for its effects", 'import "a";\nimport { B } from "b";\n', 'import "a";\n' },
  { "a field that reads a parameter property", "class A {\n  b = this.a;\n  constructor(public a) {}\n}\n", "class A {\n  a;\n  b;\n  constructor(a) {\n    this.a = a;\n    this.b = this.a;\n  }\n}\n" },
} do
  t.case(row[1], function()
    t.equal(t.transform("ts", row[2], "--pass", PASS), row[3])
  end)
end

t.case("JSX keeps React, and uses a namespace's members", function()
  local out = t.transform(
    "tsx",
    'import React from "react";\nnamespace N { export const A = f; <A<T>></A>; }\n',
    "--pass",
    PASS
  )
  t.contains(out, "import React", "<N.A></N.A>")
end)

t.case("a type from another file is not passed on", function()
  local out = t.output("irhost --pass " .. PASS .. " a.ts", {
    ["a.ts"] = 'export { A, b, C } from "./b.js";\nexport { D } from "d";\n',
    ["b.ts"] = 'export interface A {}\nexport const b = 1;\nexport * from "./c";\n',
    ["c/index.ts"] = 'export type C = 1;\nexport * from "../b";\n',
  })
  t.equal(out, 'export { b } from "./b.js";\nexport { D } from "d";\n')
end)

t.case("what it gives is JavaScript", function()
  t.contains(
    t.output("irhost --pass " .. PASS .. ' "$ROOT/tests/typescript/lowering.ts" >a.js; irhost a.js'),
    "var Counter;"
  )
end)

t.case("a decorator on a parameter is refused", function()
  local run = t.shell("irhost --pass " .. PASS .. " a.ts", { ["a.ts"] = "class A { m(@b c) {} }" })
  t.contains(run.err, "a.ts:1:13: error: JavaScript has no decorators on parameters")
end)

t.case("const enums that are used early keep their order, below the directives", function()
  local source = [[
"use strict";
function f() {
  "use strict";
  const enum E { A = 1 }
  const early = E.B;
  const enum E { B = E.A + 1 }
  return early;
}
console.log(f(), F.A, (function () { return this; })());
const enum F { A }
]]
  local run = "irhost --pass typescript.strip-types in.ts >out.cjs; node out.cjs"
  t.equal(t.output(run, { ["in.ts"] = source }), "2 0 undefined\n")
end)

-- stylua: ignore
for _, row in ipairs {
  { "an enum's members are not its namespace's names", "enum K { A, String } namespace K { export const f = (k) => String(k); } console.log(K.f(K.A));", "0" },
  { "a moved field sees what it saw", "const n = 'outer'; class A { b = n + this.a; constructor(public a, n) { this.c = n; } } console.log(new A(1, 2));", "A { a: 1, b: 'outer1', c: 2 }" },
  { "super in a try", "class A extends Object { constructor(public a) { try { super(); } finally {} } } console.log(new A(1).a);", "1" },
  { "a const enum that has no object", "declare namespace A { namespace B { const enum C { D = -4, E } } } console.log(A.B.C.E, N.F.G); namespace N { export const enum F { G = 'g' } }", "-3 g" },
} do
  t.case(row[1], function()
    local run = "irhost --pass " .. PASS .. " in.ts >out.cjs; node out.cjs"
    t.equal(t.output(run, { ["in.ts"] = row[2] }), row[3] .. "\n")
  end)
end

t.case("a const enum that can be neither moved nor written in is refused", function()
  local files = { ["a.ts"] = "const a = 1; f(E.A); const enum E { A = a + 1 }" }
  t.contains(
    t.shell("irhost --pass " .. PASS .. " a.ts", files).err,
    "a.ts:1:16: error: this const enum"
  )
end)

t.case("an alias of a const enum that is only declared is refused", function()
  local files =
    { ["a.ts"] = "declare namespace N { const enum E { A } }\nimport Q = N.E;\nf(Q.A);" }
  t.contains(
    t.shell("irhost --pass " .. PASS .. " a.ts", files).err,
    "a.ts:3:3: error: this const enum has no object"
  )
end)
