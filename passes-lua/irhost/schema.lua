--- What a language's schema says, and `--schema`, which prints it.

local environment = require "irhost.environment"
local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

---@class ir.SchemaField
---@field name string
---@field kind "child"|"list"|"string"|"number"|"flag"|"any"
---@field accepts? string types and categories, or the values of a string, between spaces
---@field group? string the record that it is read through
---@field optional boolean
---@field derived boolean
---@field holes boolean
---@field scalars boolean

---@class ir.SchemaType
---@field name string
---@field reference boolean scripts see the node that it refers to in its place
---@field categories string[]
---@field fields ir.SchemaField[]

---@class ir.Schema
---@field extensions string
---@field categories string[]
---@field types ir.SchemaType[]
---@field [string] ir.SchemaType|any each type, by name

---@type table<ir.Language, ir.Schema>
local schemas = {}

---@param language ir.Language
---@return ir.Schema
function M.of(language)
  if not schemas[language] then
    schemas[language] = native.schema(language.handle)
    for _, each in ipairs(schemas[language].types) do
      schemas[language][each.name] = each
    end
  end
  return schemas[language]
end

--- The names of a language's categories and types.
---@param language ir.Language
---@return string[]
function M.names(language)
  local names = { table.unpack(M.of(language).categories) }
  for _, each in ipairs(M.of(language).types) do
    names[#names + 1] = each.name
  end
  return names
end

--- What the module `NAME.lib.api` of a language, and of the one it extends, adds.
---@param language ir.Language
---@param part "functions"|"members"
---@return table<string, any>
function M.added(language, part)
  local all = language.base and M.added(languages.named(language.base), part) or {}
  local module = language.name .. ".lib.api"
  for name, value in pairs(native.find_bundled(module) and require(module)[part] or {}) do
    all[name] = value
  end
  return all
end

---@param field ir.SchemaField
---@return string
local function describe_field(field)
  local words = {}
  for word in (field.accepts or ""):gmatch "%S+" do
    words[#words + 1] = field.kind == "string" and ("%q"):format(word) or word
  end
  words[#words + 1] = field.scalars and "value" or field.holes and "null" or nil
  local holds_nodes = field.kind == "child" or field.kind == "list"
  local text = words[1] and table.concat(words, " | ") or holds_nodes and "Node" or field.kind
  return ("  %s%s%s: %s%s%s"):format(
    field.group and field.group .. "." or "",
    field.name,
    field.optional and "?" or "",
    field.kind == "list" and "list of " or "",
    text,
    field.derived and " (derived)" or ""
  )
end

--- Prints each type, or just the one named, or those of the category named.
---@param language_name string or a script that returns a language
---@param wanted? string
function M.print(language_name, wanted)
  local language = language_name:find "%.lua$" and environment.run_file(language_name)
    or languages.named(language_name)
  if not languages.is_language(language) then
    error(("--schema %s: this does not return a language"):format(language_name), 0)
  end
  local found = false
  for _, each in ipairs(M.of(language).types) do
    local categories = table.concat(each.categories, ", ")
    local names = (", %s, %s,"):format(each.name, categories)
    if not wanted or names:find(", " .. wanted .. ",", 1, true) then
      found = true
      print(each.name .. (each.categories[1] and " (" .. categories .. ")" or ""))
      for _, field in ipairs(each.fields) do
        print(describe_field(field))
      end
    end
  end
  for _, part in ipairs(wanted and {} or { "members", "functions" }) do
    local names = {}
    for name in pairs(M.added(language, part)) do
      names[#names + 1] = name
    end
    if names[1] then
      local owner = part == "members" and "Its nodes also have" or "The language has"
      print(("%s: %s"):format(owner, table.concat(names, ", ")))
    end
  end
  if wanted and not found then
    local hint = native.suggest(wanted, M.names(language))
    error(("%s has no type or category '%s'%s"):format(language.name, wanted, hint), 0)
  end
end

--- The name by which scripts read a field: one that Lua or every node has taken gets a `_`.
---@param field ir.SchemaField
---@return string
function M.key(field)
  local name = field.group or field.name
  local is_taken = name == "type" or name == "parent" or native.node_methods[name]
  return (is_taken or not load("local " .. name)) and name .. "_" or name
end

return M
