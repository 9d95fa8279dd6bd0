--- The schema of a grammar: its types and their fields, its categories, and which nodes need
--- brackets where.

local native = require "irhost.native"
local notation = require "irhost.grammar.notation"
local templates = require "irhost.grammar.templates"

local M = {}

--- The limits of host/ir/schema.h.
local MOST_TYPES, MOST_FIELDS, MOST_CATEGORIES = 1000, 32, 32

---@class grammar.Field
---@field name string
---@field index integer
---@field kind "child"|"list"|"string"
---@field parts grammar.Expression[] all that have its label
---@field holder grammar.Field the first of the lists that it is interleaved with, or itself
---@field is_optional? boolean
---@field is_merged? boolean
---@field has_tokens? boolean
---@field accepts? string
---@field tokens? string

---@class grammar.Type
---@field name string
---@field index integer
---@field alternatives grammar.Alternative[]
---@field fields grammar.Field[]
---@field named table<string, grammar.Field>
---@field categories string
---@field template string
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

--- How often a label is matched, at least and at most.
---@param part grammar.Expression
---@param label string
---@return number least
---@return number most
local function occurrences(part, label)
  local least = part.label == label and not part.continues and 1 or 0
  local most = least
  for index, operand in ipairs(part.code ~= "not" and part.code ~= "and" and part or {}) do
    local low, high = occurrences(operand, label)
    if part.code == "choice" then
      least, most = index > 1 and math.min(least, low) or low, math.max(most, high)
    elseif part.code == "sequence" then
      least, most = least + low, most + high
    else
      most = part.code == "repeat" and 2 * high or high
    end
  end
  return least, most
end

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
    local least, most = occurrences(whole, field.name)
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

