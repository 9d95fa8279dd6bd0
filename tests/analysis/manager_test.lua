local t = require "harness"

--- Runs passes that print their names. Each is the rest of its table.
local function run(...)
  local passes = {}
  for index, keys in ipairs { ... } do
    passes[index] = ("ir.pass { name = 'p%d', run = function() io.write '%d' end, %s }"):format(
      index,
      index,
      keys
    )
  end
  return t.shell(
    "irhost -q -e " .. t.quote("return { " .. table.concat(passes, ", ") .. " }") .. " a.js",
    { ["a.js"] = "with (a) b; c;" }
  )
end

t.case("passes run as given but for what they demand", function()
  t.equal(run("", "after = { 'p3' }", "", "before = { 'p1' }").out, "4132")
  t.equal(run("phase = 'optimise'", "", "phase = 'check'").out, "312")
  t.equal(run("phase = 'optimise'", "phase = 'check', after = { 'p1' }").out, "12")
  t.equal(run("after = { 'javascript.optimize' }").out, "1")
end)

t.case("a required pass is added", function()
  t.contains(run("requires = { 'javascript.check-undefined' }").err, "'c' is not defined")
end)

t.case("a cycle and an unknown name are named", function()
  local cycle = run("after = { 'p2' }", "after = { 'p1' }")
  t.equal(cycle.status, 2)
  t.contains(cycle.err, "p1, p2, p1")
  t.contains(run("requires = { 'javascript.optimise' }").err, "did you mean 'javascript.optimize'")
end)

t.case("a file that a pass cannot handle is refused", function()
  local refused = run "refuses = { 'WithStatement' }"
  t.equal(refused.out .. refused.status, "1")
  t.contains(refused.err, "a.js:1:1: error: p1 cannot handle a WithStatement")
end)

t.case("a fixpoint names what never settles", function()
  local code =
    [[return ir.fixpoint { ir.pass { name = "calm" }, ir.pass { name = "seesaw", rules = { { "$A + $B", "$B + $A" } } } }]]
  t.contains(
    t.shell("irhost -e " .. t.quote(code) .. " a.js", { ["a.js"] = "a + b;" }).err,
    "still changes the file: seesaw"
  )
end)

t.case("passes can be watched", function()
  local watched = t.shell(
    "irhost -q --pass javascript.optimize --print-after all --time-passes --verify-each a.js",
    { ["a.js"] = "f(1 + 2);" }
  )
  t.contains(watched.err, "--- a.js after javascript.fold-constants\nf(3);\n", "CPU ms")
  local broken = t.shell(
    [[irhost -q --verify-each -e 'return { Identifier = function(n) n.name = "if" end }' a.js]],
    { ["a.js"] = "a;" }
  )
  t.contains(broken.err, "after -e, the tree is wrong")
  t.contains(t.output "irhost --list-passes", "javascript.hello-world", "greets")
end)

t.case("a whole-program pass edits every file, or none", function()
  local files = { ["src/a.js"] = "a();\n", ["src/b.js"] = "b();\n" }
  local code =
    [[return ir.pass { whole_program = function(files) files[1].root.body:append(files[2].root.body[1]) end }]]
  local command = "irhost --write -e " .. t.quote(code) .. " src || true; cat src/a.js src/b.js"
  t.equal(t.output(command, files), "a();\nb();\nb();\n")
  files["src/c.js"] = "("
  t.equal(t.output(command, files), "a();\nb();\n")
end)

t.case("externs are known and never printed", function()
  local files = { ["env.js"] = "function launch() {}", ["a.js"] = "launch(Math.PI);\n" }
  t.equal(t.shell("irhost --pass javascript.check-undefined a.js", files).status, 1)
  t.equal(
    t.output("irhost --externs env.js --pass javascript.check-undefined --rule 'x' 'y' a.js", files),
    files["a.js"]
  )
end)
