--- Staged values, which stand for what the program will compute. Their operators and methods are
--- those of their types.

local native = require "irhost.native"
local types = require "irhost.stage.types"

local M = {}

---@class stage.Value
---@field type stage.Type
---@field constant? number|boolean|string if it was made from a Lua value
---@field op? stage.Op the declared operation that gave it
---@field operands? stage.Value[] of that operation
---@field node? mlir.Value a constant has none, and belongs to no block
---@field scope? stage.Scope
---@field place? stage.Place
---@field size? stage.Value of a new array
---@field [any] any
local Value = { __name = "staged value" }

local OPTIONAL = { constant = true, op = true, operands = true, node = true, size = true }

---@param subject any
---@return boolean
local function is_value(subject)
  return getmetatable(subject) == Value
end
M.is_value = is_value

---@param fields table
---@return stage.Value
function M.new(fields)
  return setmetatable(fields, Value)
end

local TYPE_OF =
  { integer = types.i64, float = types.f64, boolean = types.bool, string = types.string }

--- `stage.lift(1)`: a Lua number, boolean or string as a staged value, which stays as it is.
---@param subject any
---@return stage.Value
function M.lift(subject)
  if is_value(subject) then
    return subject
  end
  local tpe = TYPE_OF[math.type(subject) or type(subject)]
  if not tpe then
    local meta = getmetatable(subject)
    local kind = type(meta) == "table" and meta.__name or type(subject)
    native.fail(
      ("expected a staged value, number, boolean or string, found %s%s"):format(
        subject == nil and "nil" or "a " .. kind,
        kind == "staged variable" and ": read it with :get()" or ""
      )
    )
  end
  return M.new { type = tpe, constant = subject }
end

--- `stage.cast(value, type)`: the same value, as another type that is stored in the same way.
---@param subject any
---@param wanted stage.Type|string
---@return stage.Value
function M.cast(subject, wanted)
  local value, tpe, fields = M.lift(subject), types.named(wanted), {}
  if types.stored(value.type) ~= types.stored(tpe) then
    native.fail(("%s is not stored as %s is"):format(value.type.name, tpe.name))
  end
  for key, field in next, value do
    fields[key] = field
  end
  fields.type = tpe
  return M.new(fields)
end

--- An integer constant becomes a float where one is wanted. Nothing else is converted.
---@param subject any
---@param tpe stage.Type
---@param role string such as "argument 1 of f"
---@return stage.Value
function M.expect(subject, tpe, role)
  local value = M.lift(subject)
  local found = value.type --[[@as stage.Type?]]
  while found and found ~= tpe do
    found = found.like
  end
  if found then
    return value.type == tpe and value or M.cast(value, tpe)
  elseif tpe == types.f64 and math.type(value.constant) == "integer" then
    return M.lift(value.constant + 0.0)
  end
  return native.fail(("%s must be %s, not %s"):format(role, tpe.name, value.type.name))
end

---@param values stage.Value[]
---@return stage.Type[]
function M.types_of(values)
  local list = {}
  for index, value in ipairs(values) do
    list[index] = value.type
  end
  return list
end

-- stylua: ignore
local OPERATORS = {
  __add = "+", __sub = "-", __mul = "*", __div = "/", __idiv = "//", __mod = "%", __pow = "^", __unm = "-",
  __band = "&", __bor = "|", __bxor = "~", __bnot = "~", __shl = "<<", __shr = ">>", __concat = "..",
  __len = "#",
}

--- The left operand's type decides, unless only the right one's is a script's own.
for event, symbol in pairs(OPERATORS) do
  Value[event] = function(a, b)
    local tpe = is_value(a) and a.type or b.type
    if not tpe.targets and is_value(b) and b.type.targets and rawget(b.type.methods, event) then
      tpe = b.type
    end
    local operator = tpe.methods[event]
      or native.fail(("a staged %s has no operator %s"):format(tpe.name, symbol))
    return operator(a, b)
  end
end

function Value.__pairs()
  native.fail "Lua's pairs and ipairs cannot be staged: write stage.For(1, #items, function(i) ... end)"
end

local step_of_ipairs = ipairs {}

---@param value stage.Value
---@param key any
---@return any
function Value.__index(value, key)
  local methods = value.type.methods
  if type(key) ~= "string" then
    if rawequal(key, 1) and debug.getinfo(2, "f").func == step_of_ipairs then
      Value.__pairs()
    end
    local get = methods.get
      or native.fail(("a staged %s cannot be indexed"):format(value.type.name))
    return get(value, key)
  elseif not methods[key] and not OPTIONAL[key] then
    native.fail(("a staged %s has no method '%s'"):format(value.type.name, key))
  end
  return not OPTIONAL[key] and methods[key] or nil
end

---@param value stage.Value
---@param key any
---@param item any
function Value.__newindex(value, key, item)
  local set = value.type.methods.set
    or native.fail(("a staged %s cannot be assigned into"):format(value.type.name))
  set(value, key, item)
end

function Value.__lt()
  native.fail "Lua's < and > cannot be staged: write x:lt(y) or x:gt(y), and stage.If"
end

function Value.__le()
  native.fail "Lua's <= and >= cannot be staged: write x:le(y) or x:ge(y), and stage.If"
end

function Value.__eq()
  native.fail "Lua's == and ~= cannot be staged: write x:eq(y) or x:ne(y), and stage.If"
end

---@param value stage.Value
---@return string
function Value.__tostring(value)
  return "staged " .. value.type.name
end

return M
