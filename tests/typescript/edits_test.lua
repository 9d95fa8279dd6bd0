local t = require "harness"

-- stylua: ignore
t.rules("ts", {
  { "a cast as an object", "f(a).b;", "f($X)", "$X as T", "(a as T).b;" },
  { "a cast before an operator of types", "f(a) | b < c; f(a) < b;", "f($X)", "$X as T", "(a as T) | b < c; (a as T) < b;" },
  { "a cast as a target", "x.y = 1;", "x.y", "x as T", "(x as T) = 1;" },
  { "an operand of !", "f(a + b); f(a?.b);", "f($X)", "$X!", "(a + b)!; (a?.b)!;" },
  { "an object that starts a statement", "f({});", "f($X)", "$X satisfies T", "({}) satisfies T;" },
  { "comparisons that would be type arguments", "a < b > c;", "c", "d, e", "(a < b) > (d, e);" },
  { "the same, closed by a shift", "a < b < c >> d; a < c >> d;", "d", "e, f", "a < b < (c >> (e, f)); a < c >> (e, f);" },
  { "the same, closed by a later item", "f(a < b < c, g, h >> d);", "d", "e, f", "f(a < b < c, g, (h >> (e, f)));" },
  { "the same, with a union", "a < b | c > d < g;", "d", "e, f", "a < b | (c > (e, f)) < g;" },
  { "the same, within an item", "f(a < b, c > d && g);", "d", "e, f", "f((a < b), c > (e, f) && g);" },
  { "the same, by a line end", "x = a + b >\n  c;", "a + b", "a < b", "x = (a < b) >\n  c;" },
  { "parentheses before a block", "x = a\n{}\nf(a)\n{}", "a", "b, c", "x = (b, c);\n{}\nf((b, c))\n{}" },
  { "an alternate that would be a return type", "f(b ? c => (d) : e => g);", "f($X)", "x ? $X : y", "x ? (b ? c => (d) : e => g) : y;" },
  { "a decorator", "@a class A {}", "a", "b[0]", "@(b[0]) class A {}" },
  { "an array of a union", "let a: Array<A | B>, b: Array<C>;", "Array<$T>", "$T[]", "let a: (A | B)[], b: C[];" },
  { "a function type in a union", "let a: F | null;", "F", "() => void", "let a: (() => void) | null;" },
  { "a conditional type as a bound", "type A = B extends C ? 1 : 0;", "C", "D extends E ? F : G", "type A = B extends (D extends E ? F : G) ? 1 : 0;" },
  { "a keyword type", "let a: any = any;", "any", "unknown", "let a: unknown = unknown;" },
  { "a run of types", "let a: A | B | undefined;", "$$$T | undefined", "Maybe<[$$$T]>", "let a: Maybe<[A, B]>;" },
  { "a rule for values leaves types", "let a: undefined = undefined;", "undefined", "void 0", "let a: undefined = void 0;" },
  { "type arguments are not dropped", "f<T>(a); f(a);", "f($A)", "g($A)", "f<T>(a); g(a);" },
  { "type arguments are captured", "f<T, U>(a);", "f<$$$T>($A)", "g<$$$T>($A)", "g<T, U>(a);" },
  { "a name takes its annotation only where it may", "var a: T = 1;", "var $X = $Y", "let $X = $Y; use($X);", "let a: T = 1; use(a);" },
  { "members of an interface", "interface A { a: T; b(): U }", "interface $N { $$$M }", "type $N = { $$$M };", "type A = { a: T; b(): U };" },
})

-- stylua: ignore
t.edits("ts", {
  { "an annotation on a bare parameter", "a => a;", 'root:find "Identifier"().typeAnnotation = ts.type "A"', "(a: A) => a;" },
  { "a return type", "function f() {}", 'root.body[1].returnType = ts.TSVoidKeyword {}', "function f(): void {}" },
  { "modifiers", "class A { private static a = 1; }", 'local m = root.body[1].body.body[1]; m.accessibility = nil; m.readonly = true', "class A { static readonly a = 1; }" },
  { "a definite name", "let a!: A;", "root.body[1].declarations[1].id.typeAnnotation = nil", "let a;" },
  { "a signature that ends before a block", "function f( ): void;{}a;", 'root.body[3].expression.name = "b"', "function f( ): void;{}b;" },
  { "a union of one", "let a: A | B;", 'root:find "TSUnionType"().types:remove(1)', "let a: B;" },
  { "a member after one with no separator", "let a: { a: A };", 'root:find "TSTypeLiteral"().members:append(ts.signature "b: B")', "let a: { a: A; b: B };" },
  { "a decorated class leaves its export", "@a export class A {}", "root.body[1]:replace(root.body[1].declaration)", "@a class A {}" },
  { "an import of types", 'import { A } from "a";', 'root.body[1].importKind = "type"', 'import type { A } from "a";' },
}, 'local ts = ir.language "typescript"')

-- stylua: ignore
t.edits("tsx", {
  { "a type parameter next to JSX", "() => <a />;", 'root.body[1].expression.typeParameters = ts.type("<T>() => T").typeParameters', "<T,>() => <a />;" },
  { "an element as an object", "a.b;", 'root.body[1].expression.object = ts.expr "<a />"', "(<a />).b;" },
}, 'local ts = ir.language "typescript"')

t.case("a pass for JavaScript matches no types", function()
  local pass =
    'return ir.pass { language = "javascript", rules = { { "null", "undefined" }, { "1", "2" } } }'
  t.equal(
    t.transform("ts", "let a: null | -1 = null ?? 1;", "-e", pass),
    "let a: null | -1 = undefined ?? 2;"
  )
end)

t.case("the example", function()
  local out = t.output 'cd "$ROOT/examples/typescript"; irhost --script no_any.lua parse.ts'
  t.contains(out, "text: unknown, seen: (string | null)[]", "catch (error: unknown)")
end)

t.case("a cast that moves to a file with JSX is refused", function()
  local code = "return ir.pass { whole_program = function(files) "
    .. "files[2].root.body:append(files[1].root.body[1]:clone()) end }"
  local files = { ["a.ts"] = "function f() { x = <T>b; }\n", ["b.tsx"] = "z();\n" }
  local run = t.shell("irhost -e " .. t.quote(code) .. " a.ts b.tsx", files)
  t.contains(run.err, "the result would be wrong")
end)

t.case("no random run of <, >, shifts, unions and commas is printed as type arguments", function()
  local operators = { "<", "<", "<", ">", ">>", ">>>", ",", ",", "|", "&" }
  local function run(size)
    local left = size > 0 and (math.random(3) > 1 and size - 1 or math.random(0, size - 1))
    local operator = operators[math.random(#operators)]
    return left and ("(%s %s %s)"):format(run(left), operator, run(size - 1 - left)) or "a"
  end
  math.randomseed(1)
  local lines = {}
  for index = 1, 20000 do
    lines[index] = run(math.random(2, 8)) .. ";\n"
  end
  local pretty = t.transform("ts", table.concat(lines), "--format", "pretty")
  t.equal(select(2, pretty:gsub(";\n", "")), #lines)
end)
