local t = require "harness"

local FILES = {
  ["a b.js"] = "'é'; debugger;\n",
  ["c.js"] = "debugger;\n",
  ["p.lua"] = [[return { DebuggerStatement = function(n) n:warn 'a "{b}"\n' end }]],
}

t.case("JSON is a line for each, in the order of the files", function()
  t.equal(
    t.output("irhost -q --diagnostics json -s p.lua 'a b.js' c.js", FILES),
    [[
{"file": "a b.js", "line": 1, "column": 6, "end_line": 1, "end_column": 15, "level": "warning", "message": "a \"{b}\"\n"}
{"file": "c.js", "line": 1, "column": 1, "end_line": 1, "end_column": 10, "level": "warning", "message": "a \"{b}\"\n"}
]]
  )
end)

t.case("they make way for the program, and nothing else is mixed in", function()
  local result = t.shell("irhost --diagnostics json -s p.lua c.js", FILES)
  t.equal(result.out, "debugger;\n")
  t.contains(result.err, '{"file": "c.js"')
  result = t.shell("irhost --diagnostics json -s p.lua c.js c.js", FILES)
  t.equal(result.err:gsub("{[^\n]*}\n", ""), "")
end)

t.case("SARIF is one log, with URIs and with braces doubled", function()
  local log = t.output("irhost -q --diagnostics sarif -s p.lua './a b.js' c.js", FILES)
  t.contains(log, '{"version": "2.1.0"', '"uri": "a%20b.js"', [["a \"{{b}}\"\n"]], "}}]},\n{")
  assert(log:find '"endColumn": 10}}}%]}\n%]}%]}\n$', log)
  t.contains(t.output("irhost -q --diagnostics sarif c.js", FILES), '"results": [\n]}]}')
end)

t.case("a script that does not load is in the log too", function()
  local result = t.shell("irhost --diagnostics sarif -e 'return {' c.js", FILES)
  t.contains(result.out, '"level": "error"', "unexpected symbol")
  t.equal(result.status, 2)
end)

t.case("there is colour at a terminal, unless NO_COLOR is set", function()
  local run = " script -qec 'irhost -q -s p.lua c.js' /dev/null"
  t.contains(t.output("NO_COLOR=" .. run, FILES), "\27[1;35mwarning:")
  t.equal(t.output("NO_COLOR=1" .. run, FILES):find "\27", nil)
  t.equal(t.shell("NO_COLOR= irhost -q -s p.lua c.js", FILES).err:find "\27", nil)
end)

t.case("a traceback has the script's frames only", function()
  local result = t.shell("irhost -s p.lua c.js", {
    ["c.js"] = "debugger;\n",
    ["lib.lua"] = "return function(n)\n  return n.qqqqqq\nend",
    ["p.lua"] = 'local name_of = require "lib"\nlocal function check(n)\n  name_of(n)\nend\n'
      .. "return { DebuggerStatement = function(n)\n  check(n)\nend }",
  })
  t.equal(
    result.err,
    "c.js:1:1: error: ./lib.lua:2: DebuggerStatement has no field 'qqqqqq'\n"
      .. "  from p.lua:3, in check\n  from p.lua:6\n  debugger;\n  ^\n"
  )
end)

t.case("the traceback of a recursion without end is short", function()
  local result = t.shell "irhost -e 'local function f() f() end f()'"
  t.contains(result.err, "stack overflow", "\n  from ...\n")
  assert(#result.err < 1000)
end)