--- For each alternative whose nodes a rule can give, the fewest brackets that they need.
---@param model grammar.Model
---@param start grammar.Rule
---@return table<grammar.Alternative, { open: string, close: string }>
local function reach(model, start)
  local found, seen, queue = {}, {}, { { rule = start, open = "", close = "" } }
  local function visit(rule, around)
    for _, alternative in ipairs(not seen[rule] and rule.alternatives or {}) do
      seen[rule] = true
      local open, close = templates.brackets(model, alternative)
      found[alternative] = found[alternative] or alternative.type and around
      for _, part in
        ipairs(alternative.passes and notation.parts(alternative.passes, function(part)
          return part.rule
        end) or {})
      do
        if open .. close == "" then
          visit(part.rule, around)
        else
          queue[#queue + 1] =
            { rule = part.rule, open = around.open .. open, close = close .. around.close }
        end
      end
    end
  end
  for _, around in ipairs(queue) do
    visit(around.rule, around)
  end
  return found
end

---@alias grammar.Reach fun(rule: grammar.Rule): table<grammar.Alternative, { open: string, close: string }>

--- The names of the types that a rule can give, with brackets or only without.
---@param schema grammar.Schema
---@param found table<grammar.Alternative, { open: string, close: string }>
---@param in_brackets boolean
---@return string[]
local function types_in(schema, found, in_brackets)
  local names = {}
  for _, node_type in ipairs(schema.types) do
    for _, alternative in ipairs(node_type.alternatives) do
      local around = found[alternative]
      if around and (in_brackets or around.open .. around.close == "") then
        names[#names + 1] = node_type.name
        break
      end
    end
  end
  return names
end

--- A rule that only chooses is a category. Its types are those that need no brackets in it, or
--- only one, such as a terminator.
---@param model grammar.Model
---@param schema grammar.Schema
---@param reached grammar.Reach
local function add_categories(model, schema, reached)
  local found = {}
  for _, rule in ipairs(model.rules) do
    if not rule.is_level and not schema.named[rule.name] then
      local near = {}
      for alternative, around in next, reached(rule) do
        near[alternative] = (around.open == "" or around.close == "") and around or nil
      end
      found[#found + 1] = { rule = rule, types = types_in(schema, near, true) }
    end
  end
  table.sort(found, function(a, b)
    return #a.types > #b.types or (#a.types == #b.types and a.rule.index < b.rule.index)
  end)
  for _, node_type in ipairs(schema.types) do
    node_type.categories = ""
  end
  for index = 1, math.min(#found, MOST_CATEGORIES) do
    schema.categories[index] = found[index].rule.name
    for _, name in ipairs(found[index].types) do
      schema.named[name].categories = found[index].rule.name .. " " .. schema.named[name].categories
    end
  end
end

---@param schema grammar.Schema
---@param field grammar.Field
---@param reached grammar.Reach
---@return string?
local function accepted(schema, field, reached)
  local all = {}
  for _, part in ipairs(field.parts) do
    for alternative, around in next, part.rule and reached(part.rule) or {} do
      all[alternative] = around
    end
  end
  return next(all) and table.concat(types_in(schema, all, true), " ") or nil
end

--- The number of a pair of brackets. The first pair, number 0, is the one that snippets get.
---@param schema grammar.Schema
---@param around { open: string, close: string }
---@return integer
local function bracket_number(schema, around)
  local brackets = schema.brackets
  if brackets[1].open == "" and around.open ~= "" and around.close ~= "" then
    brackets[1] = around
  end
  for index = 2, #brackets + 1 do
    brackets[index] = brackets[index] or around
    if brackets[index].open == around.open and brackets[index].close == around.close then
      return index - 1
    end
  end
  return 0
end

---@param schema grammar.Schema
---@param reached grammar.Reach
local function add_forms(schema, reached)
  local made_by = {}
  for _, node_type in ipairs(schema.types) do
    for index, alternative in ipairs(node_type.alternatives) do
      for _, symbol in ipairs(alternative.symbols or index == 1 and { false } or {}) do
        local symbol_field = symbol and node_type.named.operator.index
        local form =
          { type = node_type.index, symbol = symbol, symbol_field = symbol_field, needs = {} }
        table.insert(schema.forms, form)
        made_by[form] = alternative
      end
    end
  end
  for _, outer in ipairs(schema.forms) do
    for index, field in ipairs(schema.types[outer.type].fields) do
      local places, needs = made_by[outer].places, {}
      for at, inner in ipairs(schema.forms) do
        local number = 0
        for _, part in ipairs(places and { { rule = places[field.name] } } or field.parts) do
          local around = part.rule and reached(part.rule)[made_by[inner]]
          if around and around.open .. around.close ~= "" then
            number = bracket_number(schema, around)
          end
        end
        needs[at] = string.char(number)
      end
      outer.needs[index] = table.concat(needs)
    end
  end
end

--- A `Statement` that starts with its one field, which is an `Expression`.
---@param node_type grammar.Type
---@return boolean
local function is_expression_statement(node_type)
  local body = node_type.alternatives[1].body
  local first = body.code == "sequence" and body[1] or body
  return #node_type.fields == 1
    and first.code == "rule"
    and first.rule.name == "Expression"
    and (" " .. node_type.categories):find " Statement " ~= nil
end

---@param model grammar.Model
---@return grammar.Schema
function M.of(model)
  local brackets = { { open = "", close = "" } }
  local schema = { types = {}, named = {}, categories = {}, forms = {}, brackets = brackets }
  local known = {}
  ---@type grammar.Reach
  local function reached(rule)
    known[rule] = known[rule] or reach(model, rule)
    return known[rule]
  end
  add_types(model, schema)
  add_categories(model, schema, reached)
  add_forms(schema, reached)
  for _, node_type in ipairs(schema.types) do
    for _, field in ipairs(node_type.fields) do
      field.accepts = accepted(schema, field, reached)
    end
    if is_expression_statement(node_type) then
      schema.expression_statement = schema.expression_statement or node_type.index
    end
  end
  return schema
end

return M
