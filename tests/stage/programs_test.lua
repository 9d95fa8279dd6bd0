--- What staged programs compute, through `stage.compile`.

local ir = require "irhost"
local stage = require "irhost.stage"
local t = require "harness"

--- A case for each target. `check` gets the compiled function.
local function compiled(name, func, check)
  for _, target in ipairs { "lua", "c" } do
    t.case(name .. ", in " .. target, function()
      check(stage.compile(func, target), target)
    end)
  end
end

local function constant(value)
  return function()
    return value
  end
end

t.case("random programs print what they do as plain Lua", function()
  local programs = require "stage.random_programs"
  local expected, run = programs.log(programs.run_directly, 1, 12), programs.staged(1, 12)
  t.equal(programs.log(stage.compile(run, "lua"), 1, 12), expected)
  t.equal(programs.log(stage.compile(run, "c"), 1, 12), expected)
end)

local factorial
factorial = stage.func("factorial", { "i64" }, function(n)
  return stage.If(n:le(1), constant(1), function()
    return n * factorial(n - 1)
  end)
end)
compiled("a function calls itself, and wraps", factorial, function(run)
  t.equal(run(5), 120)
  t.equal(run(21), -4249290049419214848)
end)

local is_even, is_odd
is_even = stage.func("end", { "i64" }, function(n)
  return stage.Or(n:eq(0), function()
    return is_odd(n - 1)
  end)
end)
is_odd = stage.func("end", { "i64" }, function(n)
  return stage.And(n:ne(0), function()
    return is_even(n - 1)
  end)
end)
compiled("functions call each other, whatever their names", is_even, function(run)
  t.equal(run(10), true)
  t.equal(run(7), false)
end)

local halve
halve = stage.func("halve", { "i64" }, function(n)
  return stage.If(n:gt(0), function()
    return halve(n - 1) / 2
  end, constant(1))
end)
compiled("the result of a recursive call is inferred", halve, function(run)
  t.equal(run(3), 0.125)
end)

local endless
endless = stage.func("endless", { "i64", returns = "i64" }, function(n)
  return endless(n + 1) // 3
end)
compiled("endless recursion is an error", endless, function(run)
  t.fails(function()
    run(0)
  end, "stack overflow")
end)

