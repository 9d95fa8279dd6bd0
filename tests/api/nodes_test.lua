local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

t.case("a node knows its place", function()
  local root = js.parse("a;\n\tf('é', b);", "x.js")
  local b = root.body[2].expression.arguments[2]
  local at = b:location()
  t.equal(
    ("%s %d:%d %d:%d"):format(at.file, at.line, at.column, at.end_line, at.end_column),
    "x.js 2:9 2:10"
  )
  t.equal(b:field(), "arguments")
  t.equal(b:prev().value, "é")
  t.equal(b:next(), nil)
  t.equal(b:ancestor "Statement", root.body[2])
  assert(b:in_list() and b:prev():precedes(b) and not b:precedes(b:prev()))
  t.equal(tostring(b), "Identifier at x.js:2:9")
end)

t.case("another type's field is nil, and a misspelt one an error", function()
  local call = js.expr "f()"
  t.equal(call.name, nil)
  t.fails(function()
    return call.calee
  end, "nodes_test.lua:", "did you mean 'callee'")
  t.fails(function()
    call.name = "x"
  end, "CallExpression has no field 'name'")
end)

t.case("a wrong edit changes nothing", function()
  local root = js.parse "if (a) b();"
  for fragment, edit in pairs {
    ["takes Expression, not DebuggerStatement"] = function(node)
      node.test = js.stmt "debugger;"
    end,
    ["must hold one node, not 0"] = function(node)
      node.test:remove()
    end,
    ["takes a name"] = function(node)
      node.test.name = "a; evil()"
    end,
    ["has no parent"] = function(node)
      node.parent:remove()
    end,
    ["outside this list"] = function(node)
      node.parent.body[3] = node
    end,
  } do
    t.fails(function()
      edit(root.body[1])
    end, fragment)
    t.equal(root:text(), "if (a) b();")
  end
end)

t.case("constructors check their fields", function()
  t.equal(js.CallExpression({ callee = js.Identifier { name = "f" } }):text(), "f()")
  t.equal(js.Literal({ regex = { pattern = "a", flags = "g" } }):text(), "/a/g")
  t.equal(js.Literal({ raw = "0x10" }).value, 16)
  t.fails(js.CallExpression, "needs its field 'callee'")
  t.fails(function()
    js.Identifier { nme = "a" }
  end, "did you mean 'name'")
  t.fails(function()
    js.Literal { value = (1 << 53) + 1 }
  end, "hold exactly")
  t.fails(function()
    return js.Identifer
  end, "did you mean 'Identifier'")
end)

t.case("wrapping moves a node, and a second use copies it", function()
  local root = js.parse "f(x);"
  local x = root:find "x"()
  local sum = js.expr("$A + $A", { A = x })
  t.equal(root:text(), "f(x);")
  x:replace(sum)
  t.equal(sum.left, x)
  assert(sum.right ~= x and sum.right:equals(x))
  t.equal(sum:location().column, 3)
  t.equal(root:text(), "f(x + x);")
end)

t.case("a node cannot come to hold itself", function()
  local root = js.parse "f(x);"
  local call = root.body[1].expression
  call.arguments[1] = call
  t.equal(root:text(), "f(f(x));")
end)

t.case("a removed node stays readable, and a freed one is stale", function()
  local root = js.parse "a(b); c;"
  local call = root.body[1].expression
  call:replace(call.arguments[1])
  t.equal(call:text(), "a(b)")
  root:free()
  t.fails(function()
    return root.body
  end, "stale")
end)

