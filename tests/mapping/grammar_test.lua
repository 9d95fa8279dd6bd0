local ir = require "irhost"
local t = require "harness"

local TOKENS = {
  { "Number", [[\d+]] },
  { "Word", [=[[\p{L}_]\w*]=] },
  { "Comment", [[#.*]], ignore = true },
  { "Space", [[\s+]], ignore = true },
}

local function grammar(rules, tokens)
  return ir.grammar { name = "test", tokens = tokens or TOKENS, rules = rules }
end

--- A tree as nested lists, whose parents are checked on the way.
local function shape(value, fields)
  if ir.kind_of(value) ~= "node" and ir.kind_of(value) ~= "list" then
    return value
  end
  local parts = {}
  for _, key in ipairs(ir.kind_of(value) == "node" and fields or {}) do
    local found, field = pcall(value.get, value, key)
    assert(ir.kind_of(field) ~= "node" or field.parent == value)
    parts[#parts + 1] = found and shape(field, fields) or nil
  end
  for index, item in ipairs(ir.kind_of(value) == "list" and value or {}) do
    parts[index] = shape(item, fields)
  end
  local text = table.concat(parts, " ")
  return ir.kind_of(value) == "list" and "[" .. text .. "]"
    or #parts == 1 and text
    or "(" .. text .. ")"
end

local OPERATORS = {
  { "Program", "items:Expression ** ';'" },
  {
    "Expression",
    "Name | '(' Expression ')'",
    operators = {
      { none = "Binary", "<" },
      { left = "Binary", "+", "-" },
      { prefix = "Unary", "-", "not" },
      { right = "Binary", "^" },
      { postfix = "After", "!" },
    },
  },
  { "Name", "value:@Word" },
}

local POSTFIX = {
  { "Program", "items:Item*" },
  { "Item", "left:Call ';' | left:Member '=' right:Postfix" },
  { "Postfix", "Call | Member | Name" },
  { "Call", "left:Postfix '(' items:Postfix ** ',' ')'" },
  { "Member", "left:Postfix '.' value:@Word" },
  { "Name", "value:@Word" },
}

-- stylua: ignore
for _, row in ipairs {
  { "a table of operators", OPERATORS, "a - b - -c ^ d ^ e! < (f + g); a ^ -b", "[(((a - b) - (- (c ^ (d ^ (! e))))) < (f + g)) (a ^ (- b))]" },
  { "direct left recursion", { { "Sum", "left:Sum '+' right:N | N" }, { "N", "@Number" } }, "1+2+3", "((1 2) 3)" },
  { "a cycle entered at any rule", POSTFIX, "a.b(c).d(); a(b).c = d.e", "[((((a b) [c]) d) []) (((a [b]) c) (d e))]" },
  { "the longest token, then a literal", { { "P", "items:(K | W)*" }, { "K", "'if' value:@Word" }, { "W", "@Word" } }, "if a iffy é", "[a iffy é]" },
  { "ordered choice", { { "P", "A | B" }, { "A", "left:@Word" }, { "B", "value:@Word right:@Word?" } }, "a", "a" },
  { "a label on a group", { { "P", "'[' items:(@Word (',' @Word)*)? ']'" } }, "[a, b]", "[a b]" },
  { "two labels in a loop", { { "P", "(left:@Word | right:@Number)+" } }, "a 1 b", "([a b] [1])" },
  { "a rule of words is text", { { "P", "operator:Op value:('not' 'in')" }, { "Op", "'+' | '-'" } }, "- not in", "(- not in)" },
  { "looking ahead", { { "P", "items:(!(@Word '=') @Word)* value:@Word '='" } }, "a b c =", "([a b] c)" },
  { "a node that an alternative gave up", { { "P", "X | Y" }, { "X", "left:W '!'" }, { "W", "items:N+" }, { "Y", "items:N+ '?'" }, { "N", "left:M" }, { "M", "@Number" } }, "1 2 ?", "[1 2]" },
} do
  t.case(row[1], function()
    local root = grammar(row[2]).parse(row[3])
    local found = shape(root, { "left", "operator", "operand", "items", "value", "right" })
    t.equal(found, row[4])
    t.equal(root:text(), row[3])
  end)
end

t.case("backtracking takes linear time", function()
  local nested = grammar {
    { "E", "left:A '+' right:E | left:A '-' right:E | A" },
    { "A", "'(' items:E ')' '!' | '(' items:E ')' | value:@Word" },
  }
  local root = nested.parse(("("):rep(3000) .. "a" .. (")"):rep(3000))
  t.equal(root.items.items.parent.parent, root)
end)

t.case("a long chain has no limit, and nesting has one", function()
  local language = grammar(OPERATORS)
  t.equal(language.parse("a" .. ("+b"):rep(200000)).items[1].right.value, "b")
  t.equal(language.parse(("("):rep(5000) .. "a" .. (")"):rep(5000)).items[1].value, "a")
  t.fails(function()
    language.parse(("("):rep(100000))
  end, "nested too deeply")
end)

t.case("a grammar that would take quadratic time is stopped", function()
  local language = grammar { { "P", "items:A*" }, { "A", "'a'* 'b' | value:'a'" } }
  t.fails(function()
    language.parse(("a "):rep(10000))
  end, "again and again")
end)

t.case("the type of a level of operators must be a name", function()
  t.fails(function()
    grammar { { "E", "N", operators = { { left = "a-b", "+" } } }, { "N", "@Number" } }
  end, "cannot be the name of a type")
end)

t.case("a long token", function()
  local language = grammar({ { "P", "@S" } }, { { "S", [["([^"\\]|\\.)*"]] } })
  t.equal(#language.parse('"' .. ("x"):rep(500000) .. '"').value, 500002)
end)

for _, row in ipairs {
  { "a +\n;", "2:1: expected Word, '-', 'not' or '(', found ';'" },
  { "(a b", "1:4: expected '<', '+', '-', '^', '!' or ')', found 'b'" },
  { "a < b < c", "1:7: expected ';', '+', '-', '^', '!' or the end of the file, found '<'" },
  { "a + §", "1:5: expected Word, '-', 'not' or '(', found '§'" },
  { "a + \xE9", "1:5: this is not UTF-8" },
} do
  t.case("a syntax error: " .. row[2], function()
    local _, failure = pcall(grammar(OPERATORS).parse, row[1])
    local place, list = row[2]:match "^(%S+ %a+) (.*)"
    t.contains(failure, place)
    for word in list:gmatch "'.-'" do
      t.contains(failure, word)
    end
    t.equal(#failure:match "%d+:%d+: .*", #row[2] + (list:find "UTF" and 24 or 0))
  end)
end

-- stylua: ignore
for _, row in ipairs {
  { { { "P", "a:Nmber" } }, "rule P: there is no rule or token 'Nmber'; did you mean 'Number'" },
  { { { "P", "a:@P" } }, "there is no token 'P'" },
  { { { "P", "a:@Space" } }, "the token Space is ignored" },
  { { { "P", "a:Q*" }, { "Q", "b:@Word?" } }, "rule P repeats what can be empty" },
  { { { "P", "a:P '+'" } }, "no text can match P" },
  { { { "P", "Q*" }, { "Q", "b:@Word" } }, "give it a label" },
  { { { "P", "('a'" } }, "rule P: expected ')', found the end" },
  { { { "P", "'a'" }, { "P", "'b'" } }, "two rules called P" },
  { { { "P", "@T" } }, "token T can match nothing", { { "T", "a*" } } },
  { { { "P", "@T" } }, "token T, at offset 2: missing closing parenthesis", { { "T", "(a" } } },
  { { { "P", "@T" } }, "did you mean 'ignore'", { { "T", "a", ignored = true } } },
} do
  t.case("a wrong grammar: " .. row[2], function()
    t.fails(function()
      grammar(row[1], row[3])
    end, row[2])
  end)
end

-- Edits and printing, through the command.

local function edited(language, input, ...)
  local words = { "irhost --language", language:find "\n" and "g.lua" or language }
  for _, word in ipairs { ... } do
    words[#words + 1] = t.quote(word)
  end
  return t.output(table.concat(words, " ") .. " in", { ["in"] = input, ["g.lua"] = language })
end

local TINY = '"$ROOT"/examples/tiny/grammar.lua'

local function main(body)
  return "fn main() {\n\t" .. body:gsub("\n", "\n\t") .. "\n}\n"
end

-- stylua: ignore
for _, row in ipairs {
  { "brackets are added", "x = a * b; # c", "a", "p + q", "x = (p + q) * b; # c" },
  { "on the side that needs them", "x = a - a;", "a", "p - q", "x = p - q - (p - q);" },
  { "captures get them", "x = f(a + b);", "f($X)", "-$X * 2", "x = -(a + b) * 2;" },
  { "a name used twice", "x = a + a; y = a + b;", "$X + $X", "2 * $X", "x = 2 * a; y = a + b;" },
  { "a run of items", "f(a,  b);", "f($$$A)", "g(0, $$$A)", "g(0, a,  b);" },
  { "a hole for a token", "let a = 1;", "let $N = $V;", "$N = $V; print $N;", "a = 1; print a;" },
  { "a hole for a callee", "f(1); g(2);", "$F(1)", "$F(3)", "f(3); g(2);" },
  { "statements", "while a {\n\tf();\n}", "while $C { $$$B }", "if $C {\n  $$$B\n}", "if a {\n\tf();\n}" },
  { "deleting a statement", "a = 1;\nlog(a); # gone\nb = 2;", "log($_)", "", "a = 1;\nb = 2;" },
  { "words stay apart", "x = not(a)+b;", "not $X", "not c", "x = not c+b;" },
} do
  t.case(row[1], function()
    t.equal(edited(TINY, main(row[2]), "--rule", row[3], row[4]), main(row[5]))
  end)
end

-- stylua: ignore
for _, row in ipairs {
  { "one field", "x  =  a*b + c;", "n.value.left.operator = '-'; n.name = 'y'", "y  =  a-b + c;" },
  { "an operator that binds tighter", "x = a + b + c;", "n.value.operator = '*'", "x = (a + b) * c;" },
  { "an optional part", "if a { }", "n.no = tiny.Block { body = { tiny.stmt 'f();' } }", "if a { } else {\n\tf();\n}" },
  { "and without it", "if a { } else { f(); }", "n.no = nil", "if a { }" },
  { "into a list", "f();", "n.value.arguments:append { tiny.expr '1', tiny.expr '2' }", "f(1, 2);" },
  { "a new statement", "f();", "n:insert_after(tiny.Let { name = 'a', value = tiny.expr '1' })", "f();\nlet a = 1;" },
  { "a comment", "f(); # old", "n:add_comment(n:comments()[1].text)", "# old\nf(); # old" },
} do
  t.case(row[1], function()
    local code = "local tiny = ir.language 'tiny'; return function(root) local n = root.functions[1].body.body[1]; %s end"
    t.equal(edited(TINY, main(row[2]), "-e", code:format(row[3])), main(row[4]))
  end)
end

t.case("a text that is not the token is refused", function()
  local language = grammar(OPERATORS)
  for _, text in ipairs { "a b", "not", "" } do
    t.fails(function()
      language.Name { value = text }
    end, "Name.value takes one Word")
  end
end)

t.case("the pretty format comes from the rules", function()
  t.equal(
    edited(TINY, "fn f(a,b){if(a){return-(a+b)*2;}else{}#c\nf(1,2);}", "--format", "pretty"),
    "fn f(a, b) {\n  if a {\n    return -(a + b) * 2;\n  } else {} #c\n  f(1, 2);\n}\n"
  )
end)

t.case("each format of the example reads back", function()
  local source = t.read(t.root .. "/examples/tiny/primes.tiny")
  local pretty = edited(TINY, source, "--format", "pretty")
  t.equal(edited(TINY, pretty, "--format", "compact"), edited(TINY, source, "--format", "compact"))
end)

local LINES = [=[
return require("irhost").grammar {
  name = "lines",
  tokens = { { "Word", [[\w+]] }, { "End", [[\n]] }, { "Let", [[(?i)let!]] }, { "Space", " +", ignore = true } },
  rules = {
    { "File", "lines:Statement*" },
    { "Statement", "Set End | Use | Stop End" },
    { "Set", "Let name:@Word else:@Word?" },
    { "Use", "'use' names:@Word ++ ',' End" },
    { "Stop", "'stop'" },
  },
}]=]

-- stylua: ignore
for _, row in ipairs {
  { "line ends as tokens", "LET! a\r\nuse a, b\r\nstop", "use $$$N", "use c, $$$N", "LET! a\r\nuse c, a, b\r\nstop" },
  { "a terminator that belongs to the place", "use a\nstop\n", "use $N", "let! $N", "let! a\nstop\n" },
  { "and that goes with it", "stop\nstop\n", "stop", "use x", "use x\nuse x\n" },
} do
  t.case(row[1], function()
    t.equal(edited(LINES, row[2], "--rule", row[3], row[4]), row[5])
  end)
end

t.case("a label may be a word of templates", function()
  t.equal(edited(LINES, "LET!  a  b\nstop", "--format", "pretty"), "let! a b\nstop\n")
end)

t.case("a rule that gives up and matches nothing is not tried again and again", function()
  local nested = ir.grammar {
    name = "nested",
    tokens = { { "Word", "[a-z]+" } },
    rules = {
      { "Both", "first:Maybe second:Maybe rest:@Word* open:'('*" },
      { "Maybe", "'(' inner:Maybe '!' | '(' inner:Maybe '?' | none:Nothing" },
      { "Nothing", "dash:'-'?" },
    },
  }
  local root = nested.parse(("("):rep(200))
  t.equal(#root.open, 200)
  assert(root.first ~= root.second and root.first.none.parent == root.first)
end)
