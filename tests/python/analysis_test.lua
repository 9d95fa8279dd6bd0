local ir = require "irhost"
local py = ir.language "python"
local t = require "harness"

local function first_binding(root, name)
  for node in root:find "Node" do
    local binding = node:binding()
    if binding and binding.name == name then
      return binding
    end
  end
end

-- Each `x` that is written `X` is one variable, and the others are not.
-- stylua: ignore
for _, text in ipairs {
  "X = 1\nclass C:\n  x = 2\n  def f(self, a=x): return X, self.x",
  "X = 1\n[x for x in X], [X for a in b], {x: x for x in a}",
  "def f():\n  [X := a for a in b]\n  return X\nx",
  "X = 1\ndef f():\n  global X, b\n  X += 1\ndef g():\n  x = 1\n  def h():\n    nonlocal x\n    x = 2",
  "def f():\n  X = 1\n  def g():\n    nonlocal X\n    X = 2\n  del X\nx",
  "def f(X: x, a=x) -> x: return lambda: X",
  "def X(): X()\n@X\nclass C(X): f(x=X)",
  "try: a\nexcept E as X: X\nmatch a:\n  case [*X] | {**X} | C(x=X) | (1 as X): pass",
  "for X in a:\n  with a as (X, b): f'{X:{X}}'",
  "def f[X](a: X) -> X: X\nclass C[x](list[x]): pass\ntype A[x] = x",
  "class C:\n  X = 1\n  def f[T](a: X): x",
  "from a import x as X\nX",
  "X = 1\nclass C:\n  for x in a: x\n  with a as x: pass\n  b = x\n  del x",
  "class C:\n  X = 1\n  X += 1\n  X = X",
  "from a import *\ndef f(): X\nX = 1\nX",
} do
  t.case("renames in " .. text, function()
    local marked = py.parse(text)
    local root = py.parse((text:gsub("X", "x")))
    local next_marked = marked:find "Node"
    for node in root:find "Node" do
      local twin = next_marked()
      if twin:binding() and twin:binding().name == "X" then
        node:binding():rename "X"
        break
      end
    end
    t.equal(root:text(), text)
  end)
end

t.case("a renamed import keeps what it imports", function()
  local root = py.parse "import a\nfrom b import c\na, c, f'{a=}'"
  first_binding(root, "a"):rename "x"
  first_binding(root, "c"):rename "y"
  t.equal(root:text(), "import a as x\nfrom b import c as y\nx, y, f'a={x!r}'")
end)

for _, row in ipairs {
  { "x = 1\ndef f(y): x", "y", "means something else" },
  { "def f(x): len(x)", "len", "would capture" },
  { "x = 1", "class", "a name" },
  { "import x", "a.b", "not a name" },
  { "import x.a", "y", "dotted import" },
  { "x = 1\n__all__ = ['x']", "y", "not known until" },
  { "class x: pass\na: 'list[x]'", "y", "not known until" },
  { "x = 1\nclass C: x = x", "y", "not known until" },
  { "import x\nclass C:\n  def f() -> x: pass\n  def x(): pass", "y", "not known until" },
  { "x = 1\nclass C:\n  x += 1", "y", "not known until" },
  { "class C:\n  if a: x = 1\n  b = x", "y", "not known until" },
  { "class C:\n  x = 1\n  del x\n  b = x", "y", "not known until" },
  { "from a import *\n@x\ndef x(): pass", "y", "not known until" },
  { "def f(x): eval(s, None)", "y", "run time" },
  { "def f(x): pass\npartial(f, x=1)", "y", "by keyword" },
  { "class C:\n  x: int\nC(x=1)", "y", "by keyword" },
  { "class C:\n  x = 1\nmatch a:\n  case C(x=0): pass", "y", "an attribute" },
  { "def f(x): return '%(x)s' % locals()", "y", "run time" },
  { "def f(x): pass\nf(x=1)", "y", "by keyword" },
  { "class C:\n  def __init__(self, x): pass\nC(x=1)", "y", "by keyword" },
  { "class C:\n  x = 1\nC.x", "y", "an attribute" },
  { "x = 1\nclass C: x", "__y", "mangled" },
} do
  t.case("refuses to rename in " .. row[1], function()
    t.fails(function()
      first_binding(py.parse(row[1]), "x"):rename(row[2])
    end, row[3])
  end)
