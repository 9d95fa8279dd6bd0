--- Which nodes fit where in a grammar: its categories, what each field accepts, and the brackets
--- that a node needs in it.

local notation = require "irhost.grammar.notation"
local templates = require "irhost.grammar.templates"

local M = {}

local MOST_CATEGORIES = 32 -- see host/ir/schema.h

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

--- Remembers what `work` gives for the parts of a field, since many fields match the same rules.
---@generic T
---@param work fun(rules: grammar.Rule[]): T
---@return fun(parts: { rule: grammar.Rule? }[]): T
local function by_rules(work)
  local known = {}
  return function(parts)
    local rules, key = {}, ""
    for _, part in ipairs(parts) do
      rules[#rules + 1], key = part.rule, part.rule and key .. " " .. part.rule.index or key
    end
    known[key] = known[key] or work(rules)
    return known[key]
  end
end

---@param schema grammar.Schema
---@param reached grammar.Reach
local function add_accepted(schema, reached)
  local accepted = by_rules(function(rules)
    local all = {}
    for _, rule in ipairs(rules) do
      for alternative, around in next, reached(rule) do
        all[alternative] = around
      end
    end
    return table.concat(types_in(schema, all, true), " ")
  end)
  for _, node_type in ipairs(schema.types) do
    for _, field in ipairs(node_type.fields) do
      local names = accepted(field.parts)
      field.accepts = names ~= "" and names or nil
    end
  end
end

--- The types that only ever stand in lists that give each item a line.
---@param schema grammar.Schema
---@return string[]
local function statement_types(schema)
  local is_statement, names = {}, {}
  for _, node_type in ipairs(schema.types) do
    for _, field in ipairs(node_type.fields) do
      for name in (field.accepts or ""):gmatch "%S+" do
        is_statement[name] = field.holder.is_on_lines == true and is_statement[name] ~= false
      end
    end
  end
  for _, node_type in ipairs(schema.types) do
    names[#names + 1] = is_statement[node_type.name] and node_type.name or nil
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
  -- Comments keep to their statements, so a grammar that names none is given some.
  local is_named = schema.named.Statement ~= nil
  for _, category in ipairs(found) do
    is_named = is_named or category.rule.name == "Statement"
  end
  if not is_named then
    local rule = { name = "Statement", index = 0 }
    found[#found + 1] = { rule = rule, types = statement_types(schema) }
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
  local needs_in = by_rules(function(rules)
    local needs = {}
    for at, inner in ipairs(schema.forms) do
      needs[at] = "\0"
      for _, rule in ipairs(rules) do
        local around = reached(rule)[made_by[inner]]
        if around and around.open .. around.close ~= "" then
          needs[at] = string.char(bracket_number(schema, around))
        end
      end
    end
    return table.concat(needs)
  end)
  for _, outer in ipairs(schema.forms) do
    local places = made_by[outer].places
    for index, field in ipairs(schema.types[outer.type].fields) do
      outer.needs[index] = needs_in(places and { { rule = places[field.name] } } or field.parts)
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

--- Completes a schema that has its types and fields.
---@param model grammar.Model
---@param schema grammar.Schema
function M.add(model, schema)
  local known = {}
  ---@type grammar.Reach
  local function reached(rule)
    known[rule] = known[rule] or reach(model, rule)
    return known[rule]
  end
  add_accepted(schema, reached)
  add_categories(model, schema, reached)
  add_forms(schema, reached)
  for _, node_type in ipairs(schema.types) do
    if is_expression_statement(node_type) then
      schema.expression_statement = schema.expression_statement or node_type.index
    end
  end
end

return M
