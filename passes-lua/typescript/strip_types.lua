--- Turns TypeScript into JavaScript with the same layout, as tsc does for the target ESNext.
--- Types are erased; enums, namespaces, parameter properties and
--- `import =` are lowered. Decorators and JSX stay.

local declarations = require "typescript.lib.declarations"
local enums = require "typescript.lib.enums"
local erase = require "typescript.lib.erase"
local ir = require "irhost"
local modules = require "typescript.lib.modules"
local namespaces = require "typescript.lib.namespaces"

---@param root ir.Node
---@param file ir.File
local function run(root, file)
  if file.path:lower():find "%.d%.[^/]*ts$" then
    root.body = {}
    return
  end
  local was_module = declarations.is_module(root)
  local symbols = namespaces.declare(root)
  if next(symbols) then
    enums.inline(root, symbols)
  end
  modules.drop_type_exports(root)
  root:walk(erase.visitor)
  modules.lower(root, was_module)
  namespaces.lower(root, symbols)
end

return ir.pass {
  description = "Erases types, and lowers enums, namespaces and parameter properties",
  language = "typescript",
  run = run,
  tests = {
    {
      "function f<T>(this: A, a?: T, ...b: B[]): T {\n  return g<T>(a!) as T;\n}\n",
      "function f(a, ...b) {\n  return g(a);\n}\n",
    },
    {
      'import { a, B, type C } from "a";\nimport D from "d";\ninterface I {}\nexport { I };\nlet b: B<D> = a;\n',
      'import { a } from "a";\nlet b = a;\n',
    },
    { 'import type { A } from "a";\n', "export {};\n" },
    {
      'enum E { A, B = "b" }\n',
      'var E;\n(function (E) {\n  E[E["A"] = 0] = "A";\n  E["B"] = "b";\n})(E || (E = {}));\n',
    },
    {
      "namespace N {\n  export let a = 1;\n  a++;\n}\n",
      "var N;\n(function (N) {\n  N.a = 1;\n  N.a++;\n})(N || (N = {}));\n",
    },
    {
      "class A extends B {\n  constructor(private a: A) {\n    super();\n  }\n}\n",
      "class A extends B {\n  a;\n  constructor(a) {\n    super();\n    this.a = a;\n  }\n}\n",
    },
    { "const type = a < b > c; // as it is\n", "const type = a < b > c; // as it is\n" },
  },
}
