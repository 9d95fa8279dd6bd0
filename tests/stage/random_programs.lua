--- Seeded random programs with effects, aliasing and control flow. Each is Lua source that is run twice:
--- on plain Lua values, and staged.

local stage = require "irhost.stage"

local M = {}

-- stylua: ignore
local LITERALS = {
  i64 = { "0", "1", "-1", "2", "3", "4", "7", "-5", "63", "64", "1000003", "(1 << 53) + 1",
    "math.maxinteger", "math.mininteger" },
  f64 = { "0.0", "-0.0", "1.0", "-1.0", "0.5", "0.1", "2.0", "-3.75", "1e-7", "1e300", "2.0 ^ 53", "2.0 ^ 63",
    "1000000000000.25", "math.huge", "0.0 / 0.0" },
  bool = { "true", "false" },
  string = { '""', '"a"', '"ab"', '"%d $1 ??/ \\\\u0041 \\"q\\""', '"\\0\\t"', '"]] */ ${x}"' },
}

-- In a form, <type> is an expression, @type a variable, and {type} a function that gives a value.
-- stylua: ignore
local EXPRESSIONS = {
  i64 = { "(<i64> + <i64>)", "(<i64> - <i64>)", "(<i64> * <i64>)", "(<i64> * 1 + 0)", "(- <i64>)", "(~<i64>)",
    "(<i64> // <divisor>)", "(<i64> % <divisor>)", "(<i64> % 8)", "(<i64> // -3)", "(<i64> & <i64>)",
    "(<i64> | <i64>)", "(<i64> ~ <i64>)", "(<i64> << <i64>)", "(<i64> >> <i64>)", "(<i64> >> 3)",
    "<array>[<position>]", "<array>[<position>]", "<array>[<position>]", "(#<array>)", "(#<string>)",
    "S.byte(<string> .. 'xyz', <position>)", "S.min(<i64>, <i64>)", "S.max(<i64>, <i64>)", "S.abs(<i64>)",
    "S.floor(<i64> % 1000 / 7)", "helper(<array>, <array>, <i64> % 3)" },
  f64 = { "(<f64> + <f64>)", "(<f64> - <i64>)", "(<f64> * <f64>)", "(<f64> * 1.0)", "(<f64> + 0.0)",
    "(<f64> / <f64>)", "(<i64> / <i64>)", "(<f64> // <f64>)", "(<f64> % <f64>)", "(- <f64>)", "(<f64> ^ 2)",
    "S.sqrt(<f64>)", "S.abs(<f64>)", "S.min(<f64>, <f64>)", "S.max(<f64>, <f64>)", "floats[<position>]" },
  bool = { "S.<test>(<i64>, <i64>)", "S.<test>(<i64> % 3, 1)", "S.<test>(<f64>, <f64>)",
    "S.<test>(<i64>, <f64>)", "S.<test>(<f64>, <i64>)", "S.<test>(<string>, <string>)", "S.eq(<bool>, <bool>)",
    "S.And(<bool>, {bool})", "S.Or(<bool>, {bool})", "S.Not(<bool>)", "S.has(<array>, <i64>)" },
  string = { "S.sub(<string> .. <string>, 1, 20)", "S.sub(<string>, <i64> % 9 - 4, <i64>)", "S.tostring(<i64>)",
    "S.tostring(<f64>)", "S.tostring(<bool>)" },
  array = { "S.array(<i64> % 2 + 3, <i64>)" },
}

-- stylua: ignore
local STATEMENTS = {
  "S.print(<i64>, <f64>)", "S.print(<i64>, <bool>)", "S.print(<f64>, <bool>)", "S.print(<string>, <bool>)",
  "S.print(<array>[<position>])",
  "<array>[<position>] = <i64>", "<array>[<position>] = <i64>", "<array>[<position>] = <i64>",
  "floats[<position>] = <f64>", "local _ = <i64>", "local _ = <f64>", "local _ = S.floor(<i64> / <divisor>)",
  "@i64:set(<i64>)", "@i64:set(<i64>)", "@f64:set(<f64>)", "@array:set(<array>)", "@string:set(<string>)",
  "@bool:set(<bool>)", "S.If(<bool>, {none})", "S.If(<bool>, {none}, {none})",
  "S.For(<i64> % 3, <i64> % 4, {counted})", "S.For(1, <i64> % 4, {counted})",
  "do local e = <i64> S.For(S.max(e, math.mininteger + 1) - 1, e, {counted}) end",
  "do local n = S.var(0) S.While(function() n:set(n:get() + 1) return S.And(S.lt(n:get(), 4), {bool}) end, {none}) end",
}