end

t.case("a module's name may be the builtin until it is bound", function()
  for text, is_pinned in pairs {
    ["a = open\ndef open(): pass"] = true,
    ["if a: open = b\ndef f(): open()"] = true,
    ["def f(): open()\nfrom a import open\nopen()"] = false,
    ["for open in a: open()"] = false,
  } do
    t.equal(py.parse(text):scope():lookup("open").pinned, is_pinned)
  end
end)

t.case("a special name keeps its spelling", function()
  local binding = first_binding(py.parse "class C:\n  def __len__(self): pass", "__len__")
  t.contains(select(2, binding:can_rename "size"), "by its spelling")
end)

t.case("a keyword is still seen once its function is renamed", function()
  local root = py.parse "def f(x): pass\nf(x=1)"
  first_binding(root, "f"):rename "g"
  t.contains(select(2, first_binding(root, "x"):can_rename "y"), "by keyword")
end)

t.case("kinds, and what stands for a name", function()
  local root = py.parse "import a\ndef f(p):\n  global a\n  a = p\nclass C:\n  __b = 1"
  local a = first_binding(root, "a")
  t.equal(
    a.kind .. first_binding(root, "f").kind .. first_binding(root, "p").kind,
    "importfunctionparameter"
  )
  t.equal(#a.declarations .. a.references[1].type, "2Global")
  t.equal(first_binding(root, "_C__b").scope.kind, "class")
end)

t.case("bindings follow edits", function()
  local root = py.parse "x = 1\ndef f(a):\n  return x"
  local x, f = first_binding(root, "x"), root.body[2]
  f.args.args[1].annotation = py.expr "x"
  t.equal(#x.references, 2)
  f.body:insert(1, py.stmt "x = 2")
  t.equal(#x.references, 1)
  f.args.defaults:append(py.expr "x")
  f.body:insert(1, py.stmt "global x")
  t.equal(#x.references, 4)
end)

-- Control flow: the statements `dead` cannot be reached, and all others can.
-- stylua: ignore
for _, body in ipairs {
  "return\ndead",
  "if a: return\nelse: raise\ndead",
  "while True:\n  if a: continue\n  a\nelse: dead\ndead",
  "while 1:\n  break\n  dead\na",
  "for a in b: break\nelse: return\na",
  "for a in b: continue\nelse: return\ndead",
  "try: return f()\nexcept E: a\nelse: dead\na",
  "try: return\nfinally: a\ndead",
  "try: f()\nexcept: return\nelse: return\ndead",
  "with a: return f()\na",
  "match a:\n  case 1: return\n  case _ if b: return\na",
  "match a:\n  case 1 | b: return\n  case 2: dead\ndead",
  "class C: raise\ndead",
} do
  t.case("flow of " .. body, function()
    local node = py.parse("def f():\n  " .. body:gsub("\n", "\n  ")).body[1]
    local cfg = node:cfg()
    for statement in node:find "Expr" do
      t.equal(cfg:block_of(statement).reachable, statement:text() ~= "dead")
    end
  end)
end

t.case("liveness", function()
  local node = py.parse("def f(a, b, c):\n  a = b or (c := 1)\n  return [c for _ in a]").body[1]
  local live = node:cfg():liveness():before(node.body[1].value.values[1])
  local function is_live(name)
    return live[node:scope():lookup(name)] == true
  end
  t.equal(is_live "a", false)
  t.equal(is_live "b" and is_live "c", true)
end)

t.case("the names of a module or a class are live at the end", function()
  local root = py.parse "a = 1\na = 2\nclass C: b = 1"
  local live = root:cfg():liveness()
  for name in root:find "Name" do
    t.equal(live:after(name)[name:binding()] == true, name.parent ~= root.body[1])
  end
end)

t.case("an annotation alone leaves a value as it is", function()
  local unit = py.parse("def f():\n  x = 1\n  x: int\n  return x").body[1]
  assert(unit:cfg():reaching_definitions():before(unit.body[3].value)[unit.body[1].targets[1]])
end)

t.case("a new name is compared in its normal form", function()
  local binding = ir.language("python").parse("a = b = 1\n"):scope():lookup "b"
  t.contains(select(2, binding:can_rename "ª"), "has that name already")
  binding:rename "µ"
  t.equal(binding.name, "\u{3BC}")
end)