t.case("lists are live, and Lua's table functions splice them", function()
  local list = js.parse("[a, b, c]").body[1].expression.elements
  local a, c = list[1], list[3]
  table.insert(list, 1, js.expr "z")
  t.equal(table.remove(list, 3).name, "b")
  list[#list + 1] = js.expr "y"
  table.sort(list, function(p, q)
    return p.name < q.name
  end)
  t.equal(a.parent:text(), "[a, c, y, z]")
  table.move(list, 1, 2, 3)
  t.equal(a.parent:text(), "[a, c, a, c]")
  assert(list[1] == a and list[2] == c and list[5] == nil)
end)

t.case("a long list agrees with a table under random edits", function()
  math.randomseed(1)
  local list, model = js.parse("[]").body[1].expression.elements, {}
  for step = 1, 3000 do
    local at = math.random(#model + 1)
    if math.random(3) > 1 or at > #model then
      list:insert(at, js.Literal { value = step })
      table.insert(model, at, step)
    else
      t.equal(list:remove(at).value, table.remove(model, at))
    end
    at = math.max(1, math.min(#model, at + math.random(-2, 2)))
    t.equal(#list, #model)
    t.equal(list[at] and list[at].value, model[at])
  end
end)

t.case("a long list agrees with a table when reads and edits jump about", function()
  math.randomseed(2)
  local list, model = js.parse("[" .. ("0,"):rep(200) .. "]").body[1].expression.elements, {}
  for i = 1, #list do
    list[i].value, model[i] = i, i
  end
  for step = 1, 6000, 2 do
    local at, other, roll = math.random(#model), math.random(#model), math.random(4)
    if roll == 1 then
      list[at] = { js.Literal { value = step }, js.Literal { value = step + 1 } }
      model[at] = step
      table.insert(model, at + 1, step + 1)
    elseif roll == 2 then
      list[at]:remove()
      table.remove(model, at)
    else
      list[at], model[at] = list[other], model[other]
    end
    t.equal(#list, #model)
    other = math.random(#model)
    t.equal(list[other].value, model[other])
  end
end)

t.case("comments are read where they stand", function()
  local body = js.parse("// one\n/* two */ a(); // three\nb();").body
  local found = {}
  for _, comment in ipairs(body[1]:comments()) do
    found[#found + 1] = comment.text
      .. (comment.block and "B" or "")
      .. (comment.trailing and "T" or "")
  end
  t.equal(table.concat(found, "|"), " one| two B| threeT")
  t.equal(#body[2]:comments() + #body[1].expression:comments(), 0)
end)

t.case("patterns capture, and snippets take names only as names", function()
  local call = js.expr "f(a, a, 1, 2)"
  local captures = call:match "$F($X, $X, $$$R)"
  t.equal(captures.F.name .. captures.X.name .. #captures.R, "fa2")
  t.equal(call:match "f($X, $_, $X, $_)", nil)
  t.equal(
    js.expr("$O.$P($$$A)", { O = "o", P = "p", A = call.arguments }):text(),
    "o.p(a, a, 1, 2)"
  )
  t.equal(#js.stmt "a(); b();", 2)
  t.fails(function()
    js.expr("$A", { A = "x; evil()" })
  end, "takes a name")
  t.fails(function()
    js.expr "$A + 1"
  end, "no value is given for $A")
end)

t.case("pairs has an order", function()
  local keys = {}
  for key in pairs { b = 1, a = 1, [2] = 1, [1.5] = 1, c = false } do
    keys[#keys + 1] = key
  end
  t.equal(table.concat(keys, " "), "1.5 2 a b c")
end)

t.case("a constructor that fails gives its children back", function()
  local callee, argument = js.expr "f", js.expr "a"
  for _, fields in ipairs {
    { callee = callee, arguments = { argument }, optional = 1 },
    { callee = callee, arguments = { argument }, misspelt = true },
    { arguments = { argument } },
  } do
    t.fails(function()
      js.CallExpression(fields)
    end)
    t.equal(callee.parent or argument.parent, nil)
  end
  t.equal(js.CallExpression({ callee = callee, arguments = { argument } }).callee, callee)
end)

t.case("a list that is replaced, and then put somewhere, gives what it had", function()
  local root = js.parse "f(1, 2); g(3); h();"
  local f, g, h = root.body[1].expression, root.body[2].expression, root.body[3].expression
  f.arguments, g.arguments, h.arguments = g.arguments, h.arguments, f.arguments
  t.equal(root:text(), "f(3); g(); h(1, 2);")
  local old, inner = h.arguments, js.expr "k()"
  h.arguments = { inner }
  t.equal(#h.arguments, 1)
  inner.arguments = old
  t.equal(h:text(), "h(k(1, 2))")
  old:append(js.expr "z")
  g:set("arguments", old)
  t.equal(g:text(), "g(k(1, 2), z)")
end)
