--- Branches and loops, as MLIR's `scf`.

local native = require "irhost.native"
local numbers = require "irhost.stage.numbers"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local M = {}

---@param subject any
---@param owner string
---@return stage.Value
local function condition(subject, owner)
  numbers.refuse_lua_boolean(subject, owner)
  return values.expect(subject, types.bool, "the condition of " .. owner)
end

--- A block that is run for its effects.
---@param body function
---@param parameters stage.Type[]
---@param what string
---@return mlir.Block
local function statements(body, parameters, what)
  local block = scope.reify(body, parameters)
  if block.results[1] then
    native.fail(
      ("%s returns a value, which would be lost: return leaves only the block"):format(what)
    )
  end
  return scope.finish(block, "scf.yield")
end

--- Gives two lists of results the same types.
---@param first stage.Value[]
---@param second stage.Value[]
local function unify(first, second)
  for index = 1, math.max(#first, #second) do
    for _, pair in ipairs { { first, second }, { second, first } } do
      local own, other = pair[1][index], pair[2][index]
      if own and other and other.type == types.f64 and math.type(own.constant) == "integer" then
        pair[1][index] = values.lift(own.constant + 0.0)
      end
    end
    if not (first[index] and second[index]) or first[index].type ~= second[index].type then
      native.fail(
        ("one branch of If gives %s, and the other %s"):format(
          types.describe(values.types_of(first)),
          types.describe(values.types_of(second))
        )
      )
    end
  end
end

--- `stage.If(c, function() return 1 end, function() return 2 end)` gives what its branches do.
---@param test stage.Value
---@param consequent function
---@param alternate? function
---@return stage.Value ...
function M.If(test, consequent, alternate)
  local operands = { scope.use(condition(test, "If")) }
  if alternate == nil then
    local block = statements(consequent, {}, "the only branch of If")
    return scope.add("scf.if", { operands = operands, regions = { block, {} } })
  end
  local first, second = scope.reify(consequent, {}), scope.reify(alternate, {})
  unify(first.results, second.results)
  local regions = { scope.finish(first, "scf.yield"), scope.finish(second, "scf.yield") }
  return scope.add(
    "scf.if",
    { operands = operands, regions = regions },
    values.types_of(first.results)
  )
end

--- Runs `rest` only if `first` is not `decisive`.
---@param name string
---@param decisive boolean
---@return fun(first: stage.Value, rest: function): stage.Value
local function short_circuit(name, decisive)
  local function decided()
    return decisive
  end
  return function(first, rest)
    if type(rest) ~= "function" then
      native.fail(("%s takes a condition and a function; & and | take two conditions"):format(name))
    end
    local function undecided()
      return condition(rest(), name)
    end
    return numbers.must_be_used(
      M.If(
        condition(first, name),
        decisive and decided or undecided,
        decisive and undecided or decided
      )
    )
  end
end

--- `stage.And(c, function() return d end)`
M.And, M.Or = short_circuit("And", false), short_circuit("Or", true)

--- `stage.While(function() return c end, function() ... end)`
---@param test fun(): stage.Value
---@param body function
function M.While(test, body)
  local before = scope.reify(type(test) == "function" and function()
    return condition(test(), "While")
  end or test, {})
  local regions =
    { scope.finish(before, "scf.condition"), statements(body, {}, "the body of While") }
  scope.add("scf.while", { regions = regions })
end

--- Runs `body` for each integer from `from` up to, but not with, `limit`.
---@param from any
---@param limit any
---@param body fun(i: stage.Value): any
function M.count(from, limit, body)
  local operands = scope.use_all { from, limit, 1 }
  local block = statements(body, { types.i64 }, "the body of For")
  scope.add("scf.for", { operands = operands, regions = { block } })
end

--- `stage.For(1, n, function(i) ... end)` includes both ends. `to + 1` may wrap, so the loop counts
--- from one lower where it can.
---@param from any
---@param to any
---@param body fun(i: stage.Value)
function M.For(from, to, body)
  from = values.expect(from, types.i64, "the start of For")
  to = values.expect(to, types.i64, "the end of For")
  if type(body) ~= "function" or to.constant and to.constant < math.maxinteger then
    return M.count(from, to + 1, body)
  end
  local lowered, limit = values.lift(1), to
  if not from.constant or from.constant == math.mininteger then
    local is_least = numbers.test("eq", from, math.mininteger)
    lowered = numbers.choose(is_least, 0, 1)
    limit = numbers.choose(is_least, to:min(math.maxinteger - 1) + 1, to)
  end
  M.count(from - lowered, limit, function(counter)
    return body(counter + lowered)
  end)
end

--- `stage.assert(c, "text")` stops the program, with the script's line, unless `c` holds.
---@param test stage.Value
---@param message? string
function M.assert(test, message)
  if message ~= nil and type(message) ~= "string" then
    native.fail "the message of assert must be a Lua string"
  end
  scope.assert(condition(test, "assert"), message or "assertion failed!")
end

return M
