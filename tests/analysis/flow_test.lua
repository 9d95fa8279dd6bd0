local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

local function graph(body)
  local unit = js.parse("function f(a, b) { " .. body .. " }").body[1]
  return unit:cfg(), function(pattern)
    return (unit:find(pattern)())
  end
end

for body, is_reached in pairs {
  ["if (a) return; else throw b; here;"] = false,
  ["while (true) { if (a) break; } here;"] = true,
  ["o: for (;;) { for (;;) continue o; } here;"] = false,
  ["o: { break o; } here;"] = true,
  ["switch (a) { case 1: return; default: return; } here;"] = false,
  ["switch (a) { case 1: return; } here;"] = true,
  ["try { return a(); } catch { } here;"] = true,
  ["try { return; } catch { here; }"] = true,
  ["try { return a(); } finally { b(); } here;"] = false,
  ["for (;;) try { return; } finally { break; } here;"] = true,
  ["do { continue; } while (here);"] = true,
} do
  t.case(body, function()
    local cfg, find = graph(body)
    t.equal(cfg:block_of(find "here").reachable, is_reached)
  end)
end

t.case("short circuits are branches, which dominators see", function()
  local cfg, find = graph "if (one && two) three; four?.(five); six;"
  local function dominates(a, b)
    return cfg:dominates(cfg:block_of(find(a)), cfg:block_of(find(b)))
  end
  assert(dominates("one", "six") and dominates("two", "three"))
  assert(not dominates("two", "four") and not dominates("five", "six"))
end)

local function names(set, name_of)
  local list = {}
  for key in pairs(set) do
    list[#list + 1] = name_of(key)
  end
  table.sort(list)
  return table.concat(list, " ")
end

t.case("liveness goes round loops and through handlers", function()
  local cfg, find =
    graph "let c = 0, d = 0; while (a) { mark; d = c; try { risk(); c = 1; } catch { b; } } return d;"
  local function name(binding)
    return binding.name
  end
  t.equal(names(cfg:liveness():before(find "mark"), name), "a b c")
  t.equal(names(cfg:liveness():after(cfg.exit), name), "")
end)

t.case("a variable that a closure sees is always live", function()
  local cfg = graph "g(() => a); a = 1;"
  assert(next(cfg:liveness():after(cfg.exit)).name == "a")
end)

for text, is_live in pairs {
  ["export let x; x = 1;"] = true,
  ["let x; export { x }; x = 1;"] = true,
  ["let x; export {}; x = 1;"] = false,
  ["let x; x = 1;"] = true,
  ["let x; x = 1; x = 2;"] = false,
  ["function f(x) { x = 1; return () => arguments; }"] = true,
  ["function f(x) { class A { p = x } x = 1; return new A(); }"] = true,
  ["function f(X) { X = 1; return <X />; }"] = true,
} do
  t.case("who may read after " .. text, function()
    local name = js.parse(text):find "$X = 1"().left
    t.equal(name:cfg():liveness():after(name)[name:binding()] == true, is_live)
  end)
end

t.case(
  "a function is defined before its block runs, and `var` alone defines nothing anew",
  function()
    local cfg, find = graph "var x = 2; function x() {} var a; mark; function y() {}"
    local reaching = names(cfg:reaching_definitions():before(find "mark"), function(node)
      return node.name .. ":" .. node.parent.type:sub(1, 1)
    end)
    t.equal(reaching, "a:F a:V b:F x:V y:F")
  end
)

t.case("definitions reach by every path", function()
  local cfg, find = graph "a = 1; if (b) a = 2; mark;"
  local reaching = names(cfg:reaching_definitions():before(find "mark"), function(node)
    return node.parent:is "Function" and node.name or node.parent:text()
  end)
  t.equal(reaching, "a = 1 a = 2 b")
end)

t.case("a lattice from Lua is solved, and one that never settles is an error", function()
  local function count_calls(body)
    local cfg = graph(body)
    local function transfer(calls, node)
      return calls + (node:is "CallExpression" and 1 or 0)
    end
    return cfg
      :solve({ start = 0, bottom = 0, join = math.max, transfer = transfer })
      :before(cfg.exit)
  end
  t.equal(count_calls "if (a) { x(); y(); } else z(); w();", 3)
  t.fails(function()
    count_calls "while (a) x();"
  end, "never settle")
end)

t.case("effects and types are certain or not claimed", function()
  for text, expected in pairs {
    ["[1, { k: a }, () => g()]"] = "false false nil",
    ["typeof free === 'x'"] = "false false boolean",
    ["free"] = "false true nil",
    ["a.b"] = "true true nil",
    ["a + 1"] = "true true nil",
    ["a * 2"] = "true true number",
    ["`${1}` + a"] = "true true string",
    ["1n + 1"] = "false true bigint",
    ["[...a]"] = "true true nil",
  } do
    local _, find = graph("return " .. text)
    local node = find("ReturnStatement").argument
    t.equal(
      text
        .. ": "
        .. ("%s %s %s"):format(node:has_effects(), node:may_throw(), node:primitive_type()),
      text .. ": " .. expected
    )
  end
end)

t.case("effects and types are answered for chains of any length", function()
  local _, find = graph("return " .. ("a || "):rep(100000) .. "a")
  t.equal(find("ReturnStatement").argument:has_effects(), true)
  local doublings = { "const c0 = 1;" }
  for index = 1, 60 do
    doublings[index + 1] = ("const c%d = c%d * c%d;"):format(index, index - 1, index - 1)
  end
  _, find = graph(table.concat(doublings) .. "return c60")
  t.equal(find("ReturnStatement").argument:primitive_type(), "number")
end)

t.case("the program's text stays text in a dump", function()
  t.contains(
    t.transform("js", 'if (a) f("\\l");', "--dump", "cfg"),
    "digraph {",
    [[f(\"\\l\");\l]],
    "b1_1 -> b1_2;"
  )
end)

t.case("sets of hundreds of names are exact", function()
  local declarations, reads = {}, {}
  for index = 1, 300 do
    declarations[index] = ("let v%d = 0; v%d = 1;"):format(index, index)
    reads[#reads + 1] = index % 3 == 0 and "v" .. index or nil
  end
  local cfg, find =
    graph(("%s mark; g(%s);"):format(table.concat(declarations), table.concat(reads, ",")))
  table.sort(reads)
  local live = names(cfg:liveness():before(find "mark"), function(binding)
    return binding.name
  end)
  t.equal(live, table.concat(reads, " "))
  local reaching = names(cfg:reaching_definitions():before(find "mark"), function(node)
    return node.parent.type:sub(1, 1)
  end)
  t.equal(reaching, ("A "):rep(300) .. "F F")
end)
