--- Reads the text of a rule.
---
---     choice    sequence ('|' sequence)*
---     sequence  labelled*
---     labelled  (NAME ':' | '!' | '&')? repeated
---     repeated  primary ('?' | '*' | '+' | '**' primary | '++' primary)?
---     primary   LITERAL | '@'? NAME | '(' choice ')'

local native = require "irhost.native"

local M = {}

--- "literal", "name" and "label" last only until rules.lua has made them "token" and "rule".
---@class grammar.Expression
---@field code "literal"|"name"|"label"|"token"|"rule"|"sequence"|"choice"|"option"|"repeat"|"not"|"and"
---@field [integer] grammar.Expression its operands
---@field text string of a literal, a name or a label
---@field is_stored? boolean it was written `@Name`
---@field is_separator? boolean
---@field tokens integer[] the kinds that a token takes
---@field rule grammar.Rule
---@field label? string
---@field continues? boolean a token that adds to the text of the one before

local ESCAPES = { n = "\n", r = "\r", t = "\t" }

---@param name string of the rule
---@param text string
---@return grammar.Expression choice
function M.read(name, text)
  local at = 1

  ---@param pattern string with one capture
  ---@return string?
  local function accept(pattern)
    local found, after = text:match("^%s*" .. pattern .. "()", at)
    at = after or at
    return found
  end

  ---@param what string
  ---@return any never
  local function expected(what)
    local rest = text:match("^%s*(.?.?.?.?.?.?.?.?.?.?.?.?)", at)
    local found = rest == "" and "the end" or "'" .. rest .. "'"
    return native.fail(("rule %s: expected %s, found %s"):format(name, what, found))
  end

  ---@param quote string
  ---@return string
  local function literal(quote)
    local parts = {}
    while text:sub(at, at) ~= quote do
      local escaped = text:match("^\\(.)", at)
      if at > #text then
        expected("the closing " .. quote)
      end
      parts[#parts + 1] = ESCAPES[escaped] or escaped or text:sub(at, at)
      at = at + (escaped and 2 or 1)
    end
    at = at + 1
    return table.concat(parts)
  end

  local choice

  ---@return grammar.Expression
  local function primary()
    local quote = accept "(['\"])"
    if quote then
      return { code = "literal", text = literal(quote) }
    elseif accept "(%()" then
      local inner = choice()
      return accept "(%))" and inner or expected "')'"
    end
    local is_stored = accept "(@)" ~= nil
    local word = accept "([%a_][%w_]*)" or expected "a name, a literal or '('"
    return { code = "name", text = word, is_stored = is_stored }
  end

  ---@return grammar.Expression
  local function repeated()
    local item = primary() ---@type table
    local suffix = accept "(%*%*)" or accept "(%+%+)" or accept "([?*+])"
    if suffix == "**" or suffix == "++" then
      local separator = { code = "sequence", is_separator = true, primary() }
      local more = { code = "repeat", { code = "sequence", separator, item } }
      item = { code = "sequence", item, more }
    elseif suffix == "+" then
      item = { code = "sequence", item, { code = "repeat", item } }
    end
    local around = suffix == "*" and "repeat" or (suffix == "?" or suffix == "**") and "option"
    return around and { code = around, item } or item
  end

  ---@return grammar.Expression
  local function labelled()
    local look = accept "([!&])"
    if look then
      return { code = look == "!" and "not" or "and", repeated() }
    end
    local label = accept "([%a_][%w_]*)%s*:"
    return label and { code = "label", text = label:gsub("(.)_$", "%1"), repeated() } or repeated()
  end

  ---@return grammar.Expression
  function choice()
    local result = { code = "choice" }
    repeat
      local sequence = { code = "sequence" }
      while text:find("^%s*[^%s|)]", at) do
        sequence[#sequence + 1] = labelled()
      end
      result[#result + 1] = #sequence == 1 and sequence[1] or sequence
    until not accept "(|)"
    return #result == 1 and result[1] or result
  end

  local result = choice()
  if text:find("%S", at) then
    expected "the end"
  end
  return result.code == "choice" and result or { code = "choice", result }
end

--- Appends to `found` the parts of an expression for which `test` holds, outermost only. What is
--- only looked at, by `!` or `&`, is left out.
---@param expression grammar.Expression
---@param test fun(part: grammar.Expression): any
---@param found? grammar.Expression[]
---@return grammar.Expression[] found
function M.parts(expression, test, found)
  found = found or {}
  if test(expression) then
    found[#found + 1] = expression
  elseif expression.code ~= "not" and expression.code ~= "and" then
    for _, operand in ipairs(expression) do
      M.parts(operand, test, found)
    end
  end
  return found
end

--- The tokens and rules in an expression that have a label, or that have this one.
---@param expression grammar.Expression
---@param label? string
---@return grammar.Expression[]
function M.labelled(expression, label)
  return M.parts(expression, function(part)
    return part.label and (not label or part.label == label)
  end)
end

--- How often a label is matched, at least and at most.
---@param part grammar.Expression
---@param label string
---@return number least
---@return number most
function M.occurrences(part, label)
  local least = part.label == label and not part.continues and 1 or 0
  local most = least
  for index, operand in ipairs(part.code ~= "not" and part.code ~= "and" and part or {}) do
    local low, high = M.occurrences(operand, label)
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

return M
