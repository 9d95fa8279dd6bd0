--- Writes a new function for each instance that inference found. A helper from the prelude gets a copy
--- for each operation that it serves, so that its traps name that operation's line.

local emitters = require "mlir.lib.basicpy.emitter"
local graph = require "mlir.lib.graph"
local inference = require "mlir.lib.basicpy.inference"
local ir = require "irhost"
local operations = require "mlir.lib.basicpy.operations"
local types = require "mlir.lib.basicpy.types"

local mlir = ir.language "mlir"

local M = {}

---@class basicpy.Lowering
---@field inference basicpy.Inference
---@field taken table<string, boolean?> the names of functions
---@field copies table<string, integer?> how many instances of each have been numbered
---@field strings table<string, integer?> the number that stands for each
---@field string_count integer
---@field library table<string, { arity: integer?, op: mlir.Operation }?> what it needs of C's
---@field prelude table<string, mlir.Operation?>
local Lowering = {}
Lowering.__index = Lowering

---@param found basicpy.Inference
---@param taken table<string, boolean?>
---@return basicpy.Lowering
function M.new(found, taken)
  local self = {
    inference = found,
    taken = taken,
    copies = {},
    strings = { [""] = 0 },
    string_count = 0,
    library = {},
    prelude = {},
  }
  return setmetatable(self, Lowering)
end

local STORED_AS = { [types.STR] = types.INT, [types.NONE] = types.BOOL }

---@param tpe string?
---@return string
local function stored(tpe)
  return STORED_AS[tpe] or tpe or types.INT
end

---@param instance basicpy.Instance
---@return string[]
local function results_of(instance)
  return instance.result == types.NONE and {} or { stored(instance.result) }
end

---@param instance basicpy.Instance
---@return string
function Lowering:symbol(instance)
  while not instance.symbol do
    local stem = instance.func:attribute "sym_name"
    self.copies[stem] = (self.copies[stem] or 0) + 1
    local name = ("%s_%d"):format(stem, self.copies[stem])
    instance.symbol, self.taken[name] = not self.taken[name] and name or nil, true
  end
  return instance.symbol
end

---@param builder mlir.Builder
---@param callee basicpy.Instance
---@param operands mlir.Value[]
---@return mlir.Value
function Lowering:call(builder, callee, operands)
  local spec = {
    operands = operands,
    types = results_of(callee),
    attributes = { callee = self:symbol(callee) },
  }
  return builder:op("func.call", spec).result or builder:constant(false)
end

--- A function of the prelude, which is imported when it is first needed.
---@param name string
---@return mlir.Operation
function Lowering:helper(name)
  if not self.prelude[name] then
    local module = ir.language("python").parse(require "mlir.lib.basicpy.prelude", "(prelude)")
    local source = require("python.lib.import.globals").new(module).names[name].func
    local imported = assert(require("python.lib.import.program").import({ source }, true))
    self.prelude[name] = imported:find "func.func"() --[[@as mlir.Operation]]
  end
  return self.prelude[name]
end

---@param e basicpy.Emitter
---@param site mlir.Operation
---@return function
function Lowering:helper_caller(e, site)
  return function(name, ...)
    local operands, given, first = { ... }, {}, #self.inference.instances + 1
    for index, operand in ipairs(operands) do
      given[index] = operand.tpe
    end
    local callee = self.inference:instance(self:helper(name), given, site)
    self.inference:settle(first)
    return self:call(e.builder, callee, operands)
  end
end

---@param e basicpy.Emitter
---@param instance basicpy.Instance
---@param op mlir.Operation
---@param values mlir.Value[]
local function lower_return(e, instance, op, values)
  local tpe = instance.types[op.operands[1]] or types.NONE
  if instance.result == types.NONE then
    values = {}
  elseif tpe == types.NONE then
    e:check(
      e.builder:constant(false),
      ("the function returns None, where %s is needed"):format(types.describe(instance.result))
    )
    values = { e.builder:constant(0, stored(instance.result)) }
  elseif tpe ~= instance.result then
    values = { e:int(values[1]) }
  end
  e.builder:op("func.return", { operands = values })
end

