--- The schema of a grammar: its types and their fields.

local native = require "irhost.native"
local notation = require "irhost.grammar.notation"
local places = require "irhost.grammar.places"
local templates = require "irhost.grammar.templates"

local M = {}

--- The limits of host/ir/schema.h.
local MOST_TYPES, MOST_FIELDS = 1000, 32

---@class grammar.Field
---@field name string
---@field index integer
---@field kind "child"|"list"|"string"
---@field parts grammar.Expression[] all that have its label
---@field holder grammar.Field the first of the lists that it is interleaved with, or itself
---@field is_optional? boolean
---@field is_merged? boolean
---@field is_on_lines? boolean
---@field has_tokens? boolean
---@field accepts? string
---@field tokens? string

---@class grammar.Type
---@field name string
---@field index integer
---@field alternatives grammar.Alternative[]
---@field fields grammar.Field[]
---@field named table<string, grammar.Field>
---@field categories? string
---@field template? string
---@field is_name? boolean

--- The nodes of a type that have one operator, or all of them.
---@class grammar.Form
---@field type integer
---@field symbol? string
---@field symbol_field? integer
---@field needs (string|false)[]

---@class grammar.Schema
---@field types grammar.Type[]
---@field named table<string, grammar.Type>
---@field categories string[]
---@field forms grammar.Form[]
---@field brackets { open: string, close: string }[]
---@field expression_statement? integer

--- Fields are in the order of the text, so a new one goes before the next that is already known.
---@param node_type grammar.Type
local function add_fields(node_type)
  local fields, named = node_type.fields, node_type.named
  for _, alternative in ipairs(node_type.alternatives) do
    local parts = notation.labelled(alternative.body)
    for at, part in ipairs(parts) do
      if not named[part.label] then
        local index = #fields + 1
        for later = at + 1, #parts do
          local known = named[parts[later].label]
          index = known
              and known.index > (at > 1 and named[parts[at - 1].label].index or 0)
              and math.min(index, known.index)
            or index
        end
        named[part.label] = { name = part.label, parts = {} }
        table.insert(fields, index, named[part.label])
        for position, field in ipairs(fields) do
          field.index, field.holder = position, field
        end
      end
      table.insert(named[part.label].parts, part)
    end
  end
  if #fields > MOST_FIELDS then
    native.fail(("rule %s has more than %d labels"):format(node_type.name, MOST_FIELDS))
  end
end

---@param node_type grammar.Type
---@param whole grammar.Expression a choice of its alternatives
local function classify_fields(node_type, whole)
  for _, field in ipairs(node_type.fields) do
    local least, most = notation.occurrences(whole, field.name)
    local has_rules, has_tokens = false, false
    for _, part in ipairs(field.parts) do
      has_rules, has_tokens = has_rules or part.code == "rule", has_tokens or part.code == "token"
    end
    field.kind = most > 1 and "list" or has_rules and "child" or "string"
    field.is_optional = least == 0 and field.kind ~= "list"
    field.has_tokens = has_tokens and field.kind ~= "string"
  end
  -- The labels of one loop take turns in the text, so their lists are interleaved.
  for _, loop in
    ipairs(notation.parts(whole, function(part)
      return part.code == "repeat"
    end))
  do
    local first, last = math.maxinteger, 0
    for _, part in ipairs(notation.labelled(loop)) do
      local field = node_type.named[part.label]
      first, last = math.min(first, field.index), math.max(last, field.index)
    end
    for index = last > 0 and first + 1 or 1, last do
      local field = node_type.fields[index]
      field.has_tokens = field.has_tokens or field.kind == "string"
      field.kind, field.is_merged, field.holder = "list", true, node_type.fields[index - 1].holder
    end
  end
end

---@param model grammar.Model
---@param schema grammar.Schema
local function add_types(model, schema)
  local types, named, seen = schema.types, schema.named, {}
  for _, rule in ipairs(model.rules) do
    for _, alternative in ipairs(rule.alternatives) do
      local name = not seen[alternative] and alternative.type
      if name and not named[name] then
        named[name] =
          { name = name, index = #types + 1, alternatives = {}, fields = {}, named = {} }
        types[#types + 1] = named[name]
      end
      if name then
        seen[alternative] = true
        table.insert(named[name].alternatives, alternative)
      end
    end
  end
  if #types > MOST_TYPES then
    native.fail(("a grammar may have at most %d types"):format(MOST_TYPES))
  end
  for _, node_type in ipairs(types) do
    local whole, first = { code = "choice" }, node_type.alternatives[1]
    for index, alternative in ipairs(node_type.alternatives) do
      whole[index] = alternative.body
      local is_alike = (alternative.symbols and #alternative.body .. alternative.body[1].code)
        == (first.symbols and #first.body .. first.body[1].code)
      if not is_alike then
        native.fail(("the type %s is made in two ways that differ in shape"):format(node_type.name))
      end
    end
    add_fields(node_type)
    classify_fields(node_type, whole)
    node_type.is_name = #whole == 1 and whole[1].code == "token" and #node_type.fields == 1
    node_type.template = templates.of(model, node_type, first.symbols and first.body or whole)
  end
end

---@param model grammar.Model
---@return grammar.Schema
function M.of(model)
  local brackets = { { open = "", close = "" } }
  local schema = { types = {}, named = {}, categories = {}, forms = {}, brackets = brackets }
  add_types(model, schema)
  places.add(model, schema)
  return schema
end

return M
