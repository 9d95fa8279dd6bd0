--- Resolves the names in a grammar's rules, and decides what each alternative makes: a node of its
--- own, or the one node that it matches.

local native = require "irhost.native"
local notation = require "irhost.grammar.notation"
local operators = require "irhost.operators"

local M = {}

---@class grammar.Token
---@field name string as messages give it
---@field pattern? string
---@field literal? string
---@field ignore? boolean
---@field sample? string a text that it matches

---@class grammar.Alternative
---@field body grammar.Expression
---@field type? string of the node that it builds
---@field passes? grammar.Expression else the part of the body whose node it passes on
---@field symbols? string[] its operators, if it comes from a table of them
---@field places? table<string, grammar.Rule> what fits each field, if not all that it matches

---@class grammar.Rule
---@field name string
---@field index integer
---@field alternatives grammar.Alternative[]
---@field is_level? boolean it comes from a table of operators, and has no name of its own
---@field grows_once? boolean

---@class grammar.Model
---@field tokens table<integer, grammar.Token> by kind
---@field last_kind integer
---@field rules grammar.Rule[] the root first

--- Kinds of token that every grammar has: see host/lang/grammar/lexer.h.
M.HOLE, M.HOLES, M.FIRST_TOKEN = 2, 3, 4

---@class grammar.Resolver
---@field model grammar.Model
---@field kinds table<string, integer> by a token's name, or a literal in quotes
---@field texts table<string, grammar.Expression>
---@field specs table<string, table>
---@field resolved table<string, grammar.Rule>
---@field plain table<grammar.Expression, boolean>
---@field names string[]
---@field current string
local Resolver = {}
Resolver.__index = Resolver

---@param format string
---@param ... any
function Resolver:fail(format, ...)
  native.fail(("rule %s: " .. format):format(self.current, ...))
end

---@param token grammar.Token
---@return integer kind
function Resolver:add_token(token)
  local model = self.model
  model.last_kind = model.last_kind + 1
  model.tokens[model.last_kind], self.kinds[token.name] = token, model.last_kind
  return model.last_kind
end

---@param text string
---@return integer kind
function Resolver:literal(text)
  if text == "" or text:find "[%z\1]" then
    self:fail "a literal cannot be empty, or hold the bytes 0 or 1"
  end
  local name = text == "\n" and "a line end" or "'" .. text .. "'"
  return self.kinds[name] or self:add_token { name = name, literal = text }
end

--- The text of the rule that a name stands for.
---@param part grammar.Expression
---@return grammar.Expression?
function Resolver:text_of(part)
  return part.code == "name" and not part.is_stored and self.texts[part.text] or nil
end

--- Whether an expression stores nothing, so that a rule of it can be written out where it is used.
---@param expression grammar.Expression
---@return boolean
function Resolver:is_plain(expression)
  return not notation.parts(expression, function(part)
    local text = self:text_of(part)
    if not text then
      return part.code == "label" or part.is_stored
    elseif self.plain[text] == nil then
      self.plain[text] = false -- a rule that needs itself is not
      self.plain[text] = not self.specs[part.text].operators and self:is_plain(text)
    end
    return not self.plain[text]
  end)[1]
end

--- Whether an expression is a choice of single tokens, such as `'+' | '-'`.
---@param expression grammar.Expression
---@return boolean
function Resolver:is_word(expression)
  local text = self:text_of(expression)
  if text then
    return self:is_plain(expression) and self:is_word(text)
  end
  for _, operand in ipairs(expression) do
    if expression.code ~= "choice" or not self:is_word(operand) then
      return false
    end
  end
  return expression.code ~= "sequence"
end

--- The rule of a name. It is resolved in its turn.
---@param name string
---@return grammar.Rule
function Resolver:rule(name)
  self.resolved[name] = self.resolved[name] or self:new_rule(name)
  return self.resolved[name]
end