--- The value that stands for the result of an operation that is no terminator.
---@param e basicpy.Emitter
---@param instance basicpy.Instance
---@param op mlir.Operation
---@param values mlir.Value[]
---@return mlir.Value?
function Lowering:operation(e, instance, op, values)
  local given = inference.operand_types(instance, op)
    or types.refuse(op, "this uses a variable that is never assigned first")
  local name, builder = op.type, e.builder
  if name == "basicpy.unknown_cast" then
    return values[1]
  elseif name == "basicpy.singleton" then
    return builder:constant(false)
  elseif name == "basicpy.assert" then
    return e:check(values[1], op:attribute "msg")
  elseif name == "basicpy.str_constant" then
    local text = op:attribute "value"
    if not self.strings[text] then
      self.string_count = self.string_count + 1
      self.strings[text] = self.string_count
    end
    return builder:constant(self.strings[text])
  elseif name:find "^basicpy%." then
    local _, emit = operations.resolve(op, given)
    return emit(e, values, self:helper_caller(e, instance.site or op))
  elseif instance.callees[op] then
    return self:call(builder, instance.callees[op], values)
  end
  local attributes = {}
  for key, attribute in pairs(op.attributes) do
    attributes[key] = attribute
  end
  return builder:op(
    name,
    { operands = values, types = { op.result and op.result.tpe }, attributes = attributes }
  ).result
end

--- What is passed for a variable that is unbound is never read.
---@param builder mlir.Builder
---@param op mlir.Operation
---@param new table<ir.Node, any>
local function lower_branch(builder, op, new)
  local operands, successors = { op.type ~= "cf.br" and new[op.operands[1]] or nil }, {}
  for index, range in ipairs(graph.branch_operands(op) or {}) do
    successors[index] = new[op.successors[index]]
    for position, argument in ipairs(successors[index].arguments) do
      local value = new[op.operands[range[1] + position - 1]]
      table.insert(
        operands,
        value and value.tpe == argument.tpe and value or builder:constant(0, argument.tpe)
      )
    end
  end
  builder:op(op.type, { operands = operands, successors = successors })
end

---@param instance basicpy.Instance
---@param is_private boolean
---@return mlir.Operation
function Lowering:lower(instance, is_private)
  local old, site, inputs, new = instance.func, instance.site, {}, {}
  for index, tpe in ipairs(instance.inputs) do
    inputs[index] = stored(tpe)
  end
  local place = site or old
  local func, entry = mlir.func(
    self:symbol(instance),
    inputs,
    results_of(instance),
    { private = is_private, loc = place.loc, at = place }
  )
  for _, block in ipairs(instance.blocks) do
    new[block] = block:prev() and mlir.block() or entry
    for index, argument in ipairs(block.arguments) do
      if new[block] ~= entry then
        new[block].arguments:append(mlir.Value { tpe = stored(instance.types[argument]) })
      end
      new[argument] = new[block].arguments[index]
      new[argument].name = argument.name and argument.name:match "^%%[%a_].*"
    end
  end
  for _, block in ipairs(old.regions[1].blocks) do
    if new[block] and new[block] ~= entry then
      func.regions[1].blocks:append(new[block])
    end
  end
  for _, block in ipairs(instance.blocks) do
    for _, op in ipairs(block.operations) do
      self:lower_into(new[block], instance, op, new)
    end
  end
  return func
end

---@param block mlir.Block
---@param instance basicpy.Instance
---@param op mlir.Operation
---@param new table<ir.Node, any> for each value and block
function Lowering:lower_into(block, instance, op, new)
  local builder, place, values = mlir.builder(block), instance.site or op, {}
  builder.loc, builder.at = place.loc, place
  if op.successors[1] then
    return lower_branch(builder, op, new)
  elseif
    op.type == "basicpy.unbound"
    or op.type == "basicpy.unknown_cast" and not instance.types[op.result]
  then
    return
  end
  for index, operand in ipairs(op.operands) do
    values[index] = new[operand]
  end
  local e = emitters.new {
    builder = builder,
    place = op.type ~= "arith.constant" and types.place(place) or nil,
    library = function(name, arity)
      self.library[name] = self.library[name] or { arity = arity, op = place }
    end,
  }
  if op.type == "func.return" then
    return lower_return(e, instance, op, values)
  end
  new[op.result or op] = self:operation(e, instance, op, values)
end

return M
