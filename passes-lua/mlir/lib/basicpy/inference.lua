--- Type inference. A function has an *instance* for each list of types that it is called with, as in
--- Python an annotation converts nothing. Types flow forward until none is added; one that is not yet
--- known, as that of a recursive call, is nil.

local graph = require "mlir.lib.graph"
local operations = require "mlir.lib.basicpy.operations"
local types = require "mlir.lib.basicpy.types"

local describe, refuse = types.describe, types.refuse

local M = {}

---@class basicpy.Instance
---@field func mlir.Operation
---@field inputs string[]
---@field blocks mlir.Block[]
---@field types table<mlir.Value, string?>
---@field origins table<mlir.Value|string, mlir.Operation> where each argument, and "result", got its type
---@field result? string
---@field may_give_none? boolean
---@field is_waiting? boolean it returns a value whose type is not known yet
---@field callees table<mlir.Operation, basicpy.Instance>
---@field is_called? boolean
---@field site? mlir.Operation for a helper: the operation that it serves
---@field symbol? string

---@class basicpy.Inference
---@field instances basicpy.Instance[]
---@field by_key table<string, basicpy.Instance?>
---@field symbols table<ir.Node, table<string, mlir.Operation?>> for each module's block
---@field verdicts table<mlir.Operation, boolean?> whether each function is Python's
---@field has_changed boolean
local Inference = {}
Inference.__index = Inference

---@return basicpy.Inference
function M.new()
  return setmetatable(
    { instances = {}, by_key = {}, symbols = {}, verdicts = {}, has_changed = false },
    Inference
  )
end

--- The function of a name, among those beside `func`.
---@param func mlir.Operation
---@param name string
---@return mlir.Operation?
function Inference:sibling(func, name)
  local list = func.parent --[[@as ir.Node]]
  if not self.symbols[list] then
    self.symbols[list] = {}
    list:foreach("func.func", function(each)
      self.symbols[list][each:attribute "sym_name"] = each --[[@as mlir.Operation]]
    end)
  end
  return self.symbols[list][name]
end

