--- What `json` adds: building trees from Lua tables, and assigning to fields.

local ir = require "irhost"
local native = require "irhost.native"
local set_of = require "irhost.set_of"
local traverse = require "irhost.traverse"

local json = ir.language "json"

local functions, members = {}, {}

local DEEPEST = 1000

--- Names that `node.NAME` cannot reach, and that are therefore also written `NAME_`.
local HIDDEN = set_of [[
  type parent and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while
]]

--- The types of JSON's own structure, which have the usual constructors.
local DECLARED = set_of "JSONObject JSONMember JSONArray JSONDocument"

---@param node ir.Node
---@param name string
---@return string
local function unescaped(node, name)
  local plain = name:match "^(.+)_$"
  if not plain or native.open_field(node, name) ~= nil then
    return name
  end
  local is_hidden = native.node_methods[plain] or HIDDEN[plain]
  return (is_hidden or native.open_field(node, plain) ~= nil) and plain or name
end

---@param value any
---@return boolean
local function is_array(value)
  return type(value) == "table" and (value[1] ~= nil or next(value) == nil)
end

local convert

---@param array table
---@param depth integer
---@return any[]
local function convert_items(array, depth)
  local items = {}
  for key, item in next, array do
    items[key] = convert(item, depth + 1)
  end
  return items
end

--- Adds to a new object. Only the names that decide its form need a search for their member.
---@param object ir.Node
---@param holder ir.Node the object itself, or the one that holds its fields
---@param fields table
---@param depth integer
---@return ir.Node object
local function fill(object, holder, fields, depth)
  for name, value in pairs(fields) do
    if type(name) ~= "string" then
      native.fail("the names of a JSON object are strings, not a " .. type(name))
    end
    -- Beside an `a`, an `a_` is a key of its own.
    local plain = unescaped(object, name)
    local key, item = fields[plain] == nil and plain or name, convert(value, depth + 1)
    if key == "type" or key == "fields" then
      native.set_open_field(object, key, item)
    else
      holder.json_members:append(json.JSONMember { key = key, value = item })
    end
  end
  return object
end

--- A table as an array or an object, whose "type" comes first.
---@param value any
---@param depth integer
---@return any
function convert(value, depth)
  if depth > DEEPEST then
    native.fail(("JSON takes no cycles, and at most %d levels of Lua tables"):format(DEEPEST))
  elseif is_array(value) then
    return json.JSONArray { items = convert_items(value, depth) }
  elseif type(value) == "table" then
    local object = json.JSONObject()
    native.set_open_field(object, "type", convert(value.type, depth + 1))
    return fill(object, object, value, depth)
  elseif native.kind_of(value) == "list" and native.has_former_items(value) then
    return json.JSONArray { items = value }
  elseif native.kind_of(value) == "node" and value:is "JSONDocument" then
    return value.value
  end
  return value
end

--- `json.value { 1, { a = true } }`
---@param value any
---@return any
function functions.value(value)
  return convert(value, 0)
end

---@type table<ir.File, boolean>
local wrapped_files = setmetatable({}, { __mode = "k" })

--- The object that holds the fields of a node in the form `{"type", "fields"}`.
---@param node ir.Node
---@return ir.Node?
local function inner_object(node)
  for _, member in ipairs(node.json_members or {}) do
    if member.key == "fields" and native.open_field(node, "fields") ~= member.value then
      return member.value
    end
  end
end

--- Whether the file's first node has that form, or there is none.
---@return boolean
local function file_is_wrapped()
  local file = traverse.file
  if file and wrapped_files[file] == nil then
    local first = file.language == "json" and file.root:find "Node"()
    wrapped_files[file] = not first or inner_object(first) ~= nil
  end
  return not file or wrapped_files[file]
end

--- For `json.TYPE { ... }`, which gives a node in the form that the file uses.
---@param name string
---@return (fun(fields?: table): ir.Node)?
function functions.constructor(name)
  if DECLARED[name] then
    return nil
  end
  return function(fields)
    local object = json.JSONObject()
    native.set_open_field(object, "type", name)
    if file_is_wrapped() then
      native.set_open_field(object, "fields", json.JSONObject())
    end
    return fill(object, inner_object(object) or object, fields or {}, 0)
  end
end

--- For `node.NAME = value`. What is the same as before keeps its text.
---@param node ir.Node
---@param name string
---@param value any
function functions.assign(node, name, value)
  name = unescaped(node, name)
  local old = native.open_field(node, name)
  if is_array(value) and native.kind_of(old) == "list" then
    native.set_list(old, convert_items(value, 0), true)
  elseif old ~= value or (type(old) == "number" and math.type(old) ~= math.type(value)) then
    native.set_open_field(node, name, convert(value, 0))
  end
end

--- The names of a node's fields, in the order of the file.
---@param node ir.Node
---@return string[]
function members.field_names(node)
  local inner = inner_object(node)
  local names, seen = {}, { type = not inner and node:is "Node" }
  for _, member in ipairs((inner or node).json_members or {}) do
    names[#names + 1] = not seen[member.key] and member.key or nil
    seen[member.key] = true
  end
  return names
end

--- A number as the file spells it, which Lua's own may be too short for.
---@param node ir.Node
---@param name string
---@return string?
function members.spelling_of(node, name)
  return (select(2, native.open_field(node, name)))
end

return { functions = functions, members = members }
