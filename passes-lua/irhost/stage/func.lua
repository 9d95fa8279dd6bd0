--- Staged functions. A body is run once to record what it does, and a call to it is a call in the
--- program, so recursion does not unfold.
---
--- Two things may make a body run again. One that calls a function that is not yet assigned, such as
--- itself, is put off until it is needed. And a call to an unfinished function with no `returns` must
--- guess the type of its result: if that proves wrong, the outermost body starts over with the next guess.

local ir = require "irhost"
local keys = require "irhost.keys"
local native = require "irhost.native"
local numbers = require "irhost.stage.numbers"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local mlir = ir.language "mlir"

local M = {}

---@class stage.Func
---@field name string
---@field params stage.Type[]
---@field body function
---@field declared? stage.Type[] what `returns` says
---@field guesses stage.Type[][] the first is the one to try
---@field corrections integer how many guesses its body has supplied
---@field results? stage.Type[]
---@field node? mlir.Operation once it is staged
---@field frame? stage.Frame
---@field is_running? boolean
---@field made_in? stage.Attempt
---@overload fun(...: any): stage.Value
local Func = { __name = "staged function" }

--- One run of an outermost body.
---@class stage.Attempt
---@field started stage.Func[]
---@field guessed table<stage.Func, boolean?>
---@field suspect? stage.Func whose guess was used last, or proved wrong

---@type stage.Attempt?
local attempt

local MOST_CORRECTIONS = 3

---@param subject any
---@return boolean
function M.is_func(subject)
  return getmetatable(subject) == Func
end

--- Brings a body's results to the types that were declared, or checks them against those guessed.
---@param func stage.Func
---@param results stage.Value[]
---@param own stage.Attempt
local function check_results(func, results, own)
  local wanted = func.declared or own.guessed[func] and func.guesses[1]
  local found = values.types_of(results)
  if not wanted or types.describe(wanted) == types.describe(found) then
    return
  elseif func.declared and #wanted == #found then
    for index, tpe in ipairs(wanted) do
      results[index] = values.expect(results[index], tpe, "the result of " .. func.name)
    end
    return
  elseif not func.declared then
    own.suspect, func.corrections = func, func.corrections + 1
    if func.corrections <= MOST_CORRECTIONS then
      table.insert(func.guesses, 2, found)
    end
  end
  native.fail(
    ("%s returns %s, not %s"):format(func.name, types.describe(found), types.describe(wanted))
  )
end

---@param func stage.Func
---@param own stage.Attempt
local function record(func, own)
  func.is_running, own.started[#own.started + 1] = true, func
  local entry = scope.reify(func.body, func.params, func.name)
  for _, comparison in ipairs(entry.frame.comparisons) do
    numbers.check_used(comparison)
  end
  check_results(func, entry.results, own)
  scope.finish(entry, "func.return")
  entry.frame.head.before:remove()
  func.results, func.frame, func.is_running = values.types_of(entry.results), entry.frame, false
  local signature = mlir.function_type(types.in_mlir(func.params), types.in_mlir(func.results))
  func.node = mlir.op("func.func", {
    attributes = { sym_name = func.name, function_type = mlir.attr(signature) },
    regions = { entry.block },
    loc = entry.place.loc,
  })
end

--- Stages a function unless that is done, and gives the error if it cannot be.
---@param func stage.Func
---@return any failure
local function try(func)
  local outer, first_failure = attempt, nil
  while not func.node do
    local own = { started = {}, guessed = outer and outer.guessed or {} }
    attempt = own
    local is_done, failure = pcall(record, func, own)
    attempt = outer
    for _, each in ipairs(is_done and {} or own.started) do
      each.node, each.is_running = nil, false
    end
    if outer and own.suspect and own.suspect.is_running then
      outer.suspect = own.suspect
    end
    if is_done then
      local all = outer and outer.started or {}
      table.move(own.started, 1, #own.started, #all + 1, all)
      break
    end
    first_failure = first_failure or failure
    if not own.suspect or not own.suspect.guesses[2] or own.suspect.is_running then
      return own.suspect
          and type(first_failure) == "string"
          and ("%s\n  (%s is recursive: `returns` can state the type of its result)"):format(
            first_failure,
            own.suspect.name
          )
        or first_failure
    end
    table.remove(own.suspect.guesses, 1)
  end
end

---@param func stage.Func
local function reset_guesses(func)
  func.guesses = { { types.i64 }, { types.bool }, { types.f64 }, { types.string }, {} }
  for _, tpe in ipairs(func.params) do
    func.guesses[#func.guesses + 1] = (tpe.targets or tpe.element) and { tpe } or nil
  end
  func.corrections = 0
end

--- Stages a function that was put off.
---@param func stage.Func
function M.force(func)
  local failure = not func.node and try(func)
  if failure then
    reset_guesses(func)
    error(failure, 0)
  end
end

---@param func stage.Func
---@param ... any
---@return stage.Value ...
function Func.__call(func, ...)
  if not attempt then
    return native.fail(
      ("%s is staged: call it from a stage.func, or give it to stage.compile"):format(func.name)
    )
  elseif select("#", ...) ~= #func.params then
    native.fail(("%s takes %d arguments, not %d"):format(func.name, #func.params, select("#", ...)))
  end
  local arguments, callees = { ... }, scope.current().frame.callees
  for index, tpe in ipairs(func.params) do
    arguments[index] =
      values.expect(arguments[index], tpe, ("argument %d of %s"):format(index, func.name))
  end
  if not func.node and not func.is_running then
    if func.made_in == attempt then
      M.force(func) -- starting over would make it anew, with the same guess
    else
      record(func, attempt)
    end
  elseif func.is_running and not func.declared then
    attempt.guessed[func], attempt.suspect = true, func
  end
  callees[#callees + 1] = func
  return scope.add(
    "func.call",
    { operands = scope.use_all(arguments), attributes = { callee = tostring(#callees) } },
    func.node and func.results or func.declared or func.guesses[1]
  )
end

local KEYS = { "string or table", returns = "string or table" }

--- `stage.func("twice", { "f64" }, function(x) return x * 2.0 end)`
---@param name string
---@param params { [integer]: stage.Type|string, returns?: any }
---@param body function
---@return stage.Func
function M.new(name, params, body)
  if
    type(name) ~= "string"
    or name == ""
    or type(params) ~= "table"
    or type(body) ~= "function"
  then
    native.fail "stage.func takes a name, a list of types and a function"
  end
  keys.check(params, KEYS, "a list of parameters")
  local func = setmetatable({
    name = name,
    params = types.list(params),
    declared = params.returns and types.list(params.returns),
    body = body,
    made_in = attempt,
  } --[[@as any]], Func --[[@as table]])
  reset_guesses(func)
  local failure = try(func)
  if failure then
    reset_guesses(func)
    if not tostring(failure):find "attempt to call a nil value" then
      error(failure, 0)
    end
  end
  return func
end

return M
