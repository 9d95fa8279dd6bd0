local complete = require "irhost.complete"
local ir = require "irhost"
local t = require "harness"

local function session(lines, arguments)
  return t.output(
    "irhost --repl " .. (arguments or "in.js") .. " <lines",
    { ["in.js"] = "launch(1, 2);\n", lines = lines }
  )
end

t.case("a node prints as its type, place and text", function()
  t.equal(session "root.body[1].expression", "CallExpression at in.js:1:1\n  launch(1, 2)\n")
  t.equal(
    session "root.body[1].expression.arguments",
    "{\n  [1] = Literal at in.js:1:8: 1\n  [2] = Literal at in.js:1:11: 2\n}\n"
  )
end)

t.case("names last from line to line, and a statement may take several", function()
  t.equal(session "local n = 2\nfor i = 1, n do\nprint(i)\nend\nn +\n1\n_ * 2\n", "1\n2\n3\n6\n")
end)

t.case("an error does not end the session", function()
  local out = session "root.bdoy\n)\nroot:error 'no'\nfile.path\n"
  t.contains(out, "did you mean 'body'", "unexpected symbol", "in.js:1:1: error: no", "\nin.js\n")
end)

t.case("edits are shown or written only when that is asked for", function()
  local edit = "root.body[1].expression.callee.name = 'land'\n"
  t.equal(session(edit), "")
  t.contains(session(edit, "--diff in.js"), "+land(1, 2);")
end)

t.case("it needs no file, and takes no folder", function()
  t.equal(session("1 + 1", ""), "2\n")
  t.contains(t.shell("irhost --repl .").err, "--repl takes one file")
end)

t.case("completion offers globals, fields, methods and types", function()
  local js = ir.language "javascript"
  local globals = { root = js.parse "f();", ir = ir, js = js }
  for line, expected in pairs {
    ["x = ro"] = "root",
    ["print(root.body[1].exp"] = "expression",
    ["root:insert_"] = "insert_after insert_before",
    ["root.body:app"] = "append",
    ['root:find "CallE'] = "CallExpression",
    ["js.IfS"] = "IfStatement",
    ["ir.maps"] = "mapset",
    ["root.nothing."] = "",
  } do
    t.equal(table.concat(complete.offers(line, globals, js), " "), expected)
  end
end)

t.case("at a terminal, Tab completes and history outlasts the session", function()
  t.output(t.AWAIT .. [[
    export XDG_STATE_HOME=$PWD/state TERM=xterm
    type_in() {
      { await "$1" '> '; printf "$2"; await "$1" 'in.js:1:1'; printf '\004'; } |
        timeout 100 script -qefc 'irhost --repl in.js' /dev/null >"$1"
    }
    type_in first 'root.bo\t[1].expr\t\n'
    type_in second '\020\n'
    grep -q CallExpression first && grep -q CallExpression second
  ]], { ["in.js"] = "launch();\n" })
end)
