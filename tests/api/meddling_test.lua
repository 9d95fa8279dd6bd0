--- Trees that are changed or freed while something else still refers to them.

local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

t.case("a walk passes over edits to a tree of another language", function()
  local tiny = dofile(t.root .. "/examples/tiny/grammar.lua")
  local other, count = js.parse "a;", 0
  for _ in tiny.parse(("fn f() {} "):rep(50)):find "Function" do
    other.body:append(js.stmt "class A { m() { return <b>{c}</b>; } }")
    count = count + 1
  end
  t.equal(count, 50)
end)

t.case("the operand of a detached cast is an expression", function()
  local cast = ir.language("typescript").expr "a as T"
  t.equal(cast.expression:is "Expression", true)
end)

t.case("a map may edit under its node, but not around it", function()
  local function render(edit)
    local function call(node, _, _, inherited)
      edit(node)
      return inherited()
    end
    return ir.mapset({ CallExpression = call }, { extends = js }):render(js.parse "[f(1), g(2)];")
  end
  t.contains(
    render(function(node)
      node.arguments:remove(1)
    end),
    "[f(), g()]"
  )
  t.fails(function()
    render(function(node)
      node:next():remove()
    end)
  end, "the map for CallExpression removed or replaced a node that is being rendered")
end)

t.case("a binding forgets a use that was removed and freed", function()
  local text = "circuit A :\n  module A :\n    wire w : UInt\n    node n = not(w)\n"
  local root = ir.language("firrtl").parse(text)
  local binding, user = root:find "Reference"():binding(), root:find "DefNode"()
  user:remove()
  user:free()
  t.equal(#binding.references, 0)
  binding:rename "v"
  t.contains(root:text(), "wire v")
end)

t.case("a handle that outlives its file is stale, in every language", function()
  local script = [[
    return function(root)
      if rawget(ir, "kept") then print(select(2, pcall(root.text, ir.kept))) end
      ir.kept = root
    end]]
  local files = {
    ["a.js"] = "a;",
    ["b.ts"] = "a;",
    ["c.py"] = "a\n",
    ["d.fir"] = "circuit A :\n  module A :\n    skip\n",
    ["e.mlir"] = "module {}\n",
    ["f.json"] = "{}",
    ["g.js"] = "a;",
  }
  local out = t.output("irhost -q -j1 -e " .. t.quote(script) .. " *.*", files)
  t.equal(select(2, out:gsub("this node is stale", "")), 6)
end)

t.case("a run of members takes nothing that has no key", function()
  local json = ir.language "json"
  for _, value in ipairs { { json.parse '{"type": "B"}' }, { 1 }, "text" } do
    t.fails(function()
      json.expr('{"type": "A", $$$X}', { X = value })
    end, "JSONMember")
  end
end)

t.case("a snippet that fails does not keep the nodes that it was given", function()
  local given = js.expr "a"
  t.fails(function()
    js.expr("f($A, $B)", { A = given, B = js.stmt "return;" })
  end, "CallExpression.arguments takes")
  t.equal(given.parent, nil)
end)
