--- Operations that a script declares, and `reify` and `reflect`, which take blocks out of the flow of a
--- function and put them back.

local ir = require "irhost"
local keys = require "irhost.keys"
local native = require "irhost.native"
local scope = require "irhost.stage.scope"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

local mlir = ir.language "mlir"

local M = {}

--- `$1` is an operand. `needs` is put once above the functions.
---@alias stage.Template string|{ [1]: string, needs?: string }|fun(...: string): string

---@class stage.OpSpec
---@field name string
---@field params? (stage.Type|string)[] without it, any operands will do. Those that are "block" come last
---@field returns? stage.Type|string
---@field effects? mlir.Effects|string "global" unless it is given
---@field pure? boolean
---@field rewrite? fun(...: stage.Value): any
---@field targets? table<string, stage.Template>
---@field lower? fun(...: stage.Value): any

---@class stage.Op
---@field name string
---@field params? (stage.Type|"block")[]
---@field results stage.Type[]
---@field effects mlir.Effects|string
---@field has_blocks boolean
---@field rewrite? fun(...: stage.Value): any
---@field targets table<string, stage.Template>
---@field lower? fun(...: stage.Value): any
---@overload fun(...: any): stage.Value
local Op = { __name = "staged operation" }

--- Tells MLIR's passes the effects. One with blocks may run them any number of times, where it stands.
---@param op stage.Op
function M.declare(op)
  local effects = { op.has_blocks and "loop" or nil }
  for key, value in
    pairs(type(op.effects) == "table" and op.effects --[[@as table]] or { op.effects })
  do
    effects[type(key) == "number" and #effects + 1 or key] = value
  end
  mlir.declare(op.name, { effects = effects })
end

--- Declarations last for one input file, and this module for all.
function M.declare_own()
  mlir.declare("stage.yield", { effects = "terminator" })
  mlir.declare("stage.string", { effects = "pure" })
end

--- Notes that a function or a program uses an operation.
---@param ops table<string, stage.Op?>
---@param op stage.Op
function M.register(ops, op)
  if not ops[op.name] then
    ops[op.name] = op
    M.declare(op)
  elseif ops[op.name] ~= op then
    native.fail(("two different operations are named %s"):format(op.name))
  end
end

--- A block can be placed once, where the values that it may use can be.
---@param block stage.Scope
local function claim(block)
  scope.check_visible(block.parent --[[@as stage.Scope]], block.place, "block")
  if block.is_placed then
    native.fail(("the block made at %s is used a second time"):format(block.place.text))
  end
  block.is_placed = true
end

--- `stage.reify(function(i) ... end, { "i64" })`: what a function does, as a block that is not yet run.
---@param body function
---@param parameters? (stage.Type|string)[]
---@return stage.Scope
function M.reify(body, parameters)
  local block = scope.reify(body, types.list(parameters))
  M.declare_own()
  block.pure = true
  for _, op in ipairs(block.block.operations) do
    block.pure = block.pure and op:is_pure()
  end
  return block
end

---@param op stage.Op
---@param ... any
---@return any[]
local function check_arguments(op, ...)
  local arguments, count = { ... }, select("#", ...)
  if op.params and count ~= #op.params then
    native.fail(("%s takes %d arguments, not %d"):format(op.name, #op.params, count))
  end
  for index = 1, count do
    local tpe, given = op.params and op.params[index], arguments[index]
    if tpe == "block" then
      arguments[index] = scope.is_block(given) and given or M.reify(given)
    else
      arguments[index] = tpe
          and values.expect(
            given,
            tpe --[[@as stage.Type]],
            ("argument %d of %s"):format(index, op.name)
          )
        or values.lift(given)
      scope.use(arguments[index])
    end
  end
  return arguments
end

---@param op stage.Op
---@param arguments any[]
---@return stage.Value?
local function add(op, arguments)
  local operands, regions = {}, {}
  M.register(scope.current().frame.ops, op)
  for _, argument in ipairs(arguments) do
    if scope.is_block(argument) then
      claim(argument)
      regions[#regions + 1] = scope.finish(argument, "stage.yield")
    else
      operands[#operands + 1] = scope.use(argument)
    end
  end
  local result = scope.add(op.name, { operands = operands, regions = regions }, op.results)
  return result and rawset(rawset(result, "op", op), "operands", arguments)
end

---@param op stage.Op
---@param ... any
---@return stage.Value?
function Op.__call(op, ...)
  local arguments = check_arguments(op, ...)
  local rewritten
  if op.rewrite then
    rewritten = op.rewrite(table.unpack(arguments))
  end
  if rewritten == nil or rewritten == false and op.results[1] ~= types.bool then
    return add(op, arguments)
  end
  return op.results[1] and values.expect(rewritten, op.results[1], "the rewrite of " .. op.name)
end

local KEYS = {
  name = "string",
  params = "table",
  returns = "string or table",
  effects = "string or table",
  pure = "boolean",
  rewrite = "function",
  targets = "table",
  lower = "function",
}

local MLIR_DIALECTS = " arith builtin cf func math memref scf "

--- `stage.op { name = "log.line", params = { "string" }, targets = { scala = "println($1)" } }`
---@param spec stage.OpSpec
---@return stage.Op
function M.new(spec)
  keys.check(spec, KEYS, "an operation")
  if not (spec.name or ""):find "^[%a_][%w_.]*$" then
    native.fail "an operation needs a name, of letters, digits, _ and ."
  elseif MLIR_DIALECTS:find(" " .. (spec.name:match "^(.-)%." or "dsl") .. " ", 1, true) then
    native.fail(("%s is in one of MLIR's own dialects: choose another prefix"):format(spec.name))
  elseif spec.pure ~= nil and spec.effects then
    native.fail "an operation has 'pure' or 'effects', not both"
  end
  local params, has_blocks = spec.params and {}, false
  for index, param in ipairs(spec.params or {}) do
    if has_blocks and param ~= "block" then
      native.fail "an operation's blocks come after its other parameters"
    end
    has_blocks = param == "block"
    params[index] = has_blocks and param or types.named(param)
  end
  if has_blocks and spec.lower then
    native.fail "an operation with blocks cannot have 'lower': give it templates"
  end
  local effects = spec.effects ~= "" and spec.effects
  local op = setmetatable({
    name = spec.name:find(".", 1, true) and spec.name or "dsl." .. spec.name,
    params = params,
    has_blocks = has_blocks,
    results = { spec.returns and types.named(spec.returns) },
    effects = spec.pure and "pure"
      or (type(effects) ~= "table" or next(effects)) and effects
      or "global",
    rewrite = spec.rewrite,
    targets = spec.targets or {},
    lower = spec.lower,
  } --[[@as any]], Op --[[@as table]])
  M.declare(op)
  return op
end

--- `stage.reflect(op, ...)` adds an operation as it is, with no rewrite. `stage.reflect(block, ...)` adds
--- what a block does, and gives its results.
---@param subject any an operation or a block
---@param ... any
---@return stage.Value? ...
function M.reflect(subject, ...)
  if getmetatable(subject) == Op then
    local op = subject --[[@as stage.Op]]
    return add(op, check_arguments(op, ...))
  elseif not scope.is_block(subject) then
    native.fail "reflect takes an operation from stage.op, or a block from stage.reify"
  end
  local block, arguments, results = subject, scope.use_all { ... }, {}
  claim(block)
  local inner = scope.finish(block, "stage.yield")
  if #arguments ~= #inner.arguments then
    native.fail(("the block takes %d arguments, not %d"):format(#inner.arguments, #arguments))
  end
  for index, argument in ipairs(arguments) do
    if argument.tpe ~= inner.arguments[index].tpe then
      native.fail(("argument %d of the block must be %s"):format(index, inner.arguments[index].tpe))
    end
    inner.arguments[index]:replace_all_uses(argument)
  end
  while inner.operations[2] do
    inner.operations[1]:move_to(scope.current().block)
  end
  for index, result in ipairs(block.results) do
    results[index] = scope.wrap(inner.terminator.operands[index], result.type, scope.here())
  end
  inner.terminator:remove()
  return table.unpack(results)
end

return M
