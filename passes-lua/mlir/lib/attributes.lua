--- Attributes and locations: from Lua values to MLIR's text, and back.

local native = require "irhost.native"

local core = native.mlir()

local M = {}

--- MLIR text that is to be taken as it is: see `mlir.attr`.
---@class mlir.Text
---@field source string
local Text = { __name = "attribute" }

--- `mlir.attr "dense<[1, 2]> : tensor<2xi32>"`
---@param source string
---@return mlir.Text
function M.text(source)
  return setmetatable({ source = source }, Text)
end

--- `mlir.symbol "f"` is `@f`.
---@param name string
---@return mlir.Text
function M.symbol(name)
  return M.text("@" .. (name:find "^[%a_][%w_$.]*$" and name or core.quote(name)))
end

--- `mlir.loc("a.py", 4, 6)`
---@param file string
---@param line integer
---@param column? integer
---@return string
function M.loc(file, line, column)
  return ("loc(%s:%d:%d)"):format(core.quote(file), line, column or 0)
end

--- The file, line and column of a `loc`, if it is of that kind.
---@param loc string?
---@return string?, integer?, integer?
function M.position(loc)
  local inside = loc and core.resolve(core.resolve(loc:match "^loc%s*%((.*)%)$" or ""))
  local file, line, column = (inside or ""):gsub("^loc%((.*)%)$", "%1"):match '^(".*"):(%d+):(%d+)$'
  if file then
    return core.unquote(file), math.tointeger(line), math.tointeger(column)
  end
end

--- How `string.pack` writes each type of float, and its bits.
local PACKING = { f64 = { "d", "i8" }, f32 = { "f", "I4" } }

---@param tpe string?
---@return boolean
local function is_float(tpe)
  return tpe ~= nil and tpe:find "^[bt]?f%d" ~= nil
end

---@param number number
---@param tpe string
---@return string
local function spell_float(number, tpe)
  if number ~= number or math.abs(number) == math.huge then
    local packing = PACKING[tpe] or native.fail(("%s cannot be written as %s"):format(number, tpe))
    return ("0x%X"):format((string.unpack(packing[2], string.pack(packing[1], number))))
  end
  local text
  for digits = 15, 17 do
    text = ("%." .. digits .. "g"):format(number)
    if tonumber(text) + 0.0 == number then
      break
    end
  end
  return text:find(".", 1, true) and text or (text:gsub("^%-?%d+", "%0.0"))
end