---@param func mlir.Operation
---@param inputs string[]
---@param site? mlir.Operation
---@return basicpy.Instance
function Inference:instance(func, inputs, site)
  local key = ("%p %p %s"):format(func, site, table.concat(inputs, " "))
  if not self.by_key[key] then
    local instance =
      { func = func, inputs = inputs, site = site, types = {}, origins = {}, callees = {} }
    instance.blocks = func.regions[1]:reachable()
    for index, argument in ipairs(instance.blocks[1].arguments) do
      instance.types[argument] = inputs[index]
    end
    self.by_key[key], self.instances[#self.instances + 1] = instance, instance
    self:sweep(instance)
  end
  return self.by_key[key]
end

--- Where a value that is passed on was assigned.
---@param instance basicpy.Instance
---@param value mlir.Value
---@param user mlir.Operation
---@return mlir.Operation
local function origin_of(instance, value, user)
  return value.definition or instance.origins[value] or user
end

---@param what string
---@param place mlir.Operation
---@param tpe string
---@param other mlir.Operation
---@param other_type string
local function refuse_conflict(what, place, tpe, other, other_type)
  local message = ("%s %s here, but %s at %s"):format(
    what,
    describe(tpe),
    describe(other_type),
    types.place(other) or "another place"
  )
  refuse(place, message, other, ("here it is %s"):format(describe(other_type)))
end

---@param instance basicpy.Instance
---@param op mlir.Operation
function Inference:branch(instance, op)
  for index, range in
    ipairs(graph.branch_operands(op) or refuse(op, op.type .. " cannot be lowered"))
  do
    for position, argument in ipairs(op.successors[index].arguments) do
      local value = op.operands[range[1] + position - 1]
      local tpe, known = instance.types[value], instance.types[argument]
      if tpe and not known then
        instance.types[argument], instance.origins[argument] = tpe, origin_of(instance, value, op)
        self.has_changed = true
      elseif tpe and tpe ~= known then
        local name = (argument.name or ""):match "^%%([%a_][%w_]*)"
        refuse_conflict(
          name and ("'%s' is"):format(name) or "this expression is",
          origin_of(instance, value, op),
          tpe,
          instance.origins[argument],
          known --[[@as string]]
        )
      end
    end
  end
end

--- None beside another type is not a conflict: returning it traps.
---@param instance basicpy.Instance
---@param op mlir.Operation
function Inference:give(instance, op)
  local tpe = not op.operands[1] and types.NONE or instance.types[op.operands[1]]
  if tpe == types.BOOL and select(2, instance.func:signature())[1] == types.INT then
    tpe = types.INT
  end
  if not tpe then
    instance.is_waiting = true
  elseif tpe == types.NONE then
    instance.may_give_none = true
  elseif not instance.result then
    instance.result, instance.origins.result, self.has_changed = tpe, op, true
  elseif tpe ~= instance.result then
    refuse_conflict(
      "the function returns",
      op,
      tpe,
      instance.origins.result or instance.func,
      instance.result
    )
  end
end

--- What a function may consist of that was imported but needed no operation of `basicpy`.
local SHARED = {
  ["arith.constant"] = true,
  ["func.call"] = true,
  ["func.return"] = true,
  ["cf.br"] = true,
  ["cf.cond_br"] = true,
}

--- Whether a function is to be lowered. One that is external, or written in other dialects, is not.
---@param func mlir.Operation
---@return boolean
function Inference:is_python(func)
  if self.verdicts[func] == nil then
    local inputs, results = func:signature()
    local is_shared, has_basicpy =
      func.loc ~= nil and #results == 1 and #func.attrs == 2, table.concat(inputs):find "basicpy"
    for op in func.regions[1]:find "Operation" do
      is_shared, has_basicpy =
        is_shared and SHARED[op.type], has_basicpy or op.type:find "^basicpy%."
    end
    self.verdicts[func] = (is_shared or has_basicpy) and func.regions[1].blocks[1] ~= nil or false
  end
  return self.verdicts[func]
end

--- An operation that is not Python's keeps its types, so its operands must have them.
---@param op mlir.Operation
---@param given string[]
---@param wanted string[]
local function check_unchanged(op, given, wanted)
  for index, tpe in ipairs(given) do
    if tpe ~= wanted[index] then
      refuse(
        op,
        ("%s takes %s, but is given %s"):format(op.type, describe(wanted[index]), describe(tpe))
      )
    end
  end
  if op.regions[1] or op.results[2] then
    refuse(op, op.type .. " cannot be lowered among Python's operations")
  end
end

--- The type of an operation's result.
---@param instance basicpy.Instance
---@param op mlir.Operation
---@param given string[]
---@return string?
function Inference:result(instance, op, given)
  if op.type == "basicpy.unknown_cast" then
    return given[1]
  elseif op.type == "basicpy.str_constant" or op.type == "basicpy.singleton" then
    return op.result.tpe
  elseif op.type == "basicpy.unbound" or op.type == "basicpy.assert" then
    return nil
  elseif op.type:find "^basicpy%." then
    return (operations.resolve(op, given))
  end
  local callee = op.type == "func.call" and self:sibling(instance.func, op:attribute "callee")
  if callee and self:is_python(callee) then
    instance.callees[op] = self:instance(callee, given, instance.site)
    instance.callees[op].is_called = true
    return instance.callees[op].result
  end
  local wanted = {}
  for index, operand in ipairs(op.operands) do
    wanted[index] = operand.tpe
  end
  check_unchanged(op, given, wanted)
  return op.result and op.result.tpe
end

--- The types of an operation's operands, or nil if one is not known.
---@param instance basicpy.Instance
---@param op mlir.Operation
---@return string[]?
function M.operand_types(instance, op)
  local given = {}
  for index, operand in ipairs(op.operands) do
    given[index] = instance.types[operand]
    if not given[index] then
      return nil
    end
  end
  return given
end

--- Goes once over an instance.
---@param instance basicpy.Instance
function Inference:sweep(instance)
  instance.is_waiting = false
  for _, block in ipairs(instance.blocks) do
    for _, op in ipairs(block.operations) do
      if op.successors[1] then
        self:branch(instance, op)
      elseif op.type == "func.return" then
        self:give(instance, op)
      elseif not instance.types[op.result] then
        local given = M.operand_types(instance, op)
        local tpe = given and self:result(instance, op, given)
        if tpe then
          instance.types[op.result], self.has_changed = tpe, true
        end
      end
    end
  end
end

--- A function whose result is open gives None, or never returns.
---@param instance basicpy.Instance
local function close(instance)
  local declared = select(2, instance.func:signature())[1]
  instance.result = not instance.may_give_none and declared ~= types.UNKNOWN and declared
    or types.NONE
end

--- Closes each open function that waits for no other; or else the last, as the earlier ones may call it.
---@param first integer
---@return boolean has_closed_any
function Inference:close_some(first)
  local last, has_closed = nil, false
  for index = first, #self.instances do
    local instance = self.instances[index]
    if not instance.result and not instance.is_waiting then
      close(instance)
      has_closed = true
    end
    last = not instance.result and instance or last
  end
  if last and not has_closed then
    close(last)
  end
  return has_closed or last ~= nil
end

--- Infers all that can be, from the instance `first` on.
---@param first integer
function Inference:settle(first)
  repeat
    self.has_changed = false
    local index = first
    while self.instances[index] do
      self:sweep(self.instances[index])
      index = index + 1
    end
  until not (self.has_changed or self:close_some(first))
end

return M
