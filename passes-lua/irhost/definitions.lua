--- `--definitions`: LuaCATS classes for each language, named after its first extension, such as
--- `js.CallExpression`, `js.Expression`, `js.Visitor` and `js.Language`.

local languages = require "irhost.language"
local native = require "irhost.native"
local schemas = require "irhost.schema"

local M = {}

local PLAIN = { string = "string", number = "number", flag = "boolean", any = "any" }

---@param language ir.Language
---@return string
local function prefix_of(language)
  return schemas.of(language).extensions:match "^%.(%w+)" .. "."
end

---@param field ir.SchemaField
---@param class_of table<string, string>
---@param list_of fun(items: string): string
---@return string
local function type_of(field, class_of, list_of)
  local choices = {}
  for word in (field.accepts or ""):gmatch "%S+" do
    choices[#choices + 1] = field.kind == "string" and ("%q"):format(word) or class_of[word]
  end
  local text = table.concat(choices, "|")
  if field.group then
    return "table"
  elseif field.scalars then
    return field.kind == "list" and "any[]|ir.List" or "any"
  elseif field.kind == "list" then
    return choices[1] and ("%s|(%s)[]"):format(list_of(text), text) or "ir.List"
  end
  return choices[1] and text or PLAIN[field.kind] or "ir.Node"
end

---@param language ir.Language
---@return string
local function define(language)
  local schema, prefix = schemas.of(language), prefix_of(language)
  local lines, class_of, names = {}, {}, {}
  local function add(format, ...)
    lines[#lines + 1] = format:format(...)
  end
  for _, name in ipairs(schemas.names(language)) do
    if name:find "^[%a_][%w_]*$" and not class_of[name] then
      local is_reference = schema[name] and schema[name].reference
      class_of[name] = is_reference and "any" or (prefix .. name)
      names[#names + 1] = not is_reference and name or nil
    end
  end
  local lists = {}
  local function list_of(items)
    lists[items] = ("%sListOf_%s"):format(prefix, items:gsub("%w+%.", ""):gsub("|", "_"))
    return lists[items]
  end
  add "---@meta\n--- Written by `irhost --definitions`."

  add("\n---@class %sNode: ir.Node", prefix)
  for name, member in pairs(schemas.added(language, "members")) do
    add("---@field %s %s", name, type(member) == "function" and "fun(...: any): ..." or "any")
  end
  local constructors = {}
  for _, name in ipairs(names) do
    local parents, parameters, seen = { prefix .. "Node" }, {}, {}
    for index, category in ipairs(schema[name] and schema[name].categories or {}) do
      parents[index] = category ~= name and class_of[category] or prefix .. "Node"
    end
    add("\n---@class %s: %s", class_of[name], table.concat(parents, ", "))
    for _, field in ipairs(schema[name] and schema[name].fields or {}) do
      local key = schemas.key(field)
      if not seen[key] then
        local is_optional = field.optional or field.group
        add("---@field %s%s %s", key, is_optional and "?" or "", type_of(field, class_of, list_of))
        seen[key], parameters[#parameters + 1] = true, key .. "?: any"
      end
    end
    constructors[name] = schema[name] and table.concat(parameters, ", ")
  end

  for items, name in pairs(lists) do
    add("\n---@class %s: ir.List\n---@field [integer] %s", name, items)
  end

  add("\n---@class %sVisitor", prefix)
  for _, name in ipairs(names) do
    local handler = ("fun(node: %s, file: ir.File): any"):format(class_of[name])
    add("---@field %s? (%s)|{ enter?: (%s), leave?: (%s) }", name, handler, handler, handler)
  end

  add("\n---@class %sLanguage: ir.Language", prefix)
  for goal in pairs((select(3, native.describe_language(language.handle)))) do
    add("---@field %s fun(text: string, values?: table): %sNode", goal, prefix)
  end
  for name in pairs(schemas.added(language, "functions")) do
    add("---@field %s any", name)
  end
  for name, parameters in pairs(constructors) do
    add("---@field %s fun(fields?: { %s }): %s", name, parameters, class_of[name])
  end
  return table.concat(lines, "\n") .. "\n"
end

--- Writes a file for each language, and one that says what `ir.language` gives for each name.
---@param folder string
function M.write(folder)
  local lines = { "---@meta", "--- Written by `irhost --definitions`.", "", "---@class ir" }
  for _, name in ipairs(native.language_names()) do
    local language = languages.named(name)
    native.write_file(("%s/%s.d.lua"):format(folder, name), define(language))
    lines[#lines + 1] = ("---@field language fun(name: %q): %sLanguage"):format(
      name,
      prefix_of(language)
    )
  end
  native.write_file(folder .. "/languages.d.lua", table.concat(lines, "\n") .. "\n")
end

return M