--- The text of an attribute. A number is of the type `tpe`, or else `i64` or `f64`.
---@param value any
---@param tpe? string
---@return string
function M.spell(value, tpe)
  local kind = type(value)
  if kind == "number" then
    tpe = tpe or math.type(value) == "integer" and "i64" or "f64"
    local meant = core.resolve(tpe)
    if is_float(meant) then
      return spell_float(value * 1.0, meant) .. " : " .. tpe
    end
    local integer = math.tointeger(value) or native.fail(("%s is no %s"):format(value, tpe))
    return meant == "i1" and tostring(integer ~= 0) or integer .. " : " .. tpe
  elseif kind == "string" then
    return core.quote(value)
  elseif kind == "boolean" then
    return tostring(value)
  elseif
    getmetatable(value) == Text or native.kind_of(value) == "node" and value.type == "Attribute"
  then
    return value.source
  elseif kind ~= "table" then
    local what = native.kind_of(value)
    native.fail(
      ("a %s cannot be an attribute"):format(what == "node" and value.type or what or kind)
    )
  end
  local items, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in pairs(value) do
    items[#items + 1] = (is_list and "" or core.quote(key) .. " = ") .. M.spell(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(items, ", "))
end

--- Where an operation cannot take a string, one names a symbol or a choice, or is MLIR's text.
---@param op mlir.Operation
---@param name string
---@param value any
---@return string
local function spell_for(op, name, value)
  if name == "value" and op.type == "arith.constant" then
    local result = op.results[1]
    return type(value) == "string" and value or M.spell(value, result and result.tpe)
  elseif type(value) ~= "string" then
    return M.spell(value)
  elseif name == "callee" and op.type == "func.call" then
    return M.symbol(value).source
  end
  local choices, tpe = core.choices(op, name)
  if not choices then
    return M.spell(value)
  end
  local index = 0
  for choice in choices:gmatch "[^,]+" do
    if choice == value then
      return tpe == "bool" and tostring(index == 1) or M.spell(index, tpe)
    end
    index = index + 1
  end
  return native.fail(("%s's %s is one of %s, not '%s'"):format(op.type, name, choices, value))
end

--- Sets an attribute, or removes it if `value` is nil.
---@param op mlir.Operation
---@param name string
---@param value any
---@param is_property? boolean
function M.set(op, name, value, is_property)
  if value ~= nil then
    core.set_attribute(op, name, spell_for(op, name, value), is_property)
  elseif core.attribute(op, name) then
    core.attribute(op, name):remove()
  end
end

---@param source string
---@param tpe string?
---@return number?
local function read_number(source, tpe)
  local sign, digits = source:match "^(%-?)%s*([%w.+-]+)"
  if is_float(tpe) then
    local packing = PACKING[tpe]
    if not digits:find "^0x" then
      local number = tonumber(sign .. digits .. (digits:find "[.eE]" and "" or ".0"))
      return tpe == "f32" and string.unpack("f", string.pack("f", number or 0)) or number
    end
    return packing and (string.unpack(packing[1], string.pack(packing[2], tonumber(digits) or 0)))
  elseif (tonumber(tpe and tpe:match "%d+") or 64) > 64 then
    local number = #digits < 17 and tonumber(sign .. digits)
    return number or nil
  end
  local number = digits:find "^0x" and tonumber(digits) or tonumber(digits, 10)
  return number and sign == "-" and -number or number
end

--- What an attribute is in Lua: a number, boolean, string, symbol's name or list; or else nil.
---@param source string
---@param tpe? string that of a number
---@return any
function M.read(source, tpe)
  source = core.resolve(source)
  local short = source:match "^(%-?%d%d?%d?%d?%d?%d?) : i%w+$"
  if short then -- as most are
    return math.tointeger(short)
  elseif source:find "^[%d-]" then
    return read_number(source, core.resolve(tpe or core.attribute_type(source) or "i64"))
  elseif source == "true" or source == "false" or source == "unit" then
    return source ~= "false"
  elseif source:find '^@?"' then
    return core.unquote((source:gsub("^@", "")))
  elseif source:find "^@" then
    return source:sub(2)
  elseif not source:find "^%[" and not source:find "^array<" then
    return nil
  end
  local items, element = core.split(source), source:match "^array<%s*(%w+)"
  if element then
    items[1] = items[1]:match ":%s*(.*)"
  end
  for index, item in ipairs(items) do
    items[index] = M.read(item, element)
  end
  return items
end

--- `op:attribute(name)`: its value in Lua; for an enumeration, its word.
---@param op mlir.Operation
---@param name string
---@return any
function M.get(op, name)
  local attribute = core.attribute(op, name)
  local value = attribute and M.read(attribute.source)
  local choices = math.type(value) == "integer" and core.choices(op, name)
  return choices and choices:match("^" .. ("[^,]+,"):rep(math.min(value, 99)) .. "([^,]+)") or value
end

local OWNER = {}

local View = {
  __name = "attributes",
  __index = function(view, name)
    return core.attribute(rawget(view, OWNER), name)
  end,
  __newindex = function(view, name, value)
    M.set(rawget(view, OWNER), name, value)
  end,
  __pairs = function(view)
    local all = {}
    for _, attribute in ipairs(rawget(view, OWNER).attrs) do
      all[attribute.name] = attribute
    end
    return pairs(all)
  end,
}

--- `op.attributes`
---@param op mlir.Operation
---@return table<string, any>
function M.view(op)
  return setmetatable({ [OWNER] = op }, View)
end

return M
