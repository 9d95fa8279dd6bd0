--- Misuses, each of which would otherwise give a wrong program.

local stage = require "irhost.stage"
local t = require "harness"

--- `body` is that of a function of an integer `n` and a float `x`. Its first line is line 1.
local function refuses(name, body, ...)
  local fragments = { ... }
  t.case(name, function()
    local source = ('local S = ... S.emit(S.func("f", { "i64", "f64" }, function(n, x) %s end), "lua")'):format(
      body
    )
    t.fails(function()
      assert(load(source, "=s"))(stage)
    end, table.unpack(fragments))
  end)
end

refuses(
  "a value outside its block",
  "local y\nS.For(1, n, function(i) y = i + 1 end)\nreturn y * 2",
  "made at s:2 is used at s:3, outside its block"
)
refuses(
  "a value outside its function",
  "local y = n + 1\nS.func('g', {}, function()\nreturn y * 2 end)",
  "made at s:1 is used at s:3, outside its function 'f'"
)
refuses(
  "a variable outside its block",
  "local v\nS.For(1, n, function() v = S.var(0) end)\nv:set(1)",
  "variable made at s:2 is used at s:3"
)
refuses("<", "return n < 1", "s:1:", "x:lt(y)")
refuses("== on two values", "return n == x", "x:eq(y)")
refuses("== as a condition", "S.If(n == 1, function() end)", "If got a Lua boolean")
refuses(
  "not as a condition",
  "S.While(function() return not n:eq(1) end, print)",
  "While got a Lua boolean"
)
refuses("Lua's if", "\nif n:lt(1) then return 1 end", "s:2: nothing uses this staged comparison")
refuses("Lua's while", "\nwhile n:lt(1) do end", "s:2: nothing uses this staged comparison")
refuses("ipairs", "for _ in ipairs(S.array(n, 0)) do end", "s:1:", "ipairs cannot be staged")
refuses("pairs", "for _ in pairs(S.array(n, 0)) do end", "ipairs cannot be staged")
refuses("== beside &", "return n:gt(0) & (n == 1)", "got a Lua boolean")
refuses("a spare operand", "return n:min(4, 1)", "s:1: too many arguments for the staged min")
refuses("a spare condition", "return S.And(n:gt(0), print, print)", "too many arguments")
refuses("Lua's and", "return n:gt(0) and n:lt(9)", "nothing uses this staged comparison")
refuses("return from a loop", "S.For(1, n, function(i) return i end)", "would be lost")
refuses(
  "branches that differ",
  "return S.If(n:eq(1), function() return n end, function() return x end)",
  "one branch of If gives i64, and the other f64"
)
refuses("a float in an integer variable", "S.var(0):set(x)", "must be i64, not f64")
refuses("a variable as a value", "return n + S.var(0)", "read it with :get()")
refuses("an unknown method", "return n:lte(1)", "a staged i64 has no method 'lte'")
refuses("an unknown function", "S.prnt(n)", "has no 'prnt'", "print")
refuses("a function that is never assigned", "return missing(n)", "attempt to call a nil value")
refuses("an unknown type", "S.func('g', { 'int' }, print)", "there is no type 'int'")
refuses(
  "an operation that the target lacks",
  "S.op { name = 'a.b' }()",
  "a.b, made at s:1, has no template for lua"
)
refuses(
  "two operations of one name",
  "S.op { name = 'a' }() S.op { name = 'a' }()",
  "two different operations"
)
refuses(
  "a block used twice",
  "local b = S.reify(function() end) S.reflect(b) S.reflect(b)",
  "a second time"
)
refuses(
  "recursion with no type that fits",
  "local g; g = S.func('g', {}, function() return g() + {} end); g()",
  "found a table",
  "`returns`"
)

t.case("an operation outside any function", function()
  t.fails(function()
    stage.print "x"
  end, "belong in the body of a stage.func")
end)

t.case("a C compiler that fails", function()
  local broken = stage.op { name = "broken", targets = { c = "no_such_function()" } }
  t.fails(function()
    stage.compile(
      stage.func("f", {}, function()
        broken()
      end),
      "c"
    )
  end, "the C compiler", "no_such_function")
end)