local TYPES = { "i64", "f64", "bool", "string", "array" }

local function pick(list)
  return list[math.random(#list)]
end

--- `names` lists the values and the variables that are in scope, by type.
local Writer = {}
Writer.__index = Writer

function Writer:fresh(kind)
  self.count = self.count + 1
  table.insert(self.names[kind], "v" .. self.count)
  return "v" .. self.count
end

function Writer:expand(form, depth)
  return (
    form:gsub("([<{@])(%l%w+)[>}]?", function(mark, kind)
      if mark == "{" then
        return self:block(kind, depth - 1)
      end
      return mark == "@" and pick(self.names["@" .. kind]) or self:expression(kind, depth - 1)
    end)
  )
end

function Writer:expression(kind, depth)
  local roll = math.random(100)
  if kind == "test" then
    return pick { "eq", "ne", "lt", "le", "gt", "ge" }
  elseif kind == "divisor" then
    return self:expand(roll <= 4 and "<i64>" or "(<i64> | 1)", depth + 1)
  elseif kind == "position" then
    return roll <= 60 and tostring(math.random(2))
      or self:expand(roll == 100 and "<i64>" or "<i64> % 3 + 1", depth)
  elseif depth > 0 and roll <= 6 then
    return self:expand(("S.If(<bool>, {%s}, {%s})"):format(kind, kind), depth)
  elseif depth > 0 and roll <= (kind == "array" and 15 or 70) then
    return self:expand(pick(EXPRESSIONS[kind]), depth)
  end
  roll = math.random(100)
  return roll <= 25 and LITERALS[kind] and ("S.lift(%s)"):format(pick(LITERALS[kind]))
    or roll <= 55 and pick(self.names["@" .. kind]) .. ":get()"
    or pick(self.names[kind])
end

--- A comparison that nothing uses is an error, so each bool that gets a name is put in a variable too.
function Writer:statement(depth)
  local roll, kind = math.random(10), pick(TYPES)
  if roll > 3 then
    local form = pick(STATEMENTS)
    return (depth > 0 or not form:find "{") and ";" .. self:expand(form, math.max(depth, 1)) or ""
  end
  local value = self:expression(kind, depth)
  if roll == 1 or kind == "bool" then
    return ("local %s = S.var(%s)"):format(self:fresh("@" .. kind), value)
  end
  return ("local %s = %s"):format(self:fresh(kind), value)
end

function Writer:block(kind, depth, length)
  local outer = self.names
  self.names = {}
  for key, list in pairs(outer) do
    self.names[key] = table.move(list, 1, #list, 1, {})
  end
  local lines = { ("function(%s)"):format(kind == "counted" and self:fresh "i64" or "") }
  for _ = 1, length or math.random(0, EXPRESSIONS[kind] and 1 or 3) do
    lines[#lines + 1] = self:statement(depth)
  end
  lines[#lines + 1] = EXPRESSIONS[kind] and "return " .. self:expression(kind, depth) or ""
  self.names = outer
  return table.concat(lines, "\n") .. "\nend"
end

local PROGRAM = [[
local S = ...
local helper
helper = S.func("helper", { "i64[]", "i64[]", "i64" }, function(a, b, n)
  local before = b[1]
  a[1] = a[1] + n
  S.If(S.gt(n, 0), function() b[2] = helper(b, a, n - 1) end)
  return b[1] * 3 - before
end)
local body = S.func("body", { "i64", "i64", "f64", "bool", "string", "i64[]", "i64[]", "f64[]" },
  function(i, j, x, c, s, a, b, floats)
    local vi, vx, vc, vs, va = S.var(i), S.var(x), S.var(c), S.var(s), S.var(a)
    local result = (%s)()
    return result, vi:get(), vx:get(), vc:get(), vs:get(), va:get()[1]
  end)
return function()
  local a, floats = S.array(3, 5), S.array(3, 0.25)
  local b = %s
  S.print(body(%s, %s, %s, %s, %s, a, b, floats))
  S.print(a[1], a[2], a[3], b[1], b[2], b[3], floats[1], floats[2], floats[3])
end]]

function M.source(seed)
  math.randomseed(seed)
  -- stylua: ignore
  local writer = setmetatable({ count = 0, names = {
    i64 = { "i", "j" }, f64 = { "x" }, bool = { "c" }, string = { "s" }, array = { "a", "b" },
    ["@i64"] = { "vi" }, ["@f64"] = { "vx" }, ["@bool"] = { "vc" }, ["@string"] = { "vs" }, ["@array"] = { "va" },
  } }, Writer)
  local body, second = writer:block("i64", 3, 16), pick { "a", "S.array(4, -2)" }
  local i64 = LITERALS.i64
  return PROGRAM:format(
    body,
    second,
    pick(i64),
    pick(i64),
    pick(LITERALS.f64),
    pick(LITERALS.bool),
    pick(LITERALS.string)
  )
end

local staged = setmetatable({}, {
  __index = function(_, name)
    return rawget(stage, name)
      or function(subject, ...)
        subject = stage.lift(subject)
        return name == "Not" and ~subject or subject[name](subject, ...)
      end
  end,
})

local TRAP = "trap"
local TRAPS = {
  ["attempt to divide by zero"] = true,
  ["attempt to perform 'n%0'"] = true,
  ["division by zero"] = true,
  ["position out of range"] = true,
  ["number has no integer representation"] = true,
}

local function checked(items, position)
  return items[position] and position or error(TRAP, 0)
end

local function text_of(value)
  return value ~= value and "nan" or tostring(value)
end

-- stylua: ignore
local direct = {
  min = math.min, max = math.max, abs = math.abs, sqrt = math.sqrt, sub = string.sub, tostring = text_of,
  lift = function(x) return x end,
  func = function(_, _, body) return body end,
  eq = function(a, b) return a == b end, ne = function(a, b) return a ~= b end,
  lt = function(a, b) return a < b end, le = function(a, b) return a <= b end,
  gt = function(a, b) return a > b end, ge = function(a, b) return a >= b end,
  Not = function(a) return not a end,
  And = function(a, b) return a and b() end,
  Or = function(a, b) return a or b() end,
  If = function(c, f, g) if c then return f() elseif g then return g() end end,
  While = function(test, body) while test() do body() end end,
  For = function(from, to, body) for i = from, to do body(i) end end,
  has = function(array, i) return i >= 1 and i <= #array end,
  byte = function(text, i) return i >= 1 and text:byte(i) or error(TRAP, 0) end,
  floor = function(x) return math.tointeger(math.floor(x)) or error(TRAP, 0) end,
  var = function(x) return { get = function() return x end, set = function(_, y) x = y end } end,
}

function direct.array(size, fill)
  local items = {}
  for i = 1, size do
    items[i] = fill
  end
  -- stylua: ignore
  return setmetatable({}, {
    __len = function() return size end,
    __index = function(_, i) return items[checked(items, i)] end,
    __newindex = function(_, i, item) items[checked(items, i)] = item end,
  })
end

function direct.print(...)
  local texts = { ... }
  for index, item in ipairs(texts) do
    texts[index] = text_of(item)
  end
  print(table.concat(texts, "\t"))
end

local function load_program(seed, library)
  return assert(load(M.source(seed), "=seed " .. seed))(library)
end

--- A plain Lua function of a seed, which runs that program.
function M.run_directly(seed)
  print("seed " .. seed)
  load_program(seed, direct)()
end

--- The same as a staged function, for the seeds from `first` to `last`.
function M.staged(first, last)
  return stage.func("run", { "i64" }, function(wanted)
    stage.print("seed " .. wanted)
    for seed = first, last do
      stage.If(wanted:eq(seed), function()
        stage.func("main" .. seed, {}, load_program(seed, staged))()
      end)
    end
  end)
end

--- All that `run` prints for those seeds, with a line for each trap. Any other error is raised.
function M.log(run, first, last)
  local lines, plain_print = {}, print
  _G.print = function(...)
    lines[#lines + 1] = table.concat({ ... }, "\t") .. "\n"
  end
  for seed = first, last do
    local is_done, failure = pcall(run, seed)
    if not is_done then
      local is_trap = failure == TRAP or TRAPS[failure:match ":%d+: (.*)"]
      lines[#lines + 1] = is_trap and "trap\n" or error(failure, 0)
    end
  end
  _G.print = plain_print
  return table.concat(lines)
end

return M