---@param name string
---@return grammar.Rule
function Resolver:new_rule(name)
  local rules = self.model.rules
  rules[#rules + 1] = { name = name, index = #rules + 1, alternatives = {} }
  return rules[#rules]
end

---@param part grammar.Expression a name
---@param label? string
---@return grammar.Expression
function Resolver:resolve_name(part, label)
  local text, kind = self:text_of(part), self.kinds[part.text]
  if text and self:is_plain(part) and (not label or self:is_word(part)) then
    return self:resolve(text, label)
  elseif text then
    return { code = "rule", rule = self:rule(part.text), label = label }
  elseif not kind then
    local what = part.is_stored and "token" or "rule or token"
    self:fail("there is no %s '%s'%s", what, part.text, native.suggest(part.text, self.names))
  elseif self.model.tokens[kind].ignore then
    self:fail("the token %s is ignored, so no rule can match it", part.text)
  end
  return { code = "token", tokens = { kind }, label = label, is_stored = part.is_stored }
end

--- A label on a sequence is for its rules and `@` tokens or, if it has none, for all of it.
---@param sequence grammar.Expression
---@return table<grammar.Expression, boolean>? those of its operands that have them
function Resolver:wanting_label(sequence)
  local wanting = {}
  for _, operand in ipairs(sequence) do
    wanting[operand] = not operand.is_separator and not self:is_plain(operand) or nil
  end
  return next(wanting) and wanting or nil
end

--- A copy with no names, in which labels are on the tokens and rules themselves.
---@param part grammar.Expression
---@param label? string
---@return grammar.Expression
function Resolver:resolve(part, label)
  if part.code == "literal" then
    return { code = "token", tokens = { self:literal(part.text) }, label = label }
  elseif part.code == "name" then
    return self:resolve_name(part, label)
  elseif part.code == "label" then
    return self:resolve(part[1], part.text)
  end
  label = not (part.is_separator or part.code == "not" or part.code == "and") and label or nil
  local wanting = label and part.code == "sequence" and self:wanting_label(part)
  local result, tokens = { code = part.code }, {}
  for index, operand in ipairs(part) do
    local each = self:resolve(operand, (not wanting or wanting[operand]) and label or nil)
    result[index] = each
    if tokens and each.code == "token" and each.label == result[1].label then
      table.move(each.tokens, 1, #each.tokens, #tokens + 1, tokens)
    else
      tokens = nil
    end
  end
  for index = 2, tokens and label and part.code == "sequence" and #result or 0 do
    result[index].continues = true
  end
  if tokens and part.code == "choice" then
    return {
      code = "token",
      tokens = tokens,
      label = result[1].label,
      is_stored = result[1].is_stored,
    }
  end
  return result
end

---@param part grammar.Expression
---@return boolean
local function is_unlabelled(part)
  return not part.label and (part.code == "rule" or part.is_stored == true)
end

--- Whether an expression always matches exactly one rule.
---@param part grammar.Expression
---@return boolean
local function is_one_rule(part)
  for _, operand in ipairs(part) do
    if not is_one_rule(operand) then
      return false
    end
  end
  return part.code == "rule" or part.code == "choice"
end

--- The one part of an alternative that gives a node, if the rest is only brackets.
---@param body grammar.Expression
---@return grammar.Expression?
local function passed_part(body)
  local found = {}
  for _, part in ipairs(body.code == "sequence" and body or { body }) do
    found[#found + 1] = notation.parts(part, is_unlabelled)[1] and part or nil
  end
  return #found == 1 and is_one_rule(found[1]) and found[1] or nil
end

---@param written grammar.Expression
---@param is_only boolean whether the rule has no other
---@return grammar.Alternative
function Resolver:alternative(written, is_only)
  local body = self:text_of(written) and { code = "rule", rule = self:rule(written.text) }
    or self:resolve(written)
  local unlabelled = notation.parts(body, is_unlabelled)
  if not notation.labelled(body)[1] then
    if passed_part(body) then
      return { body = body, passes = passed_part(body) }
    elseif body.code == "token" and not (is_only and written.code == "literal") then
      body.label, unlabelled = "value", {}
    elseif #unlabelled == 1 and unlabelled[1].is_stored then
      table.remove(unlabelled).label = "value"
    end
  end
  for _, part in ipairs(unlabelled) do
    local name = part.rule and part.rule.name or "@" .. self.model.tokens[part.tokens[1]].name
    self:fail("what %s matches would be lost: give it a label, as in name:%s", name, name)
  end
  return { body = body, type = self.current }
end

--- What may follow an operator: `tighter`, or a prefix operator that binds more loosely.
---@param tighter grammar.Rule
---@param prefixes grammar.Rule[]
---@param label string
---@return grammar.Expression
local function operand_after(tighter, prefixes, label)
  local choice = { code = "choice", { code = "rule", rule = tighter, label = label } }
  for _, rule in ipairs(prefixes) do
    choice[#choice + 1] = { code = "rule", rule = rule, label = label }
  end
  return #choice > 1 and choice or choice[1]
end

---@param what string
---@param name string
local function check_name(what, name)
  if not name:find "^[%a_][%w_]*$" or name == "Node" then
    native.fail(("'%s' cannot be the name of a %s"):format(name, what))
  end
end

--- Fills `rule` with one level of operators, over the level `tighter`.
---@param rule grammar.Rule
---@param level ir.Operators
---@param tighter grammar.Rule
---@param prefixes grammar.Rule[] the looser levels' prefix operators, to which it adds its own
function Resolver:add_level(rule, level, tighter, prefixes)
  local fixity, name = level.fixity, level.entries[1].type
  check_name("type", name)
  local operator, symbols = { code = "token", tokens = {}, label = "operator" }, {}
  for index, entry in ipairs(level.entries) do
    if not entry.symbol or entry.type ~= name then
      self:fail "each level of its operators names one type, and at least one operator"
    end
    operator.tokens[index], symbols[index] = self:literal(entry.symbol), entry.symbol
  end
  local places = {
    left = fixity == "left" and rule or tighter,
    right = fixity == "right" and rule or tighter,
    operand = rule,
  }
  local first = { code = "rule", rule = rule, label = fixity == "postfix" and "operand" or "left" }
  local body = fixity == "postfix" and { first, operator }
    or fixity == "prefix" and { operator, operand_after(rule, prefixes, "operand") }
    or { first, operator, operand_after(places.right, prefixes, "right") }
  body.code = "sequence"
  local built = { body = body, type = name, symbols = symbols, places = places }
  local below = { code = "rule", rule = tighter }
  rule.alternatives = { built, { body = below, passes = below } }
  rule.grows_once = fixity == "none"
  if fixity == "prefix" then
    local only_prefixed = self:new_rule(rule.name)
    only_prefixed.is_level, only_prefixed.alternatives = true, { built }
    prefixes[#prefixes + 1] = only_prefixed
  end
end

---@param rule grammar.Rule
function Resolver:fill(rule)
  self.current = rule.name
  local text, prefixes = self.texts[rule.name], {}
  for _, level in ipairs(operators.read(self.specs[rule.name].operators or {})) do
    local tighter = self:new_rule(rule.name)
    tighter.is_level = true
    self:add_level(rule, level, tighter, prefixes)
    rule = tighter
  end
  for index, written in ipairs(text) do
    rule.alternatives[index] = self:alternative(written, #text == 1)
  end
end

---@param what string
---@param name string
---@param taken table<string, any>
function Resolver:declare(what, name, taken)
  check_name(what, name)
  if taken[name] then
    native.fail(("there are two %ss called %s"):format(what, name))
  end
  self.names[#self.names + 1] = name
end

---@param spec ir.GrammarSpec
---@return grammar.Model
function M.resolve(spec)
  local model = { tokens = {}, last_kind = M.FIRST_TOKEN - 1, rules = {} }
  local self = { model = model, kinds = {}, texts = {}, specs = {}, resolved = {}, names = {} }
  setmetatable(self, Resolver).plain = {}
  for _, token in ipairs(spec.tokens or {}) do
    self:declare("token", token[1], self.kinds)
    self:add_token { name = token[1], pattern = token[2], ignore = token.ignore }
  end
  for _, rule in ipairs(spec.rules) do
    self:declare("rule", rule[1], self.texts)
    self.texts[rule[1]], self.specs[rule[1]] = notation.read(rule[1], rule[2]), rule
  end
  -- A plain rule becomes a type only if some other needs its node.
  for index, rule in ipairs(spec.rules) do
    self.current = rule[1]
    if index == 1 or not self:is_plain { code = "name", text = rule[1] } then
      self:rule(rule[1])
    end
  end
  for _, rule in ipairs(spec.rules) do
    self.current = rule[1]
    self:resolve(self.texts[rule[1]])
  end
  for _, rule in ipairs(model.rules) do
    if not rule.is_level then
      self:fill(rule)
    end
  end
  return model
end

return M
