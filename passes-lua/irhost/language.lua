--- Languages as scripts see them, and the members that a language adds to its nodes.
---
--- A language may have a module `NAME.lib.api`, which is loaded when a name is not found otherwise.
--- It returns `{ functions = {...}, members = {...} }`: functions of the language itself, and for its
--- nodes, methods or properties `{ get = function(node, name), set = function(node, name, value) }`.
--- Its function `constructor(type)` may give a constructor in the place of the usual one. Its `hooks`
--- are for the library alone: see irhost/dataflow.lua.

local native = require "irhost.native"

local M = {}

---@class ir.Language
---@field name string
---@field base string? the language that this one is a dialect of
---@field handle userdata
---@field parse fun(text: string, name?: string): ir.Node
---@field [string] any constructors by type, and snippets such as `expr` and `stmt`

---@type table<string, ir.Language>
local loaded = {}
--- Two grammars may have one name.
---@type table<integer, ir.Language>
local by_identity = {}
local apis = {}

--- What a language, or else the one that it extends, adds under `name`.
---@param language string?
---@param part "functions"|"members"|"hooks"
---@param name string
---@return any
local function added(language, part, name)
  if not language then
    return nil
  end
  if not apis[language] then
    local module = language .. ".lib.api"
    apis[language] = native.find_bundled(module) and require(module) or {}
  end
  local found = apis[language][part] and apis[language][part][name]
  return found or added(loaded[language] and loaded[language].base, part, name)
end

M.added = added

local Language = { __name = "language" }

function Language.__index(language, name)
  local is_type = type(name) == "string" and name:find "^%u"
  local constructor = is_type and added(language.name, "functions", "constructor")
  language[name] = constructor and constructor(name)
    or not is_type and added(language.name, "functions", name)
    or native.constructor(language.handle, name)
  return language[name]
end

--- The object for a native language.
---@param handle userdata
---@return ir.Language
function M.new(handle)
  local name, base, goals, identity = native.describe_language(handle)
  local language = { name = name, base = base or false, handle = handle }
  for function_name, goal in next, goals do
    language[function_name] = function(text, values)
      return (native.snippet(handle, goal, text, values))
    end
  end
  function language.parse(text, path)
    return (native.parse(handle, text, path))
  end
  by_identity[identity] = setmetatable(language, Language)
  return M.prefer(language)
end

--- Makes a language the one that its name stands for.
---@param language ir.Language
---@return ir.Language
function M.prefer(language)
  loaded[language.name] = language
  return language
end

--- `ir.language "javascript"`
---@param name string
---@return ir.Language
function M.named(name)
  return loaded[name] or M.new(native.language(name))
end

--- The object for the language of a file.
---@param handle userdata
---@return ir.Language
function M.of(handle)
  return M.prefer(by_identity[select(4, native.describe_language(handle))] or M.new(handle))
end

---@param value any
---@return boolean
function M.is_language(value)
  return getmetatable(value) == Language
end

--- For members.c: the method or property that `name` is on a language's nodes. A method that all
--- nodes have hides a field; a field hides what its language adds.
---@param language string
---@param name string
---@param is_field boolean
---@return function|table|nil
function native.find_member(language, name, is_field)
  if name == "type" or name == "parent" then
    return nil
  end
  return native.node_methods[name] or not is_field and added(language, "members", name) or nil
end

--- For members.c: sets a field that the language's schema does not declare.
---@param language string
---@param ... any the node, the name and the value
function native.assign_open(language, ...)
  added(language, "functions", "assign")(...)
end

--- For members.c: a live view of a group of fields, such as a literal's `regex`.
---@param node ir.Node
---@param name string
---@return table?
function native.record(node, name)
  local fields = native.record_fields(node, name)
  return fields
    and setmetatable({}, {
      __index = function(_, field)
        return node:get(field)
      end,
      __newindex = function(_, field, value)
        node:set(field, value)
      end,
      __pairs = function()
        local values = {}
        for _, field in ipairs(fields) do
          values[field] = node:get(field)
        end
        return pairs(values)
      end,
    })
end

return M
