--- After any edits, scopes must be those of a copy that is read afresh. `--arg seeds=N` tries more.
local ir = require "irhost"
local pick = require "conformance.pick"
local t = require "harness"

local JAVASCRIPT = {
  "var a, b = a;",
  "let a = [b, c, a], { b, c: [c = a] } = b;",
  "{ a; b(c, a); }",
  "{ const c = a; c++; }",
  "function a(b, c = a) { var a; return () => { b; c; }; }",
  "(function b() { 'use strict'; { function c() {} } c; });",
  "(a => b => [a, b, c]);",
  "try { a; } catch (b) { var b; c = b; }",
  "for (let a of b) { a; c; }",
  "if (a) b; else if (c) { var c; }",
  "switch (a) { case b: let c; case c: a; }",
  "class c { [a] = b; m(a) { c; a; } static { var b; } }",
  "with (a) { b; }",
  "eval(a);",
  "a = { b, c: a.b[c], [a]() {} };",
  "a: function b() {}",
  "<a.b c={c}><b.a />{a}</a.b>;",
  "try {} catch ({ a = b }) { let b; }",
}

local TYPESCRIPT = {
  "const a: a = b as b;",
  "type a = [a, b, typeof c];",
  "interface b<c> { m(a: c): a; n: b }",
  "export type c = a;",
  "export const b = c;",
  "export { a, c };",
  "import { a, b as c } from 'm';",
  "enum c { a, b = a + c }",
  "namespace a { export const b = c; type c = b; }",
  "function b<a>(a: a) { type c = a; let c: c; }",
  "{ a; let b: b; }",
  "@a @b class c<a> extends b<a> implements c { constructor(private b: a) { b; } }",
  "class a { m(@b(c) c: c, @c b = c) {} }",
  "type b = a extends (infer c)[] ? c | a : { [a in c]: a };",
}

local PYTHON = {
  "a = b",
  "a, b = [c, a]",
  "import a, b.c",
  "del c",
  "__all__ = ['a', 'b']",
  "c = ['a', ('b', c)]",
  "class b[a]:\n  def c(__a): return __a.c + __b",
  "def a(b, c=a):\n  global a\n  a = lambda: (b, c)\n  c = 1",
  "def b():\n  c = 1\n  def a():\n    nonlocal c\n    c = b\n    return a",
  "class c(a):\n  a = a\n  b: 'c' = c.a\n  def b(a: b) -> a: return a, b",
  "if a:\n  b = {a: c}\nelif c:\n  global b",
  "b([a for a in b if (c := a)], c=a)",
  "match a:\n  case b(c=a): pass",
  "try:\n  a\nexcept b as c:\n  eval(c)",
}

local FIRRTL = {
  "wire a : UInt<1>",
  "node b = and(a, c)",
  "connect c, b",
  "inst c of b",
  "when a :\n  wire c : UInt<1>\n  connect a, c\nelse :\n  node a = b",
}

local NAMES = { "a", "b", "c" }

