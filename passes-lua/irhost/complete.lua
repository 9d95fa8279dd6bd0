--- What the last word of a line at the prompt could become.

local languages = require "irhost.language"
local native = require "irhost.native"
local schemas = require "irhost.schema"

local M = {}

--- The value of the names and indices that `text` ends with, as in `root.body[1]`. No function is
--- called to find it.
---@param text string
---@param globals table
---@return any
local function subject_of(text, globals)
  local chunk = load("return " .. (text:match "[%a_][%w_.%[%]#]*$" or "nil"), "=line", "t", globals)
  local found, value = pcall(chunk or error)
  return found and value or nil
end

---@param subject any
---@param wants_method boolean
---@param language ir.Language?
---@return table<any, any> members
local function members_of(subject, wants_method, language)
  local kind, members = native.kind_of(subject) or type(subject), {}
  local function add_keys(source)
    for key, value in next, source do
      members[key] = not wants_method or type(value) == "function" or nil
    end
  end
  if kind == "node" and language then
    for name, member in pairs(schemas.added(language, "members")) do
      members[name] = (type(member) == "function") == wants_method or nil
    end
    add_keys(wants_method and native.node_methods or { type = true, parent = true })
    local own = not wants_method and schemas.of(language)[subject.type]
    for _, field in ipairs(own and own.fields or {}) do
      members[schemas.key(field)] = true
    end
  elseif kind == "list" and wants_method then
    add_keys(native.list_methods)
  elseif languages.is_language(subject) then
    add_keys(subject)
    add_keys(schemas.added(subject, "functions"))
    for _, each in ipairs(schemas.of(subject).types) do
      members[each.name] = true
    end
  elseif kind == "table" or kind == "string" then
    local meta = getmetatable(subject)
    add_keys(kind == "table" and subject or {})
    add_keys(type(meta) == "table" and type(meta.__index) == "table" and meta.__index or {})
    -- Those that are made when they are first read.
    for _, name in ipairs(type(meta) == "table" and meta.__members or {}) do
      members[name] = true
    end
  end
  return members
end

--- After `.` fields, after `:` methods, in quotes types and categories, and elsewhere globals.
---@param line string up to the cursor
---@param globals table
---@param language ir.Language? of the file
---@return string[]
function M.offers(line, globals, language)
  local before, mark, word = line:match "^(.-)([.:\"']?)([%w_]*)$"
  local offers = {}
  local known
  if mark == "." or mark == ":" then
    known = members_of(subject_of(before, globals), mark == ":", language)
  else
    known = mark == "" and members_of(globals, false) or {}
    for _, name in
      ipairs(language and (mark ~= "" or word:find "^%u") and schemas.names(language) or {})
    do
      known[name] = true
    end
  end
  for name in pairs(known) do
    if type(name) == "string" and name:sub(1, #word) == word and not name:find "^__" then
      offers[#offers + 1] = name
    end
  end
  return offers
end

return M
