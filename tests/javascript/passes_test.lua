local t = require "harness"

for _, name in ipairs(require("irhost.bundled").names "pass") do
  if name:find "^javascript%." then
    t.bundled(name, "js")
  end
end

t.case("unused exports are found across files", function()
  local run = t.shell("irhost --pass javascript.check-unused-exports --arg entry=src/main.js src", {
    ["src/main.js"] = 'import { a } from "./lib";\nimport * as all from "./whole.js";\nexport const api = 1;\n',
    ["src/lib/index.js"] = 'export * from "../parts.js";\nexport default 1;\n',
    ["src/parts.js"] = "export const a = 1, b = 2;\n",
    ["src/whole.js"] = "export const c = 1;\n",
  })
  t.equal(select(2, run.err:gsub("warning", "")), 2)
  t.contains(
    run.err,
    "index.js:2:1: warning: no file imports 'default'",
    "parts.js:1:21: warning: no file imports 'b'"
  )
end)

t.case("a relative require gets the ending that import needs", function()
  local files = { ["a.js"] = 'const { x } = require("./b");\n', ["b/index.js"] = "" }
  local expected =
    'import imported from "./b/index.js";\nconst { x } = imported;\nexport default {};\n'
  t.equal(t.output("irhost --pass javascript.commonjs-to-esm a.js", files), expected)
end)

-- stylua: ignore
for _, row in ipairs {
  { "a package with a build for import", 'const d = require("dual");', "gives an import another file" },
  { "a package of JSON", 'const d = require("data");', "does not name a JavaScript file" },
  { "a package that is named as a folder", 'const d = require("buffer/");', "does not name a JavaScript file" },
  { "a folder with a main of its own", 'const d = require("./own");', "does not name a JavaScript file" },
  { "a cycle", 'const b = require("./b"); exports.c = [b];', "require each other" },
  { "a cycle, through a call", 'const b = require("./b"); function f() { return b; } f();', "require each other" },
  { "a function that is declared twice", "function f() {}\nfunction f() {}\nexports.f = f;", "line 2 declares 'f' again" },
  { "the global this", "exports.a = (function () { return this; })();", "'this' is undefined" },
  { "arguments.callee", "exports.a = function () { return arguments.callee; };", "no 'arguments.callee'" },
  { "arguments that follow a parameter", "exports.a = function (b) { b = 1; return arguments; };", "would not follow" },
} do
  t.case("commonjs-to-esm holds back for " .. row[1], function()
    local run = t.shell("irhost --pass javascript.commonjs-to-esm --write src; cat src/a.js", {
      ["src/a.js"] = row[2],
      ["src/b.js"] = 'const a = require("./a"); exports.f = () => a;',
      ["src/own/package.json"] = '{"main": "main.js"}',
      ["src/own/index.js"] = "",
      ["node_modules/dual/package.json"] = '{"exports": {".": {"import": "./a.mjs"}}}',
      ["node_modules/data/package.json"] = '{"main": "a.json"}',
    })
    t.equal(run.out, row[2])
    t.contains(run.err, "src/a.js:", row[3])
  end)
end

t.case("a feature that is tested for is not imported by name", function()
  local text = 'const { glob } = require("fs");\nif (glob) f();\n'
  t.contains(t.transform("js", text, "--pass", "javascript.commonjs-to-esm"), "import imported")
end)

t.case(
  "a chain of constants or of dead functions may be longer than a fixpoint's rounds",
  function()
    local lines = { "const c0 = 0; function f0() {}" }
    for i = 1, 150 do
      lines[i + 1] = ("const c%d = c%d + 1; function f%d() { f%d(); }"):format(i, i - 1, i, i - 1)
    end
    local text = table.concat(lines, "\n") .. "\nexport default c150;\n"
    t.equal(t.transform("js", text, "--pass", "javascript.optimize"), "export default 150;\n")
  end
)

t.edits("js", {
  {
    "an import goes under the header",
    "#!/bin/node\n\nf();\n",
    'js.add_import(root, "m", "a")',
    '#!/bin/node\n\nimport { a } from "m";\nf();\n',
  },
  {
    "an import goes under what speaks for the file",
    "// @ts-check\n// About f.\nf();\n",
    'js.add_import(root, "m", "a")',
    '// @ts-check\nimport { a } from "m";\n// About f.\nf();\n',
  },
  {
    "an import joins its like",
    "import d from 'm';\n",
    'js.add_import(root, "m", "a")',
    "import d, { a } from 'm';\n",
  },
  {
    "an import follows the style",
    "import 'x'\nf()\n",
    'js.add_import(root, "m", "*", "m")',
    "import 'x'\nimport * as m from 'm'\nf()\n",
  },
  {
    "an import is not repeated",
    "import { a as b } from 'm';\n",
    'assert(js.add_import(root, "m", "a") == "b")',
    "import { a as b } from 'm';\n",
  },
  {
    "an import avoids a taken name",
    "let a;\n",
    'assert(js.add_import(root, "m", "a") == "a_1")',
    'import { a as a_1 } from "m";\nlet a;\n',
  },
  {
    "an import hides no standard global that is in use",
    "new Map(a);\n",
    'for name in ("Map Set a"):gmatch "%S+" do js.add_import(root, "m", name) end',
    'import { Map as Map_1, Set, a } from "m";\nnew Map(a);\n',
  },
  {
    "an import gets a name that nothing hides where it is wanted",
    "import { a } from 'm';\n(a, b) => f();\n",
    'for name in ("a b a"):gmatch "%S+" do js.add_import(root:find "f()"(), "m", name) end',
    "import { a, a as a_1, b as b_1 } from 'm';\n(a, b) => f();\n",
  },
  {
    "an import that was removed is added again",
    "export {};\n",
    'js.add_import(root, "m", "a") root.body[1]:remove() js.add_import(root, "m", "a")',
    'import { a } from "m";\nexport {};\n',
  },
  {
    "a require is not repeated",
    "const m = require('m'), { a: b, c: { d } } = require('m');\n",
    'for name in ("* a * a d"):gmatch "%S+" do js.add_import(root, "m", name, "x") end',
    "const m = require('m'), { a: b, c: { d } } = require('m');\nconst { d: x } = require('m');\n",
  },
  {
    "a require comes before its use",
    "f();\nconst { a } = require('m');\n",
    'assert(js.add_import(root:find "f()"(), "m", "a") == "a_1")',
    "const { a: a_1 } = require('m');\nf();\nconst { a } = require('m');\n",
  },
  {
    "a require comes before a call of the function that uses it",
    "main();\nconst x = require('x');\nfunction main() { f(); }\n",
    'js.add_import(root:find "f()"(), "m", "a")',
    "const { a } = require('m');\nmain();\nconst x = require('x');\nfunction main() { f(); }\n",
  },
  {
    "a require that is assigned again is not reused",
    "let { a } = require('m');\na = null;\n",
    'js.add_import(root, "m", "a")',
    "let { a } = require('m');\nconst { a: a_1 } = require('m');\na = null;\n",
  },
  {
    "CommonJS gets a require",
    "'use strict';\nmodule.exports = 1;\n",
    'js.add_import(root, "m", "a")',
    "'use strict';\nconst { a } = require(\"m\");\nmodule.exports = 1;\n",
  },
}, 'local js = ir.language "javascript"')