local function all(root, type)
  local nodes = {}
  for node in root:find(type) do
    nodes[#nodes + 1] = node
  end
  return nodes
end

--- A line for each node. A block may keep its scope when it has lost its declarations.
local function summary(root)
  local nodes, numbers, lines = all(root, "Node"), { [root] = 0 }, {}
  for index, node in ipairs(nodes) do
    numbers[node] = index
  end
  local function list(items)
    local found = {}
    for index, item in ipairs(items) do
      found[index] = numbers[item] or error "a node that is not in the tree is listed"
    end
    table.sort(found)
    return table.concat(found, ",")
  end
  for index, node in ipairs(nodes) do
    local scope, binding = node:scope(), node:binding()
    while scope.kind == "block" and not scope.bindings[1] do
      scope = scope.parent
    end
    lines[index] = ("%d %s in %s %s"):format(index, node.type, scope.kind, numbers[scope.node])
    if binding then
      lines[index] = ("%s: %s, declared %s, used %s, written %s, %s %s"):format(
        lines[index],
        binding.kind,
        list(binding.declarations),
        list(binding.references),
        list(binding.writes),
        binding.pinned,
        binding:can_rename "Z"
      )
    end
  end
  return lines, list(root:scope().unresolved)
end

--- As in `if (a) let b;` or `{ export let b; }`, whose scope no specification gives.
local function has_stray_declaration(root)
  for _, node in ipairs(all(root, "Statement")) do
    local is_alone = node:in_list() or node:field() == "declaration" or node:field() == "left"
    if
      node.type:find "Declaration$" and not is_alone
      or node.type:find "^%a%aport.*Declaration$" and node.parent.type == "BlockStatement"
    then
      return true
    end
  end
end

local function compare(root)
  local copy = root:clone()
  local found, free = summary(root)
  local expected, expected_free = summary(copy)
  for index, line in ipairs(expected) do
    t.equal(found[index], line)
  end
  t.equal(free, expected_free)
end

--- Each is given a node, another that may be detached, and a maker of statements. Many are refused.
local EDITS = {
  function(node, _, fresh)
    node:insert_after(fresh())
  end,
  function(node, other)
    node:insert_before(other)
  end,
  function(node, other)
    node:replace(other)
  end,
  function(node)
    node:remove()
  end,
  function(node, other)
    other:remove()
    node:insert_after(other)
  end,
  function(node)
    node:replace(pick(all(node, "Node")))
  end,
  function(node)
    node:replace { pick(all(node, "Statement")), node }
  end,
  function(node, _, fresh)
    local wrapper = fresh()
    node:replace(wrapper)
    pick(all(wrapper, node.type)):replace(node)
  end,
  function(node, _, fresh)
    local place, inner = pick(all(fresh(), node.type)), pick(all(node, node.type))
    node:remove()
    place:replace(node)
    node:replace(inner)
  end,
  function(node, other)
    node:replace(other:clone())
    other:replace(node)
  end,
  function(node)
    node[node:is "Name" and "id" or "name"] = pick(NAMES)
  end,
  function(node)
    node.kind = pick { "var", "let" }
  end,
  function(node)
    local flag = pick { "computed", "declare", "directive" }
    node[flag] = flag ~= "directive" and not node[flag] or nil
  end,
  function(node)
    node:binding():rename(pick(NAMES))
  end,
  function(_, other)
    other:scope()
  end,
}

local function try(language, start, statements, seed)
  math.randomseed(seed)
  local function fresh()
    return language.stmt(pick(statements))
  end
  local root = language.parse(start)
  for _ = 1, 4 do
    pcall(EDITS[1], pick(all(root, "Statement")), nil, fresh)
  end
  local seen = all(root, "Node")
  for _ = 1, 20 do
    local nodes = all(root, pick { "Node", "Statement" })
    for _ = 1, nodes[1] and #nodes < 200 and math.random(6) or 0 do
      local node = pick(math.random(8) > 1 and nodes or seen)
      seen[#seen + 1] = node
      pcall(pick(EDITS), node, pick(pick { nodes, seen }), fresh)
    end
    if not has_stray_declaration(root) then
      compare(root)
    end
  end
end

for _, row in ipairs {
  { "javascript", "a; b;", JAVASCRIPT },
  { "typescript", "a; b;", TYPESCRIPT },
  { "python", "a\nb\n", PYTHON },
  { "firrtl", "circuit a :\n  module b :\n    skip\n  module a :\n    skip\n", FIRRTL },
} do
  t.case(row[1] .. ": scopes follow random edits", function()
    for seed = 1, tonumber(ir.args.seeds or 40) do
      local passed, failure = pcall(try, ir.language(row[1]), row[2], row[3], seed)
      assert(passed, ("seed %d: %s"):format(seed, failure))
    end
  end)
end
