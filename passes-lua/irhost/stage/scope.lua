--- The block that operations now go into. Each operation is put there as it is made, so a block holds
--- its effects in order, whether or not their results are used. The optimiser drops the rest.

local ir = require "irhost"
local native = require "irhost.native"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local mlir = ir.language "mlir"

local M = {}

---@class stage.Place
---@field text string `file:line`
---@field loc string

--- One function in the making.
---@class stage.Frame
---@field name string
---@field head mlir.Builder puts operations before all others
---@field constants table<string, mlir.Value?>
---@field ops table<string, stage.Op?> the declared operations that it uses
---@field types table<string, stage.Type?> the script's own types that it uses, by their MLIR
---@field callees stage.Func[] a call's `callee` is a position in this, until the program is linked
---@field comparisons stage.Value[]
---@field used table<mlir.Value, boolean?>

--- What `stage.reify` gives.
---@class stage.Scope
---@field frame stage.Frame
---@field parent? stage.Scope
---@field block mlir.Block
---@field builder mlir.Builder
---@field body function
---@field is_open boolean
---@field is_placed? boolean
---@field results stage.Value[]
---@field place stage.Place
---@field pure? boolean
local Scope = { __name = "staged block" }

---@type stage.Scope?
local current

---@param scope stage.Scope
function Scope.__close(scope)
  scope.is_open, current = false, scope.parent
end

---@param subject any
---@return boolean
function M.is_block(subject)
  return getmetatable(subject) == Scope
end

---@return stage.Scope
function M.current()
  return current or native.fail "staged operations belong in the body of a stage.func"
end

--- The frame that `native.caller` stops at.
---@param body function
---@param arguments stage.Value[]
---@return table
local function run(body, arguments)
  local results = table.pack(body(table.unpack(arguments)))
  return results
end

---@type table<string, table<integer, stage.Place?>?>
local places = {}

--- The script's line. A tail call leaves none, and then it is the line where the block's function starts.
---@return stage.Place
function M.here()
  local file, line = native.caller(run)
  if not file then
    local info = current and debug.getinfo(current.body, "S")
      or { short_src = "?", linedefined = 0 }
    file, line = info.short_src, math.max(info.linedefined, 0)
  end
  local lines = places[file] or {}
  places[file] = lines
  lines[line] = lines[line] or { text = file .. ":" .. line, loc = mlir.loc(file, line) }
  return lines[line]
end

--- Fails unless what was made in `scope` may be used here.
---@param scope stage.Scope
---@param place stage.Place
---@param what string
function M.check_visible(scope, place, what)
  local is_foreign = scope.frame ~= M.current().frame
  if is_foreign or not scope.is_open then
    native.fail(
      ("a %s made at %s is used at %s, outside %s"):format(
        what,
        place.text,
        M.here().text,
        is_foreign and ("its function '%s': pass it as an argument"):format(scope.frame.name)
          or "its block: return it from the block, or keep it in a stage.var"
      )
    )
  end
end

--- A function holds each constant once.
---@param constant number|boolean|string
---@param tpe string
---@return mlir.Value
function M.constant(constant, tpe)
  local frame = M.current().frame
  local key = tpe
    .. " "
    .. (
      tpe == "f64" and string.pack("d", constant --[[@as number]]) or tostring(constant)
    )
  if not frame.constants[key] then
    frame.head.loc = M.here().loc
    frame.constants[key] = type(constant) == "string"
        and frame.head:value("stage.string", {}, tpe, { value = constant })
      or frame.head:constant(constant --[[@as number]], tpe)
  end
  return frame.constants[key]
end

--- The MLIR value for a use of a staged one.
---@param subject any
---@return mlir.Value
function M.use(subject)
  local value = values.lift(subject)
  local node = rawget(value, "node")
  if not node then
    return M.constant(value.constant, value.type.mlir)
  end
  M.check_visible(value.scope, value.place, "staged value")
  if value.type.mlir == "i1" then
    value.scope.frame.used[node] = true
  end
  return node
end

---@param list any[]
---@return mlir.Value[]
function M.use_all(list)
  local nodes = {}
  for index = 1, #list do
    nodes[index] = M.use(list[index])
  end
  return nodes
end

---@param node mlir.Value
---@param tpe stage.Type
---@param place stage.Place
---@return stage.Value
function M.wrap(node, tpe, place)
  local scope = M.current()
  if tpe.targets and not tpe.like then
    scope.frame.types[tpe.mlir] = tpe
  end
  return values.new { type = tpe, node = node, scope = scope, place = place }
end

--- Adds an operation, and gives its results.
---@param name string
---@param spec mlir.OperationSpec
---@param result_types? stage.Type[]
---@return stage.Value ...
function M.add(name, spec, result_types)
  local place, results = M.here(), {}
  spec.loc, spec.types = place.loc, result_types and types.in_mlir(result_types)
  local op = M.current().builder:op(name, spec)
  for index = 1, result_types and #result_types or 0 do
    results[index] = M.wrap(op.results[index], (result_types or {})[index], place)
  end
  return table.unpack(results)
end

--- Adds an operation on staged or Lua values, and gives its one result.
---@param name string
---@param operands any[]
---@param tpe stage.Type
---@param attributes? table<string, any>
---@return stage.Value
function M.value(name, operands, tpe, attributes)
  return (M.add(name, { operands = M.use_all(operands), attributes = attributes }, { tpe }))
end

--- Stops the program unless `condition` holds.
---@param condition stage.Value
---@param message string
function M.assert(condition, message)
  M.add(
    "cf.assert",
    { operands = { M.use(condition) }, attributes = { msg = M.here().text .. ": " .. message } }
  )
end

--- Runs `body` with a new block open, and gives that block, which has no terminator yet.
---@param body function
---@param parameters stage.Type[]
---@param name? string of the function that it starts
---@return stage.Scope
function M.reify(body, parameters, name)
  if type(body) ~= "function" then
    native.fail(
      ("a block is a Lua function, not a %s"):format(
        values.is_value(body) and "staged value" or type(body)
      )
    )
  end
  local block, arguments = mlir.block(types.in_mlir(parameters)), {}
  local builder = mlir.builder(block)
  local anchor = name and builder:op "stage.head"
  local frame = not anchor and M.current().frame
    or {
      name = name,
      head = mlir.builder(anchor),
      constants = {},
      ops = {},
      types = {},
      callees = {},
      comparisons = {},
      used = {},
    }
  local scope <close> = setmetatable({
    frame = frame,
    parent = current,
    block = block,
    builder = builder,
    body = body,
    is_open = true,
    results = {},
    place = M.here(),
  }, Scope)
  current = scope
  for index, tpe in ipairs(parameters) do
    arguments[index] = M.wrap(block.arguments[index], tpe, scope.place)
  end
  local results = run(body, arguments)
  while results.n > 0 and rawequal(results[results.n], nil) do
    results.n = results.n - 1
  end
  for index = 1, results.n do
    scope.results[index] = values.lift(results[index])
    M.use(results[index])
  end
  return scope
end

--- Ends a block with an operation that takes its results.
---@param scope stage.Scope
---@param terminator string
---@return mlir.Block
function M.finish(scope, terminator)
  local outer, operands = current, {}
  current = scope
  for index, result in ipairs(scope.results) do
    operands[index] = result.node or M.use(result)
  end
  current = outer
  scope.builder:op(terminator, { operands = operands, loc = scope.place.loc })
  return scope.block
end

return M
