--- What the matcher needs to know of a grammar's rules: the tokens that each part can start with,
--- and which rules are left-recursive. See host/lang/grammar/grammar.h.

local native = require "irhost.native"
local notation = require "irhost.grammar.notation"
local rules = require "irhost.grammar.rules"

local M = {}

---@alias grammar.Set table<any, boolean>

---@class grammar.Analysis
---@field model grammar.Model
---@field empty grammar.Set the rules that can match no text
---@field first table<grammar.Rule, grammar.Set> the tokens and the rules that each can start with
---@field known table<any, string>
---@field listed grammar.Set the parts whose field is a list
local Analysis = {}
Analysis.__index = Analysis

--- Whether a part can match, given the rules that can; and with `is_empty`, match no text.
---@param part grammar.Expression
---@param known grammar.Set
---@param is_empty boolean
---@return boolean
local function can_match(part, known, is_empty)
  if part.code == "token" or part.code == "rule" then
    return known[part.rule or false] or (part.code == "token" and not is_empty)
  end
  local is_choice = part.code == "choice"
  for _, operand in ipairs((is_choice or part.code == "sequence") and part or {}) do
    if can_match(operand, known, is_empty) == is_choice then
      return is_choice
    end
  end
  return not is_choice
end

---@param model grammar.Model
---@param is_empty boolean
---@return grammar.Set
local function rules_that_match(model, is_empty)
  local known = {}
  repeat
    local is_stable = true
    for index = #model.rules, 1, -1 do
      local rule = model.rules[index]
      for _, alternative in ipairs(rule.alternatives) do
        if not known[rule] and can_match(alternative.body, known, is_empty) then
          known[rule], is_stable = true, false
        end
      end
    end
  until is_stable
  return known
end

--- Adds to `set` the tokens and rules that a part names where it starts.
---@param part grammar.Expression
---@param set grammar.Set
---@return grammar.Set set
function Analysis:add_leading(part, set)
  for _, kind in ipairs(part.tokens or {}) do
    set[kind] = true
  end
  if part.rule or (part.label and self.model.tokens[part.tokens[1]].pattern) then
    set[part.rule or rules.HOLE], set[rules.HOLE] = true, true
    set[rules.HOLES] = set[rules.HOLES] or self.listed[part]
  end
  for _, operand in ipairs(part) do
    self:add_leading(operand, set)
    if part.code == "sequence" and not can_match(operand, self.empty, true) then
      break
    end
  end
  return set
end

function Analysis:find_first_sets()
  local direct = {}
  for _, rule in ipairs(self.model.rules) do
    direct[rule] = {}
    for _, alternative in ipairs(rule.alternatives) do
      self:add_leading(alternative.body, direct[rule])
    end
  end
  local function close(set, rule)
    for item in next, direct[rule] do
      if not set[item] then
        set[item] = true
        if direct[item] then
          close(set, item)
        end
      end
    end
    return set
  end
  for _, rule in ipairs(self.model.rules) do
    self.first[rule] = close({}, rule)
  end
end

--- Adds to `set` all that a part can start with, through any number of rules.
---@param part grammar.Expression
---@param set grammar.Set
---@return grammar.Set set
function Analysis:add_first(part, set)
  for item in next, self:add_leading(part, {}) do
    set[item] = true
    for inner in next, self.first[item] or {} do
      set[inner] = true
    end
  end
  return set
end

