--- --depfile, --source-map and --explain. tests/conformance/workbench gives these to outside readers.

local t = require "harness"

local FILES = {
  ["a #$.js"] = "f(1);\n",
  ["lib/name.lua"] = 'return io.open("name.txt"):read()',
  ["name.txt"] = "go",
  ["p.lua"] = 'return require("irhost").pass { rules = { { "f($A)", require "lib.name" .. "($A)" } } }',
}

t.case("a depfile names the input, the script, its modules and what they read", function()
  local rule = t.output("irhost -s p.lua 'a #$.js' -o 'o ut.js' --depfile d; cat d", FILES)
  t.equal(
    rule:match "^(.-[^\\])\n",
    "o\\ ut.js: \\\n  ./lib/name.lua \\\n  a\\ \\#$$.js \\\n  name.txt \\\n  p.lua"
  )
end)

t.case("make reads it, and survives a module that is deleted", function()
  t.output(
    [[
    printf 'out.js:\n\tirhost -s p.lua a*.js -o $@ --depfile d\n-include d\n' >Makefile
    touch -d yesterday ./* lib/*; make -s; make -q
    touch -d '1 hour ago' out.js; echo run >name.txt; make -s; grep -q 'run(1)' out.js
    rm -r lib; echo 'return {}' >p.lua; make -s; grep -q 'f(1)' out.js]],
    FILES
  )
end)

t.case("a run that fails leaves no depfile", function()
  t.output(
    "! irhost -e 'return function() error() end' a*.js -o o.js --depfile d && test ! -e d",
    FILES
  )
end)

t.case("a source map lies beside the output, which links to it", function()
  t.equal(
    t.output("irhost -s p.lua a*.js -o out/b.js --source-map; cat out/b.js out/b.js.map", FILES),
    'go(1);\n//# sourceMappingURL=b.js.map\n{"version": 3, "file": "b.js", "sources": ["../a%20%23%24.js"], '
      .. '"sourcesContent": ["f(1);\\n"], "names": [], "mappings": "AAAA,GAAE"}\n'
  )
end)

t.case("a map-set's output is mapped through its functions", function()
  local set =
    [[return ir.mapset { Program = "{body}", ExpressionStatement = "{expression}", Literal = "{value}",
    CallExpression = function(node, render) return "call\n" .. render(node.arguments) end }]]
  t.contains(
    t.output(
      ("irhost -e %s a*.js -o o.txt --source-map; cat o.txt.map"):format(t.quote(set)),
      FILES
    ),
    '"mappings": "AAAA;AAAE,CAAF"'
  )
end)

t.case("--explain changes no result, and keeps markup as text", function()
  local files = { ["a.js"] = 'if (a) f("</script>"); // c\n' }
  local steps = "--rule 'f($A)' 'g($A); h()' --rule 'h()' '' a.js"
  t.equal(t.output("irhost --explain p.html " .. steps, files), t.output("irhost " .. steps, files))
  local page = t.output("irhost -q --explain p.html " .. steps .. "; cat p.html", files)
  t.contains(page, '"diff":"@@', "CallExpression", '"successors":[', "\\u003c/script>")
  t.equal(select(2, page:gsub("</script>", "")), 2)
end)

t.case("options that lack what they need are refused", function()
  for words, message in pairs {
    ["--depfile d a*.js"] = "--depfile needs -o",
    ["--source-map a*.js"] = "--source-map needs -o",
    ["--explain p.lua a*.js"] = "ends in .html",
    ["--explain p.html ."] = "--explain takes one file",
  } do
    t.contains(t.shell("irhost " .. words, FILES).err, message)
  end
end)
