--- Strings, which are bytes and never change, and `print`. Each target has maps for these operations.

local control = require "irhost.stage.control"
local memory = require "irhost.stage.memory"
local native = require "irhost.native"
local numbers = require "irhost.stage.numbers"
local op = require "irhost.stage.op"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local M = {}

local methods = types.string.methods

--- These two take offsets from 0 that are known to be inside, so they must stay behind their checks.
local byte_at =
  op.new { name = "stage.byte", params = { "string", "i64" }, returns = "i64", effects = "partial" }
local slice = op.new {
  name = "stage.slice",
  params = { "string", "i64", "i64" },
  returns = "string",
  effects = "partial",
}

local concat = op.new {
  name = "stage.concat",
  params = { "string", "string" },
  returns = "string",
  pure = true,
  rewrite = function(a, b)
    return a.constant and b.constant and a.constant .. b.constant
  end,
}

local format = op.new { name = "stage.format", returns = "string", pure = true }
local print_line = op.new { name = "stage.print", effects = { write = "output" } }

--- The first byte of `a` that differs from that of `b`, less that one; or else the difference in length.
---@param a stage.Value
---@param b stage.Value
---@return stage.Value
local function difference(a, b)
  local at, limit = memory.var(0), memory.length(a):min(#b)
  local function step()
    return byte_at(a, at:get()) - byte_at(b, at:get())
  end
  control.While(function()
    return control.And(at:get():lt(limit), function()
      return step():eq(0)
    end)
  end, function()
    at:set(at:get() + 1)
  end)
  return control.If(at:get():lt(limit), step, function()
    return #a - #b
  end)
end

---@param name string
---@param method string
---@return stage.Op
local function comparison(name, method)
  return op.new {
    name = name,
    params = { "string", "string" },
    returns = "bool",
    pure = true,
    lower = function(a, b)
      return types.i64.methods[method](difference(a, b), 0)
    end,
  }
end

local equal, less = comparison("stage.equal", "eq"), comparison("stage.less", "lt")

numbers.define_comparisons(types.string, function(name, a, b)
  b = values.expect(b, types.string, "what a string is compared with")
  if name == "gt" or name == "le" then
    a, b = b, a
  end
  local result = ((name == "eq" or name == "ne") and equal or less)(a, b)
  return (name == "ne" or name == "le" or name == "ge") and types.bool.methods.__bnot(result)
    or result
end)

--- A value that can be printed. A bool becomes its word.
---@param subject any
---@return stage.Value
local function printable(subject)
  local value = values.lift(subject)
  local tpe = types.stored(value.type)
  if tpe == types.bool then
    return numbers.choose(value, "true", "false")
  elseif tpe ~= types.i64 and tpe ~= types.f64 and tpe ~= types.string then
    native.fail(("a staged %s has no text"):format(value.type.name))
  end
  return values.cast(value, tpe)
end

--- `stage.tostring(x)` is Lua's, but that every NaN is "nan".
---@param subject any
---@return stage.Value
function M.tostring(subject)
  local value = printable(subject)
  return value.type == types.string and value or format(value)
end

--- `stage.print(...)` is Lua's, with the same exception.
---@param ... any
function M.print(...)
  local items = { ... }
  for index = 1, select("#", ...) do
    items[index] = printable(items[index])
  end
  print_line(table.unpack(items))
end

for _, tpe in ipairs { types.string, types.i64, types.f64, types.bool } do
  function tpe.methods.__concat(a, b)
    return concat(M.tostring(a), M.tostring(b))
  end
end

methods.__len, methods.len, methods.has = memory.length, memory.length, memory.has

--- A position below zero counts from the end, as in Lua.
---@param text stage.Value
---@param subject any
---@return stage.Value
local function from_start(text, subject)
  local position = values.expect(subject, types.i64, "a position")
  return numbers.choose(numbers.test("slt", position, 0), #text + 1 + position, position)
end

--- `text:byte(i)`, for `i` from 1 to `#text`.
function methods.byte(text, position)
  return byte_at(text, memory.checked_offset(text, position or 1))
end

--- `text:sub(i, j)` is Lua's.
function methods.sub(text, first, last)
  scope.use(text)
  local from = (from_start(text, first):max(1) - 1):min(#text)
  return slice(text, from, from_start(text, last or -1):min(#text):max(from))
end

return M
