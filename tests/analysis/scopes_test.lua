local ir = require "irhost"
local t = require "harness"
local js = ir.language "javascript"

--- Renames the first declared `old`, and gives the text.
local function renamed(text, old, new)
  local root = js.parse(text)
  for node in root:find "Identifier" do
    if node.name == old and select(3, node:access()) then
      node:binding():rename(new)
      return root:text()
    end
  end
end

-- stylua: ignore
for _, row in ipairs {
  { "const { a = 1 } = { a: 2 }; f({ a }, a.a);", "const { a: b = 1 } = { a: 2 }; f({ a: b }, b.a);" },
  { "import { a } from 'm'; export { a };", "import { a as b } from 'm'; export { b as a };" },
  { "export const a = 1, c = a;", "const b = 1, c = b;\nexport { b as a, c };" },
  { "let a; function f(p = a) { var a; }", "let b; function f(p = b) { var a; }" },
  { "let a; switch (a) { case a: let a; }", "let b; switch (b) { case a: let a; }" },
  { "f(a); { var a; } a: for (;;) break a;", "f(b); { var b; } a: for (;;) break a;" },
  { "x = function a() { a; }; a;", "x = function b() { b; }; a;" },
  { "try {} catch (a) { a; } a;", "try {} catch (b) { b; } a;" },
  { "let a; try {} catch ({ c = a }) { let a; }", "let b; try {} catch ({ c = b }) { let a; }" },
  { "try {} catch ([a, c = a]) { a; }", "try {} catch ([b, c = b]) { b; }" },
  { "let a; <a.x a={a}><a /></a.x>;", "let b; <b.x a={b}><a /></b.x>;" },
} do
  t.case("renamed: " .. row[1], function()
    t.equal(renamed(row[1], "a", "b"), row[2])
  end)
end

-- stylua: ignore
for _, row in ipairs {
  { "let a, b;", "has that name already" },
  { "let a; function f(b) { return a; }", "means something else" },
  { "function f(a) { return () => b; }", "would capture" },
  { "function f() { { let b; var a; } }", "means something else" },
  { "try {} catch (a) { let b; }", "has that name already" },
  { "function f(a) { () => eval(s); }", "eval" },
  { "var a; with (o) a;", "not known until" },
  { "{ function a() {} } a();", "not known until" },
  { "let a;", "cannot be the name", "class" },
} do
  t.case("refused: " .. row[1], function()
    t.fails(function() renamed(row[1], "a", row[3] or "b") end, row[2])
  end)
end

t.case("a tag's name is a use like any other", function()
  local root = js.parse "let Old, New; f(<Old />);"
  local old, new = root:scope():lookup "Old", root:scope():lookup "New"
  local tag = old.references[1]
  t.equal(tag:binding(), old)
  tag.name = "New"
  assert(not old.is_read and new.is_read)
  root.body[2]:remove()
  assert(not new.is_read)
end)

t.case("`arguments`, and `React` where there is JSX, mean more than the tree shows", function()
  local scope = js.parse("var arguments, React; () => <></>;"):scope()
  assert(scope:lookup("arguments").pinned and scope:lookup("React").pinned)
  assert(not js.parse("var React;"):scope():lookup("React").pinned)
end)

t.case("names resolve at any depth of expressions and functions", function()
  local nested = ("(b) => [b, a, "):rep(400) .. "a" .. ("]"):rep(400)
  local root = js.parse("let a; " .. ("a + "):rep(100000) .. "a; " .. nested)
  t.equal(#root:scope():lookup("a").references, 100001 + 401)
  for arrow in root:find "ArrowFunctionExpression" do
    local uses = arrow.params[1]:binding().references
    assert(#uses == 1 and uses[1] == arrow.body.elements[1])
  end
end)

t.case("a binding that is only written is not read", function()
  local scope = js.parse("let a, b, c; a = b; c++;"):scope()
  assert(not scope:lookup("a").is_read and scope:lookup("b").is_read and scope:lookup("c").is_read)
end)

t.case("a binding lists its uses in order", function()
  local root = js.parse "f(n); let n = 0; n++; [n] = g; () => n;"
  local n = root:scope():lookup "n"
  t.equal(("%s %d %d %d"):format(n.kind, #n.declarations, #n.references, #n.writes), "let 1 4 3")
  t.equal(n.references[1]:location().column, 3)
  t.equal(n.references[4]:binding(), n)
  t.equal(root.body[1]:binding(), nil)
  t.equal(root:scope().unresolved[2].name, "g")
end)

t.case("fresh names are reserved", function()
  local scope = js.parse("let t; () => t_1;"):scope()
  t.equal(
    table.concat({ scope:fresh "t", scope:fresh "t", scope:fresh "u", scope:fresh "class" }, " "),
    "t_2 t_3 u class_1"
  )
end)

--- For each name in order, the number of the name that first declares it.
local function meanings(root)
  local numbers, names, row = {}, {}, {}
  for node in root:find "Identifier" do
    names[#names + 1], numbers[node] = node, #names + 1
  end
  for index, node in ipairs(names) do
    local binding, least = node:binding(), math.huge
    for _, declaration in ipairs(binding and binding.declarations or {}) do
      least = math.min(least, numbers[declaration])
    end
    row[index] = binding and least .. "/" .. #binding.references or "-"
  end
  return table.concat(row, " ")
end

t.case("after random edits, bindings are as if the text were read afresh", function()
  local statements = {
    "var $N;",
    "{ let $N; $S }",
    "$N($N);",
    "(function ($N) { $S });",
    "($N => { $S });",
    "{ $S }",
    "try { $S } catch ([$N]) { $N; }",
  }
  for seed = 1, 150 do
    math.randomseed(seed)
    local root = js.parse "var a; function f(b) { c; () => { a; b; }; } b;"
    for _ = 1, 25 do
      local all = {}
      for node in root:find "Statement" do
        all[#all + 1] = node:in_list() and node or nil
      end
      local node, other, name =
        all[math.random(#all)], all[math.random(#all)], ("abc"):sub(math.random(3)):sub(1, 1)
      local choice, identifier = math.random(6), node:find "Identifier"()
      if choice == 1 and #all > 4 and node.parent ~= root then
        node:remove()
      elseif choice == 2 and identifier then
        identifier.name = name
      elseif
        choice == 3
        and identifier
        and identifier:binding()
        and identifier:binding():can_rename(name)
      then
        local before = meanings(root)
        identifier:binding():rename(name)
        t.equal(meanings(root), before)
      elseif not node:is "Declaration" and not other:is "Declaration" and #all < 40 then
        node:replace(
          js.stmt(
            statements[math.random(#statements)],
            { N = name, S = choice == 4 and other or node }
          )
        )
      end
      t.equal(meanings(root), meanings(js.parse(root:text())))
    end
  end
end)

t.case("what is known of a binding with many uses follows edits", function()
  local root = js.parse(("var a = 1; "):rep(40))
  local a = root:scope():lookup "a"
  assert(a.declaration == a.declarations[1] and a.kind == "var" and not (a.is_read or a.pinned))
  root.body[1]:remove()
  root.body:append(js.stmt "function a() { with (o) a; }")
  assert(a.declaration == a.declarations[1] and a.kind == "function" and a.is_read and a.pinned)
end)
