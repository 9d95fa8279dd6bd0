local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

local function names_seen(text, edit)
  local root, seen = js.parse(text), {}
  root:walk {
    Identifier = function(node)
      seen[#seen + 1] = node.name
      return edit(node, root)
    end,
  }
  return table.concat(seen), root:text()
end

t.case("the most specific key is the one called", function()
  local seen = {}
  local function note(key)
    return function(node)
      seen[#seen + 1] = key .. ":" .. node:text()
    end
  end
  js.parse("a.b; var c;")
    :walk { Node = note "N", Expression = note "E", Statement = note "S", Declaration = note "D" }
  t.equal(table.concat(seen, " "), "E:a N:b E:a.b S:a.b; N:c N:c D:var c; N:a.b; var c;")
end)

t.case("wrong visitors are refused", function()
  for fragment, visitor in pairs {
    ["did you mean 'CallExpression'"] = { CallExpresion = print },
    ["is both a"] = { Function = print, Expression = print },
    ["must be a function"] = { Identifier = { entre = print } },
    ["expected a node, a list or nothing"] = { Identifier = tostring },
  } do
    t.fails(function()
      js.parse("f()"):walk(visitor)
    end, fragment)
  end
end)

t.case("skip passes over children, and stop ends the walk", function()
  local seen = {}
  js.parse("a; f(b); c; d;"):walk {
    CallExpression = {
      enter = function()
        return ir.skip
      end,
    },
    Identifier = function(node)
      seen[#seen + 1] = node.name
      return node.name == "c" and ir.stop
    end,
  }
  t.equal(table.concat(seen), "ac")
end)

t.case("removed nodes and new ones are not met", function()
  local seen, text = names_seen("a; b; c;", function(node, root)
    if node.name == "a" then
      root.body[2]:remove()
      root.body:append(js.stmt "z;")
    end
  end)
  t.equal(seen .. " " .. text, "ac a; c;\nz;")
end)

t.case("a node that moves behind the walk is still met, once", function()
  local seen, text = names_seen("a; b; c;", function(node, root)
    if node.name == "b" then
      table.insert(root.body, 1, table.remove(root.body, 3))
      table.insert(root.body, table.remove(root.body, 2))
    end
  end)
  t.equal(seen .. " " .. text:gsub("%s", ""), "abc c;b;a;")
end)

t.case("walks nest deeper than C calls can", function()
  local depth = 0
  local function descend(node)
    depth = depth + 1
    node:walk {
      ArrayExpression = {
        enter = function(inner)
          return inner ~= node and (descend(inner) or ir.skip)
        end,
      },
    }
  end
  descend(js.expr(("["):rep(1000) .. ("]"):rep(1000)))
  t.equal(depth, 1000)
end)

t.case("a handler may yield", function()
  local next_name = coroutine.wrap(function()
    names_seen("a; b;", function(node)
      coroutine.yield(node.name)
    end)
  end)
  t.equal(next_name() .. next_name(), "ab")
end)

t.case("find goes parents first, and map takes one category", function()
  local root, seen = js.parse "if (f(g(1))) h();", {}
  for _, captures in root:find "$F($$$)" do
    seen[#seen + 1] = captures.F.name
  end
  t.equal(table.concat(seen), "fgh")
  root.body[1]:map("Statement", function(statement)
    return { statement, statement }
  end)
  t.equal(root:text(), "if (f(g(1))) { h(); h(); }")
end)