compiled(
  "arrays alias, change in place and keep their identity",
  stage.func("f", { "f64[]", "f64[]" }, function(a, b)
    a[1] = 1.5
    b[1] = b[1] * 2
    return a[1], a, stage.array(2, true), a[3]
  end),
  function(run)
    local a = { 0, 0, 9 }
    local first, same, flags, last = run(a, a)
    t.equal(first, 3.0)
    t.equal(same, a)
    t.equal(#flags == 2 and flags[2], true)
    t.equal(math.type(last), "float")
    t.equal(run(a, { 4 }), 1.5)
    local short = { 0 }
    t.fails(function()
      run(short, { 1 })
    end, "position out of range")
    t.equal(short[1], 1.5)
  end
)

compiled(
  "arguments are checked",
  stage.func("f", { "i64", "bool[]" }, function(n)
    return n
  end),
  function(run)
    t.equal(math.type(run(2.0, {})), "integer")
    t.fails(function()
      run(2.5, {})
    end, "argument 1 of f must be an integer, not a fraction")
    t.fails(function()
      run(1)
    end, "argument 2 of f must be a table, not nil")
    t.fails(function()
      run(1, { true, 0 })
    end, "item 2 of argument 2 of f must be a boolean, not number")
  end
)

local EVERY_BYTE = "irhost_less $1 ??/"
for byte = 0, 255 do
  EVERY_BYTE = EVERY_BYTE .. string.char(byte) .. "7"
end
compiled(
  "strings are bytes",
  stage.func("f", { "string" }, function(text)
    return EVERY_BYTE .. text:sub(2, -2) .. #text
  end),
  function(run)
    t.equal(run "<\0é>", EVERY_BYTE .. "\0é5")
  end
)

compiled(
  "For reaches both ends of the integers",
  stage.func("f", { "i64", "i64" }, function(from, to)
    local turns = stage.var(0)
    stage.For(from, to, function()
      turns:set(turns:get() + 1)
    end)
    return turns:get()
  end),
  function(run)
    t.equal(run(math.maxinteger - 2, math.maxinteger), 3)
    t.equal(run(math.mininteger, math.mininteger + 1), 2)
    t.equal(run(math.maxinteger, -5), 0)
    t.equal(run(math.mininteger + 1, math.mininteger), 0)
  end
)

compiled(
  "more values may be alive than Lua has locals",
  stage.func("f", { "i64[]" }, function(a)
    local seen, sum = {}, 0
    for i = 1, 300 do
      seen[i], a[1] = a[2], a[1] + 1
    end
    for i = 1, 300 do
      sum = seen[i] + sum
    end
    return sum + a[1]
  end),
  function(run)
    t.equal(run { 0, 2 }, 900)
  end
)

local twice = stage.op {
  name = "twice",
  params = { "i64", "block" },
  returns = "i64",
  targets = {
    lua = "$0 = $1\nfor _ = 1, 2 do\n  $2.1 = $0\n  $2\n  $0 = $2.result\nend",
    c = "$0 = $1;\nfor (int i = 0; i < 2; i++) {\n  $2.1 = $0;\n  $2\n  $0 = $2.result;\n}",
  },
}
compiled(
  "an operation takes a block, and reflect puts one in place",
  stage.func("f", { "i64" }, function(n)
    local calls = stage.var(0)
    local function step(x)
      calls:set(calls:get() + 1)
      return x * 10
    end
    local later, dropped = stage.reify(step, { "i64" }), stage.reify(step, { "i64" })
    assert(not dropped.pure and stage.reify(function()
      return n + 1
    end).pure)
    return stage.reflect(later, twice(n, stage.reify(step, { "i64" }))) + calls:get()
  end),
  function(run)
    t.equal(run(7), 7003)
  end
)

local Pair = stage.type { name = "Pair", targets = { c = "Pair" } }
local pair = stage.op {
  name = "pair",
  params = { "i64", "i64" },
  returns = Pair,
  pure = true,
  targets = {
    lua = "{ $1, $2 }",
    c = { "(Pair){$1, $2}", needs = "typedef struct { int64_t a, b; } Pair;" },
  },
}
local second = stage.op {
  name = "second",
  params = { Pair },
  returns = "i64",
  pure = true,
  targets = { lua = "$1[2]", c = "$1.b" },
}
compiled(
  "a script's own type has a template for each target",
  stage.func("f", { "i64" }, function(n)
    local held = stage.var(pair(1, 2))
    stage.If(n:gt(0), function()
      held:set(pair(0, n))
    end)
    return second(held:get())
  end),
  function(run)
    t.equal(run(9), 9)
    t.equal(run(0), 2)
  end
)

t.case("reflect passes over a rewrite", function()
  local same = stage.op {
    name = "same",
    params = { "i64" },
    returns = "i64",
    rewrite = function(n)
      return n
    end,
    targets = { lua = "tonumber($1)" },
  }
  local f = stage.func("f", { "i64" }, function(n)
    return stage.reflect(same, same(n))
  end)
  t.equal(select(2, stage.emit(f, "lua"):gsub("tonumber", "")), 1)
end)

t.case("a map-set extends a target", function()
  local shouting = ir.mapset({
    ["stage.print"] = function(op, render)
      return ("error(%s .. '!', 0)"):format(render(op.operands[1]))
    end,
  }, { extends = stage.target "lua" })
  local f = stage.func("f", {}, function()
    stage.print "hey"
  end)
  t.fails(stage.compile(f, shouting), "hey!")
end)

t.case("emitted C needs nothing of irhost", function()
  local script = [[
local stage = require "irhost.stage"
io.write(stage.emit(stage.func("main", {}, function() stage.print("x" .. stage.lift(1) / 4, 2, true) end), "c"))]]
  t.equal(
    t.output(
      "irhost -s s.lua >s.c; cc -std=c11 -Wall -Werror s.c -lm; ./a.out",
      { ["s.lua"] = script }
    ),
    "x0.25\t2\ttrue\n"
  )
end)

t.case("each input file stages afresh", function()
  local script = [[
local stage = require "irhost.stage"
local inc = stage.op { name = "inc", params = { "i64" }, returns = "i64", pure = true, targets = { lua = "$1 + 1", c = "$1 + 1" } }
return require("irhost").pass { readonly = true, run = function(root)
  local f = stage.func("f", { "i64" }, function(n) stage.print("got", inc(n) * #root.body) end)
  stage.compile(f, "lua")(1)
  stage.compile(f, "c")(2)
end }]]
  local files = { ["s.lua"] = script, ["a.js"] = "a;", ["b.js"] = "a; b;", ["c.js"] = "" }
  t.equal(
    t.output("irhost -j 1 -s s.lua a.js b.js c.js 2>&1", files),
    "got\t2\ngot\t3\ngot\t4\ngot\t6\ngot\t0\ngot\t0\n"
  )
end)