--- A set of tokens as C takes it; with no set, all tokens.
---@param model grammar.Model
---@param set? grammar.Set
---@return string
local function bytes(model, set)
  local kinds, parts, done = {}, {}, 0
  for item in next, set or {} do
    kinds[#kinds + 1] = math.type(item) and item
  end
  table.sort(kinds)
  for index, kind in ipairs(kinds) do
    parts[index], done = ("\0"):rep(kind - done) .. "\1", kind + 1
  end
  return table.concat(parts) .. (set and "\0" or "\1"):rep(model.last_kind + 1 - done)
end

--- Adds the tokens that can come after the start of a part.
---@param part grammar.Expression
---@param set grammar.Set
function Analysis:add_following(part, set)
  for index, operand in ipairs(part) do
    if part.code == "repeat" or (part.code == "sequence" and index > 1) then
      self:add_first(operand, set)
    end
    self:add_following(operand, set)
  end
end

--- Whether every match of a part starts with a match of `rule`.
---@param part grammar.Expression
---@param rule grammar.Rule
---@return boolean
local function starts_with(part, rule)
  local seen = {}
  while part.rule ~= rule and not seen[part] do
    local only = part.rule and #part.rule.alternatives == 1 and part.rule.alternatives[1]
    seen[part], part = true, only and only.body or part.code == "sequence" and part[1] or part
  end
  return part.rule == rule
end

--- The tokens at which a part may match. Most parts are a rule, so those are kept.
---@param part grammar.Expression
---@return string
function Analysis:starts(part)
  if can_match(part, self.empty, true) then
    return bytes(self.model)
  end
  local key = part.rule and (self.listed[part] and -part.rule.index or part.rule.index) or part
  self.known[key] = self.known[key] or bytes(self.model, self:add_first(part, {}))
  return self.known[key]
end

--- `fields` gives the field of each part that has one.
---@param part grammar.Expression
---@param fields table<grammar.Expression, integer>
---@param rule_name string
---@return table
function Analysis:op(part, fields, rule_name)
  if part.code == "repeat" and can_match(part[1], self.empty, true) then
    native.fail(
      ("rule %s repeats what can be empty, so the loop would never end"):format(rule_name)
    )
  end
  local operands = {}
  for index, operand in ipairs(part) do
    operands[index] = self:op(operand, fields, rule_name)
  end
  return {
    code = part.code,
    operands = operands,
    starts = self:starts(part),
    field = fields[part],
    rule = part.rule and part.rule.index,
    is_listed = self.listed[part],
  }
end

---@param rule grammar.Rule
---@param schema grammar.Schema
---@return table
function Analysis:rule(rule, schema)
  local result, grows = { alternatives = {}, grows_once = rule.grows_once }, {}
  for index, alternative in ipairs(rule.alternatives) do
    local node_type, fields = schema.named[alternative.type or false], {}
    for _, part in
      ipairs(notation.parts(alternative.body, function(part)
        return part.label or part.rule
      end))
    do
      fields[part] = node_type and node_type.named[part.label].index or 1
    end
    local op = self:op(alternative.body, fields, rule.name)
    op.type = node_type and node_type.index
    op.recurs = self:add_first(alternative.body, {})[rule]
    op.needs_seed = starts_with(alternative.body, rule)
    result.alternatives[index] = op
  end
  for _, other in ipairs(self.model.rules) do
    if self.first[rule][other] and self.first[other][rule] then
      result.cycle = result.cycle or other.index
      for _, alternative in ipairs(other.alternatives) do
        self:add_following(alternative.body, grows)
      end
    end
  end
  result.grows = bytes(self.model, grows)
  return result
end

--- If a rule is a level of precedence: the one rule that gives it its seed.
---@param rule table as C takes it
---@return integer?
local function tighter_level(rule)
  local others = {}
  for _, alternative in ipairs(rule.alternatives) do
    others[#others + 1] = not alternative.needs_seed and alternative or nil
  end
  local is_level = #others == 1 and #rule.alternatives > 1
  return is_level and not others[1].type and not others[1].recurs and others[1].rule or nil
end

--- The rules to try for a file, and for the snippets `expr`, `stmt` and `node`.
---@param schema grammar.Schema
---@return grammar.Rule[][]
function Analysis:goal_rules(schema)
  local root, any, expression, items = self.model.rules[1], {}, nil, {}
  for _, wants_type in ipairs { false, true } do
    for _, rule in ipairs(self.model.rules) do
      if not rule.is_level and (schema.named[rule.name] ~= nil and rule ~= root) == wants_type then
        any[#any + 1] = (rule ~= root or not schema.named[rule.name]) and rule or nil
        expression = rule.name == "Expression" and { rule } or expression
      end
    end
  end
  any[#any + 1] = root
  for _, node_type in ipairs(schema.types) do
    for _, field in ipairs(node_type.fields) do
      for _, part in ipairs(field.kind == "list" and field.parts or {}) do
        if part.rule and not items[part.rule] then
          items[#items + 1], items[part.rule] = part.rule, true
        end
      end
    end
  end
  return { { root }, expression or any, items, any }
end

---@param schema grammar.Schema
---@return table[]
function Analysis:goals(schema)
  local goals = {}
  for goal, candidates in ipairs(self:goal_rules(schema)) do
    local choice, fields = { code = "choice" }, {}
    for index, rule in ipairs(candidates) do
      choice[index] = { code = "rule", rule = rule }
      fields[choice[index]], self.listed[choice[index]] = 1, goal > 1 or nil
    end
    goals[goal] = self:op(choice, fields, "")
  end
  return goals
end

--- Notes which parts are in lists, and which tokens each field of text takes.
---@param field grammar.Field
function Analysis:add_field(field)
  local tokens, is_one_token = {}, field.kind == "string"
  for _, part in ipairs(field.parts) do
    self.listed[part] = field.kind == "list" or nil
    is_one_token = is_one_token and not part.continues
    for _, kind in ipairs(part.tokens or {}) do
      tokens[kind] = true
    end
  end
  field.tokens = is_one_token and bytes(self.model, tokens) or nil
end

--- Checks that the rules can be matched, and gives them and the goals as C takes them.
---@param model grammar.Model
---@param schema grammar.Schema
---@return table[] rules
---@return table[] goals
function M.of(model, schema)
  local possible, impossible = rules_that_match(model, false), {}
  for _, rule in ipairs(model.rules) do
    impossible[#impossible + 1] = not possible[rule] and not rule.is_level and rule.name or nil
  end
  if impossible[1] then
    local names = table.concat(impossible, ", ")
    native.fail(("no text can match %s: each way through needs one of these again"):format(names))
  end
  local self = { model = model, empty = rules_that_match(model, true), first = {}, listed = {} }
  setmetatable(self, Analysis).known = {}
  for _, node_type in ipairs(schema.types) do
    for _, field in ipairs(node_type.fields) do
      self:add_field(field)
    end
  end
  self:find_first_sets()
  local result = {}
  for index, rule in ipairs(model.rules) do
    result[index] = self:rule(rule, schema)
  end
  for index, rule in ipairs(result) do
    local level = index
    rule.levels = {}
    while tighter_level(result[level]) do
      table.insert(rule.levels, 1, level)
      level = tighter_level(result[level]) --[[@as integer]]
    end
  end
  return result, self:goals(schema)
end

return M
