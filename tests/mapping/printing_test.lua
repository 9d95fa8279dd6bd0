--- Seeded trees and edits in a grammar that uses each kind of rule. The command reads its output
--- back and compares it with the tree, so that it succeeds is the property.
local t = require "harness"

local GRAMMAR = [==[
return require("irhost").grammar {
  name = "mixed",
  tokens = {
    { "Word", [=[[a-z]\w*]=] },
    { "Digits", [[\d+]] },
    { "Space", [[\s+]], ignore = true },
    { "Comment", [[//.*|/\*[\s\S]*?\*/]], ignore = true },
  },
  rules = {
    { "Unit", "'module' name:@Word ';' (imports:Import | items:Item)* 'end'" },
    { "Import", "'import' path:@Word ('.' path:@Word)* ('as' alias:@Word)? ';'" },
    { "Item", "mut:'mut'? name:@Word (':' type:@Word)? '=' value:Any ';' | 'extern' name:@Word ';'" },
    { "Any", "If | Sum" },
    { "If", "test:Sum '?' yes:Any ':' no:Any" },
    { "Sum", "Add | Term" },
    { "Add", "left:Sum operator:('+' | '-') right:Term" },
    { "Term", "Power | Atom" },
    { "Power", "left:Atom '**' right:Term" },
    { "Atom", "List | Block | Constant | Name | '(' Any ')'" },
    { "List", "'[' (items:Any (',' items:Any)* ','?)? ']'" },
    { "Block", "'{' (items:Any ';')* '}'" },
    { "Constant", "value:(@Digits | 'nil')" },
    { "Name", "@Word" },
  },
}]==]

local SOURCE = [[
/* top */ module m;
import a.b as d; // one
mut x: int = [1, 2, y,];
import z;
extern q;
w = a ? {1; y ** 2;} : (1 + y /* two */ - 3) ** nil;
v = {
  a - (b - c); // three
  [];
};
end // four
]]

local EDIT = [[
local mixed = ir.language "mixed"
local function any(depth)
  local kind = depth > 0 and math.random(7) or 7
  local function sub() return any(depth - 1) end
  return kind == 1 and mixed.If { test = sub(), yes = sub(), no = sub() }
    or kind == 2 and mixed.Add { left = sub(), operator = "-", right = sub() }
    or kind == 3 and mixed.Power { left = sub(), right = sub() }
    or kind == 4 and mixed.List { items = { sub(), sub() } }
    or kind == 5 and mixed.Block { items = { sub(), sub() } }
    or kind == 6 and mixed.expr("$A + 1", { A = sub() })
    or mixed.Name { value = "n" }
end
return function(root, file)
  math.randomseed(tonumber(file.path:match "%d+"))
  for _ = 1, 4 do
    local nodes = {}
    for node in root:find "Node" do nodes[#nodes + 1] = node end
    local node, roll = nodes[math.random(2, #nodes)], math.random(4)
    if node:is "Item" and node.value then
      node.mut, node.type_ = roll < 3 and "mut" or nil, roll % 2 == 0 and "t" or nil
    elseif node:is "Import" then
      node.path:insert(1, "p")
      node.alias = roll < 3 and "e" or nil
    elseif node:in_list() and roll == 1 then
      node:remove()
    elseif node:in_list() and roll == 2 then
      node:insert_after(node:clone())
    elseif node:is "Any" then
      node:replace(roll == 3 and any(2) or mixed.Power { left = node, right = any(1) })
    end
  end
end]]

for _, format in ipairs { "keep", "pretty", "compact" } do
  t.case("random edits, printed as " .. format, function()
    local files = { ["g.lua"] = GRAMMAR }
    for seed = 1, 300 do
      files[("in/%d.mixed"):format(seed)] = seed % 2 == 0 and SOURCE or SOURCE:gsub("\n", "\r\n")
    end
    local commands = "irhost --language g.lua --format %s -e %s in -o out; ls out | wc -l"
    t.equal(t.output(commands:format(format, t.quote(EDIT)), files), "300\n")
  end)
end

t.case("a comment in what is replaced stays by its statement", function()
  local commands = "irhost --language g.lua --rule '$A - 3' 'k' in.mixed"
  local text = t.output(commands, { ["g.lua"] = GRAMMAR, ["in.mixed"] = SOURCE })
  t.contains(text, "extern q;\n/* two */\nw = a ? {1; y ** 2;} : (k) ** nil;")
end)

t.case("optional parts bring and take their spaces", function()
  local edit = [[return function(root)
    root.imports[2].path:append "e"
    root.items[1].mut, root.items[1].type_ = nil, nil
    root.items[3].mut, root.items[3].type_ = "mut", "t"
  end]]
  local commands = "irhost --language g.lua -e " .. t.quote(edit) .. " in.mixed"
  local text = t.output(commands, { ["g.lua"] = GRAMMAR, ["in.mixed"] = SOURCE })
  t.contains(text, "\nx = [1, 2, y,];\nimport z.e;\n", "\nmut w: t = a ?")
end)

local LINES = [==[
return require("irhost").grammar {
  name = "lines",
  comment = "#",
  tokens = {
    { "Word", [[\w+]] }, { "End", [[\n]] },
    { "Comment", "#.*", ignore = true }, { "Space", " +", ignore = true },
  },
  rules = { { "File", "(items:Set | End)*" }, { "Set", "name:@Word '=' value:@Word End" } },
}]==]

-- stylua: ignore
for _, row in ipairs {
  { "a deleted line leaves the comment of the next", [[--rule 'a = $V' '']], "# on b\nb = 2\n" },
  { "a trailing comment goes before the line end", [[-e 'return { Set = function(n) n:add_comment("x", { trailing = true }) end }']], "a = 1 #x\n# on b\nb = 2 #x\n" },
} do
  t.case(row[1], function()
    local files = { ["g.lua"] = LINES, ["in.txt"] = "a = 1\n# on b\nb = 2\n" }
    t.equal(t.output("irhost --language g.lua in.txt " .. row[2], files), row[3])
  end)
end
