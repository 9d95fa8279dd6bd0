local t = require "harness"
local ts = require("irhost").language "typescript"

--- Renames the binding of the first `A` to `Z`.
local RENAME = [[return function(root)
  for name in root:find "Identifier" do
    if name.name == "A" then return name:binding():rename "Z" and nil end
  end
end]]

-- stylua: ignore
for _, row in ipairs {
  { "a type passes by a value", "type A = 1; (A: number): A => A;", "type Z = 1; (A: number): Z => A;" },
  { "a value passes by a type", "let A; <A>(a: A): typeof A => A;", "let Z; <A>(a: A): typeof Z => Z;" },
  { "a type beside a value", "type A = 1; const A: A = 1; () => A as A;", "type Z = 1; const A: Z = 1; () => A as Z;" },
  { "a value beside a type", "const A: A = 1; type A = typeof A; let b, c, d, e, f, g, h, i: A;", "const Z: A = 1; type A = typeof Z; let b, c, d, e, f, g, h, i: A;" },
  { "an export joins the two", "type A = 1; const A = 1; export { A };", "type Z = 1; const Z = 1; export { Z as A };" },
  { "an interface and a class merge", "interface A {} class A {}", "interface Z {} class Z {}" },
  { "a class is both", "class A {} let a: A = new A();", "class Z {} let a: Z = new Z();" },
  { "a namespace", "namespace A { export type B = 1 } let a: A.B; type T<A> = A.B;", "namespace Z { export type B = 1 } let a: Z.B; type T<A> = Z.B;" },
  { "keys and labels are no uses", "type A = { A: A; A(A: A): [A: A] };", "type Z = { A: Z; A(A: Z): [A: Z] };" },
  { "infer", "type T = U extends [infer A] ? A : A;", "type T = U extends [infer Z] ? Z : A;" },
  { "a mapped type", "type T = { [A in A]: A };", "type T = { [Z in A]: Z };" },
  { "a predicate", "(A): A is B => A;", "(Z): Z is B => Z;" },
  { "an enum's member hides", "let A; enum E { A, B = A } enum F { B = A }", "let Z; enum E { A, B = A } enum F { B = Z }" },
  { "an exported type", "export interface A {}\n", "interface Z {}\nexport type { Z as A };\n" },
  { "exported overloads", "export function A(): void;\nexport function A() {}\n", "function Z(): void;\nfunction Z() {}\nexport { Z as A };\n" },
  { "a private value stays so", "export type A = 1;\nconst A = 2;\n", "type Z = 1;\nexport type { Z as A };\nconst Z = 2;\n" },
  { "a neighbour stays exported", "export const A = 1, B = 2;\nexport type B = 1;\n", "const Z = 1, B = 2;\nexport { Z as A };\ntype B = 1;\nexport { B };\n" },
  { "a decorator runs outside", "let A; class C { constructor(@d(A) A, @A private b) {} m(@A A = 1) {} }", "let Z; class C { constructor(@d(Z) A, @Z private b) {} m(@Z A = 1) {} }" },
  { "an exported variable", "export let A: (b: B) => C;\n", "let Z: (b: B) => C;\nexport { Z as A };\n" },
} do
  t.case(row[1], function()
    t.equal(t.transform("ts", row[2], "-e", RENAME), row[3])
  end)
end

for _, text in ipairs {
  "class C { constructor(private A) {} }",
  "enum E { A }",
  "const Z = 1; type Z = 1; function f<A>(z: Z) {}",
  "namespace N { export const A = 1; }",
  "declare const A: 1;",
  "interface B<A> {} class B<A> {}",
  "let A; namespace N { export let A; } namespace N { A; }",
} do
  t.case("no renaming in " .. text, function()
    t.contains(
      t.shell("irhost --script s.lua in.ts", { ["in.ts"] = text, ["s.lua"] = RENAME }).err,
      "cannot rename"
    )
  end)
end

