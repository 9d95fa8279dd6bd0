local t = require "harness"

local function test(spec, arguments)
  local script = ('local ir = require "irhost"\nreturn ir.pass { %s }'):format(spec)
  return t.shell("irhost --test p.lua " .. (arguments or ""), { ["p.lua"] = script })
end

local RULE = 'rules = { { "f($A)", "g($A)" } }, '
local WARN = [[visit = { DebuggerStatement = function(n) n:warn 'a "debugger"' end }, ]]

t.case("tests that pass are counted", function()
  local result = test(RULE .. 'tests = { { "f(1);", "g(1);" }, { "", "" } }')
  t.equal(result.out, "p.lua: 2 of 2 passed\n")
  t.equal(result.status, 0)
end)

t.case("a failure shows a diff, and later tests still run", function()
  local result = test(RULE .. 'tests = { { "f(1);", "h(1);", name = "one" }, { "x;", "x;" } }')
  t.equal(
    result.out,
    "FAILED p.lua: one\n--- expected result\n+++ found\n@@ -1 +1 @@\n-h(1);\n+g(1);\n"
      .. "p.lua: 1 of 2 passed\n"
  )
  t.equal(result.status, 1)
end)

t.case("diagnostics are compared by part, in order and in number", function()
  local function status(expected)
    return test(WARN .. ('tests = { { "x;\\ndebugger;", diagnostics = { %s } } }'):format(expected)).status
  end
  t.equal(status [['2:1: warning: a "debugger"']], 0)
  t.equal(status '"debugger"', 0)
  t.equal(status '"error"', 1)
  t.equal(status "", 1)
  t.equal(status '"debugger", "debugger"', 1)
end)

t.case("an input alone must come back as it is, with nothing reported", function()
  t.equal(test(RULE .. 'tests = { { "x;" } }').status, 0)
  t.equal(test(RULE .. 'tests = { { "f(1);" } }').status, 1)
  t.equal(test(WARN .. 'tests = { { "debugger;" } }').status, 1)
end)

t.case("an error that is not expected fails", function()
  local result = test(RULE .. 'tests = { { "f(", "" } }')
  t.contains(result.out, "+1:3: error: ")
  t.equal(result.status, 1)
end)

t.case("each test starts afresh, with its arguments, and its report runs", function()
  local result = test [[
    run = function(_, file) N = (N or 0) + 1; file:collect(ir.args.x .. N) end,
    report = function(values) print(values[1]) end,
    tests = { { "", prints = "a1\n", args = { x = "a" } }, { "", prints = "b1\n", args = { x = "b" } } }]]
  t.equal(result.out, "p.lua: 2 of 2 passed\n")
end)

t.case("each pass of a list runs alone", function()
  local script = [[
    local ir = require "irhost"
    return {
      ir.pass { name = "a", rules = { { "a", "b" } }, tests = { { "a;", "b;" } } },
      ir.pass { name = "b", rules = { { "b", "c" } }, tests = { { "a; b;", "a; c;" } } },
    }]]
  t.equal(
    t.output("irhost --test p.lua", { ["p.lua"] = script }),
    "a: 1 of 1 passed\nb: 1 of 1 passed\n"
  )
end)

t.case("a pass for a grammar is tested in that language", function()
  local result = test [[
    language = ir.grammar { name = "digits", extensions = { ".d" }, tokens = { { "Digit", "[0-9]" } },
      rules = { { "All", "items:One*" }, { "One", "value:@Digit" } } },
    visit = { One = function(node) node.value = "0" end }, tests = { { "1", "0" } }]]
  t.equal(result.out .. result.err, "p.lua: 1 of 1 passed\n")
end)

t.case("tests that could not fail are refused", function()
  for spec, message in pairs {
    [RULE] = "p.lua has no `tests`",
    ['tests = { { name = "x" } }'] = "test 1 must be { input, result }",
    ['tests = { { "x;", diagnostic = {} } }'] = "did you mean 'diagnostics'",
  } do
    local result = test(spec)
    t.contains(result.err, message)
    t.equal(result.status, 2)
  end
end)

for name in t.output("irhost --list-passes"):gmatch "(%S+)[^\n]*" do
  t.case(name .. " passes its own tests", function()
    local result = t.shell("irhost --test " .. name)
    assert(result.status == 0, result.out .. result.err)
  end)
end
