local ir = require "irhost"
local t = require "harness"
local json = ir.language "json"

local WRAPPED = [[
{"type": "Block", "fields": {
  "type": "u8",
  "body": [
    {"type": "Let", "fields": {"name": "a", "value": 1.50}},
    {"type": "Let", "fields": {"name": "b", "value": 18446744073709551615}}
  ]
}}
]]

local FLAT = [=[
{"type": "Call", "loc": {"line": 1}, "callee": {"type": "Name", "text": "f"}, "none": null,
 "arguments": [{"type": "Name", "text": "\u00e9\ud83d\ude00\n"}, null, [1, 2]]}
]=]

local function types(root)
  local found = {}
  root:walk {
    Node = function(node)
      found[#found + 1] = node.type
    end,
  }
  return table.concat(found, " ")
end

t.case("a wrapped tree", function()
  local root = json.parse(WRAPPED)
  t.equal(types(root), "Let Let Block")
  t.equal(root.type_, "u8")
  t.equal(table.concat(root:field_names(), " "), "type body")
  local second = root.body[2]
  t.equal(second.parent, root)
  t.equal(second:field(), "body")
  t.equal(second:prev().value, 1.5)
  t.equal(second:spelling_of "value", "18446744073709551615")
  t.equal(second:location().line, 5)
  t.equal(second.other, nil)
end)

t.case("a flat tree", function()
  local root = json.parse(FLAT)
  t.equal(types(root), "Name Name Call")
  t.equal(root.loc.line, 1)
  t.equal(root.none, ir.null)
  t.equal(root.arguments[1].text_, "é😀\n")
  t.equal(root.arguments[3][2], 2)
  t.equal(table.concat(root:field_names(), " "), "loc callee none arguments")
  local count = 0
  root:map("Name", function()
    count = count + 1
  end)
  t.equal(count, 2)
end)

t.case("a flat node may have a field called fields", function()
  local root = json.parse [[{"type": "S", "name": "s", "fields": {"type": "List"}}]]
  t.equal(root.fields.type, "List")
end)

t.case("the last of two members counts", function()
  t.equal(json.parse([[{"a": 1, "a": 2}]]).a, 2)
end)

t.case("templates", function()
  local set = ir.mapset {
    Call = "{callee}({arguments:, }) {loc.line}{none}{none.x}{if none}!{endif} {none|json}",
    Name = "{text|json}",
    Let = "{name} = {value}",
  }
  t.equal(set:render(json.parse(FLAT)), '"f"("é😀\\n", , 1, 2) 1 null')
  t.equal(set:render(json.parse(WRAPPED).body), "a = 1.50\nb = 18446744073709551615")
  t.equal(set:render(json.parse [[ [{"type": "Name", "text": 1}, "x"] ]]), "1\nx")
  t.fails(function()
    ir.mapset({ Block = "{bdoy}" }):render(json.parse(WRAPPED))
  end, "did you mean 'body'")
end)

t.case("precedence", function()
  local set = ir.mapset({ B = "{l} {op} {r}" }, {
    precedence = { { left = "B", "+" }, { left = "B", "*" } },
  })
  local sum = json.value { type = "B", op = "+", l = 1, r = 2 }
  t.equal(set:render(json.B { op = "*", l = sum, r = 3 }), "(1 + 2) * 3")
end)

-- stylua: ignore
t.edits("json", {
  { "a value", '{ "a" :  1.0, "b":"x" }', 'root.b = "q\\"\\n"; root.a = root.a', '{ "a" :  1.0, "b":"q\\"\\n" }' },
  { "null and booleans", '{"a": 1, "b": 2}', "root.a, root.b = ir.null, false", '{"a": null, "b": false}' },
  { "a new member on one line", '{"a": 1, "b": 2}', "root.c = 3", '{"a": 1, "b": 2, "c": 3}' },
  { "a new member on its line", '\u{FEFF}{\r\n\t"a": 1\r\n}', "root.b = { 1, { c = 2 } }", '\u{FEFF}{\r\n\t"a": 1,\r\n\t"b": [\r\n\t\t1,\r\n\t\t{\r\n\t\t\t"c": 2\r\n\t\t}\r\n\t]\r\n}' },
  { "removing members", '{\n  "a": 1,\n  "b": 2,\n  "c": 3\n}\n', "root.a, root.c = nil, nil", '{\n  "b": 2\n}\n' },
  { "an array keeps its layout", '{"a": [1, 2]}', "root.a = { 3, 4, 5 }", '{"a": [3, 4, 5]}' },
  { "into an empty array", '{"a": []}', "root.a:append(1)", '{"a": [\n  1\n]}' },
  { "sorted values keep their text", '[12345678901234567890, 1.50, 1e0, 1.5]', "table.sort(root.value)", '[1e0, 1.50, 1.5, 12345678901234567890]' },
  { "moved values keep their text", '["\\u00e9", 1.50, 0]', "table.move(root.value, 1, 2, 2)", '["\\u00e9", "\\u00e9", 1.50]' },
  { "a wrapped node from a table", '{"a": 1}', 'root.a = { type = "T", fields = { x = 1 }, span = 2 }; assert(root.a.json_members[3].key == "span" and root.a.x == 1); root.a = 2', '{"a": 2}' },
  { "an array that was saved", '{"a": [1.50], "b": 2}', "local old = root.a; root.a = { 9 }; root.b = old; assert(root.b[1] == 1.5); root.b = #old", '{"a": [9], "b": 1}' },
  { "sorting arrays", "[[2], [1]]", "table.sort(root.value, function(a, b) return a[1] < b[1] end)", "[[1], [2]]" },
  { "a removed child leaves null", '{"type": "A", "x": {"type": "B"}}', "root.x:remove()", '{"type": "A", "x": null}' },
  { "unwrapping", '{"x": {"type": "P", "e": {"type" : "B"}}}', "root:walk { P = function(n) return n.e end }", '{"x": {"type" : "B"}}' },
  { "splicing a list", '[{"type": "P", "body": [1, 2]}, 3]', "root:walk { P = function(n) return n.body end }", "[1, 2, 3]" },
  { "a flat file gets flat nodes", '{"type": "A", "x": 0}', "root.x = json.B { y = 1 }", '{"type": "A", "x": {\n  "type": "B",\n  "y": 1\n}}' },
  { "a wrapped file gets wrapped nodes", '{"type": "A", "fields": {"x": 0}}', "root.x = json.B { type = 1 }", '{"type": "A", "fields": {"x": {\n  "type": "B",\n  "fields": {\n    "type": 1\n  }\n}}}' },
  { "renaming a key", '{"\\u0061" : 1}', "root.json_members[1].key = 'b'", '{"b": 1}' },
}, 'local json = ir.language "json"')

t.case("formats", function()
  local input = '{"a":[1.0, {}],"b":[]}'
  local pretty = '{\n  "a": [\n    1.0,\n    {}\n  ],\n  "b": []\n}\n'
  t.equal(t.transform("JSON", input, "--format", "pretty"), pretty)
  t.equal(t.transform("json", pretty, "--format", "compact"), '{"a":[1.0,{}],"b":[]}\n')
end)

t.case("dumps show the nodes, not the members", function()
  local input = '{"type":"A","x":[1,{"type":"B","fields":{"type":"t"}}],"r":{"k":null}}'
  t.equal(
    t.transform("json", input, "--dump", "json"),
    '{"type": "A", "fields": {"x": [1, {"type": "B", "fields": {"type": "t"}, "span": [19, 53]}], '
      .. '"r": {"k": null}}, "span": [0, 70]}\n'
  )
  t.contains(t.transform("json", input, "--dump", "tree"), '    items: B 1:20\n      type: "t"\n')
end)

t.case("a dump of any depth reads back", function()
  local commands = [[
    irhost --dump json in.js > ast.json
    irhost -q -e 'local n = 0; return function(r) for _ in r:find "Identifier" do n = n + 1 end print(n) end' ast.json]]
  t.equal(t.output(commands, { ["in.js"] = "a" .. ("+a"):rep(19999) }), "20000\n")
end)

for _, row in ipairs {
  { "", ":1:1: expected a value, found the end of the file" },
  { '{"a": 1\n', ":2:1: expected ',' or '}' to close '{' on line 1" },
  { "[1, 2,]", ":1:6: JSON allows no comma after the last item" },
  { "{a: 1}", ":1:2: expected a name in double quotes, found 'a'" },
  { "['a']", ":1:2: JSON's strings are in double quotes" },
  { "// c\n1", ":1:1: JSON has no comments" },
  { "[01]", ":1:2: a number cannot start with 0" },
  { "[1.]", ":1:4: expected a digit" },
  { '["a\\x"]', ":1:4: JSON has no such escape" },
  { '["a\n"]', ":1:2: this string is not closed" },
  { '["\t"]', ":1:3: a control character" },
  { "[NaN]", ":1:2: expected a value, found 'NaN'" },
  { "1 2", ":1:3: expected the end of the file" },
} do
  t.case("refused: " .. row[2], function()
    t.fails(function()
      json.parse(row[1])
    end, row[2])
  end)
end

-- stylua: ignore
t.rules("json", {
  { "members match in any order, and others are not looked at",
    '[{"b": 2, "a": 1, "span": [0, 1]}, {"a": 1}]', '{"a": $A, "b": $B}', "[$A, $B]", '[[1, 2], {"a": 1}]' },
  { "a run in an object keeps the other members",
    '[{"type": "Let", "x": 1.50}]', '{"type": "Let", $$$R}', '{"type": "Var", $$$R}', '[{"type": "Var", "x": 1.50}]' },
  { "a written member wins over a run's",
    '[{"a": 1, "b": 2, "c": 3}]', '{"a": 1, $$$R}', '{"b": 0, $$$R}', '[{"b": 0, "c": 3}]' },
  { "a later run wins over an earlier one",
    '[{"l": {"a": 1, "b": 2}, "r": {"b": 3, "c": 4}}]', '{"l": {$$$L}, "r": {$$$R}}', "{$$$L, $$$R}", '[{"a": 1, "b": 3, "c": 4}]' },
  { "of two members with one name the last counts", '[{"a": 1, "a": 2}]', '{"a": 0, "a": $A}', "$A", "[2]" },
  { "runs of items give back what a later part needs",
    '{"a": [1, 2, 3], "b": 0}', "[$$$A, 2, $$$B]", "[$$$B, $$$A]", '{"a": [3, 1], "b": 0}' },
  { "a name used twice ignores order and spans",
    '[{"l": {"type": "N", "v": [1], "span": [0, 1]}, "r": {"v": [1], "type": "N"}}, {"l": [1], "r": [2]}]',
    '{"l": $X, "r": $X}', "0", '[0, {"l": [1], "r": [2]}]' },
  { "a name in quotes is text",
    '[{"$K": "$V"}, {"$K": 1}, {"k": "$V"}]', '{"$K": "$V"}', "0", '[0, {"$K": 1}, {"k": "$V"}]' },
  { "an item may become several", '[{"a": 1}, 2]', '{"a": $A}', "$A, $A", "[1, 1, 2]" },
  { "an item may be deleted", '[{"a": 1}, 2]', '{"a": $A}', "", "[2]" },
  { "the root is rewritten", '{"v": 1, "w": []}\n', '{"v": 1, $$$R}', '{"v": 2, $$$R}', '{"v": 2, "w": []}\n' },
  { "a type that is spelt with an escape is found",
    '[{"type": "\\u004cet"}]', '{"type": "Let"}', "0", "[0]" },
})

t.case("captures are nodes, lists and plain values", function()
  local root = json.parse(FLAT)
  local captures =
    root:match '{"callee": $F, "none": $N, "loc": {"line": $L}, "arguments": [$_, $$$A]}'
  t.equal(captures.F, root.callee)
  t.equal(captures.N, ir.null)
  t.equal(captures.L, 1)
  t.equal(#captures.A, 2)
  t.equal(captures.A[2][1], 1)
  t.equal(root:match '{"missing": $_}', nil)
end)

t.case("a snippet takes any value, and knows its type", function()
  local list = json.parse('{"a": [7]}').a
  local node = json.expr(
    '{"type": $T, "fields": {"all": $L, "each": [$$$M, $S, $N, $B, $Z]}}',
    { T = "Let", L = list, M = list, S = '"', N = 1.5, B = false, Z = ir.null }
  )
  t.equal(node.type, "Let")
  t.equal(node.all[1], 7)
  t.contains(node:text(), '[7, "\\"", 1.5, false, null]')
end)

for _, row in ipairs {
  { "1", "2", "starts with an object or an array" },
  { '{"a": $$$X}', "1", "not for one value" },
  { "{$K: 1}", "1", "expected a name in double quotes" },
  { "[$A]", "[$B]", "$B, which the pattern does not bind" },
} do
  t.case("a rule is refused: " .. row[3], function()
    local run =
      t.shell(("irhost --rule '%s' '%s' in.json"):format(row[1], row[2]), { ["in.json"] = "[]" })
    t.contains(run.err, row[3])
    t.equal(run.status, 2)
  end)
end

t.case("a member may have the name of one of irhost's own fields", function()
  for _, value in ipairs { "2", "[]" } do
    local text = ('{\n  "json_members": %s\n}\n'):format(value)
    t.equal(t.transform("json", text, "--format", "pretty"), text)
  end
end)

t.case("a table's `a_` does not overwrite its `a`", function()
  local value = ir.language("json").value { a = 1, a_ = 2 }
  t.equal(table.concat(value:field_names(), " "), "a a_")
  t.equal(value.a, 1)
end)