-- stylua: ignore
for _, row in ipairs {
  { "optimize", "function f() { let a = 1; (a as any)++; return a!; }" },
  { "optimize", "export {}; const a = 1; namespace N { export const a = g(); } namespace N { h(a); }" },
  { "fold-constants", "((1 && o.m) as any)(); (1 && o.m!)();" },
  { "remove-dead-code", "function f(): T { return g(); interface T {} const enum E {} }" },
  { "remove-dead-code", "export {}; function f(): void; function f() {} declare const a: A; a;" },
  { "remove-dead-code", "export {}; const a = 1; export type A = typeof a;" },
  { "remove-dead-code", "function f() { return; a!; }", "function f() { return; }" },
  { "rename-locals", "class C { constructor(private one: T, two: T) {} }", "class C { constructor(private one: T, a: T) {} }" },
  { "rename-locals", "interface B<Element> {} class B<Element> {}" },
  { "rename-locals", "function f() { var arguments; }" },
  { "check-undefined", "let a: Record<K.L, T>; class B implements C.D {}", "" },
  { "check-unreachable", "function f() { return; type T = 1; }", "" },
} do
  t.case(row[1] .. " on " .. row[2], function()
    local run = t.shell(("irhost --pass javascript.%s in.ts"):format(row[1]), { ["in.ts"] = row[2] })
    t.equal(run.err .. run.out, row[3] or row[2])
  end)
end

t.case("a type and a value stay apart through edits", function()
  local code = [[return function(root)
    local value = root.body[1].declarations[1].id
    value:binding()
    root.body:append(ir.language("typescript").stmt "type A = 1;")
    value:binding():rename "B"
    root.body[3].id:binding():rename "C"
  end]]
  t.equal(
    t.transform("ts", "let A;\n() => A as A;\n", "-e", code),
    "let B;\n() => B as C;\ntype C = 1;\n"
  )
end)

t.case("a cast does not hide a write, and types are no steps", function()
  local code = [[return ir.pass { readonly = true, run = function(root)
    print(#root.body[1].declarations[1].id:binding().writes, #root:cfg().statements)
  end }]]
  t.equal(t.transform("ts", "let a: A; [a!] = b as B; type T = 1;", "-e", code), "1\t3\n")
end)

t.case("what merges is known after edits and renames", function()
  local code = [[return function(root)
    local ts, use = ir.language "typescript", root.body[2].body.members[1].initializer
    assert(not use:binding().pinned)
    root.body:append(ts.stmt "enum E { B }")
    assert(use:binding().pinned)
    root.body[2].id:binding():rename "F"
    assert(use:binding().pinned)
    root.body[3]:remove()
    assert(not use:binding().pinned)
  end]]
  t.equal(t.transform("ts", "let a;\nenum E { A = a }\n", "-e", code), "let a;\nenum F { A = a }\n")
end)

t.case("a namespace sees another of its name come and go", function()
  local code = [[return function(root)
    local outer = root.body[1].declarations[1].id:binding()
    assert(not outer.pinned)
    root.body:append(ir.language("typescript").stmt "namespace N { export const a = 1; }")
    assert(outer.pinned)
    root.body[3]:remove()
    assert(not outer.pinned)
  end]]
  local source = "let a;\nnamespace N { g(a); }\n"
  t.equal(t.transform("ts", source, "-e", code), source)
end)

t.case("a free value keeps its name when a type of that name is renamed", function()
  local root = ts.parse "type a = 1;\na;\n"
  root.body[1].id:binding():rename "b"
  root.body:append(root.body[2]:clone())
  root.body[1]:replace(ts.stmt "let a;")
  t.equal(#root:scope():lookup("a").references, 2)
end)

t.case("each decorator of a class is one use", function()
  local root = ts.parse "let a; @a @a @a class C {}"
  t.equal(#root:scope():lookup("a").references, 3)
end)

t.case("an ambient value keeps its name, exported or not", function()
  assert(ts.parse("export declare const a: A;"):scope():lookup("a").pinned)
end)
