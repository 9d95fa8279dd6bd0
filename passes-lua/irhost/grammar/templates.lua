--- Turns the rule of a type into the template that its new nodes are printed from: see
--- host/print/template.h. Of what has no label, it prints the least that the rule allows.

local notation = require "irhost.grammar.notation"

local M = {}

local NO_SPACE_AFTER = { ["("] = true, ["["] = true, ["."] = true, ["\n"] = true }
local NO_SPACE_BEFORE = { [")"] = true, ["]"] = true, ["."] = true, ["\n"] = true }
for mark in (",;:"):gmatch "." do
  NO_SPACE_BEFORE[mark] = true
end

--- What stands for a field where the text of a token would.
local FIELD = "\1"

--- Appends the texts of the fewest tokens that an expression with no labels matches.
---@param model grammar.Model
---@param part grammar.Expression
---@param words string[]
---@return string[] words
local function least_words(model, part, words)
  if part.code == "token" then
    words[#words + 1] = model.tokens[part.tokens[1]].sample
  end
  for index = 1, part.code == "sequence" and #part or part.code == "choice" and 1 or 0 do
    least_words(model, part[index], words)
  end
  return words
end

--- The words of a sequence before the first part for which `test` holds, and after the last.
---@param model grammar.Model
---@param body grammar.Expression
---@param test fun(part: grammar.Expression): any
---@return string[] before
---@return string[] after
local function words_around(model, body, test)
  local before, after = {}, nil
  for _, part in ipairs(body.code == "sequence" and body or {}) do
    if test(part) then
      after = {}
    else
      least_words(model, part, after or before)
    end
  end
  return before, after or {}
end

--- What an alternative that passes a node on has before and after it.
---@param model grammar.Model
---@param alternative grammar.Alternative
---@return string open
---@return string close
function M.brackets(model, alternative)
  local before, after = words_around(model, alternative.body, function(part)
    return part == alternative.passes
  end)
  return table.concat(before, " "), table.concat(after, " ")
end

---@param part grammar.Expression
---@return grammar.Expression?
local function first_labelled(part)
  return notation.labelled(part)[1]
end

---@class grammar.Writer
---@field model grammar.Model
---@field type grammar.Type
---@field text string
---@field previous? string the last word, or FIELD
---@field layout? string what must come before the next word
---@field optional_start? string the text, when all of it was optional: a space then belongs inside
---@field done table<grammar.Field, boolean> the lists that are printed
---@field whole grammar.Expression the alternative that is being written
local Writer = {}
Writer.__index = Writer

--- A writer that goes on from here, with no text yet.
---@return grammar.Writer
function Writer:branch()
  local other = setmetatable({}, Writer)
  for key, value in next, self do
    other[key] = value
  end
  other.text, other.done = "", setmetatable({}, { __index = self.done })
  return other
end

---@param text string
---@param word string
function Writer:put(text, word)
  local previous = self.previous
  local is_call = previous == FIELD and (word == "(" or word == "[")
  local is_spaced = previous and not (NO_SPACE_AFTER[previous] or NO_SPACE_BEFORE[word] or is_call)
  local layout = self.layout or is_spaced and self.model.ignores_spaces and " " or ""
  if self.text == self.optional_start and layout == " " then
    self.text, layout = self.text:gsub("{endif}$", " %0"), ""
  end
  self.text = self.text .. layout .. text
  self.previous, self.layout = word, nil
end

---@param words string[]
function Writer:put_words(words)
  for _, word in ipairs(words) do
    self:put(word == "\n" and word or "\1" .. word .. "\1", word)
  end
end

--- What the loop of a list has before and after each item.
---@param list grammar.Field
---@return string[] before
---@return string[] after
function Writer:around_items(list)
  local loop = notation.parts(self.whole, function(part)
    local first = part.code == "repeat" and first_labelled(part)
    return first and self.type.named[first.label].holder == list
  end)[1]
  return words_around(self.model, loop and loop[1] or { code = "choice" }, first_labelled)
end

--- Nodes that only a `;` or nothing separates get a line each, unless they are in parentheses.
---@param list grammar.Field
---@return boolean is_indented
function Writer:put_list(list)
  local before, after = self:around_items(list)
  local separator = table.concat(table.move(before, 1, #before, #after + 1, after), " ")
  local on_lines = separator == "\n"
    or (separator == "" or separator == ";")
      and self.model.ignores_lines
      and not list.has_tokens
      and not NO_SPACE_AFTER[self.previous or ""]
  local is_indented = on_lines and self.previous ~= nil and self.previous ~= "\n"
  local layout = on_lines and "\n"
    or self.model.ignores_spaces and not NO_SPACE_AFTER[separator] and " "
    or ""
  self.layout = is_indented and self.model.ignores_lines and "\n  " or self.layout
  separator = separator:gsub("\n", ""):gsub("[{}]", "\\%0") .. layout
  self:put(("{%s_:%s}"):format(list.name, separator), FIELD)
  self.done[list], list.is_on_lines = true, on_lines
  return is_indented and self.model.ignores_lines
end

---@param part grammar.Expression
function Writer:put_field(part)
  local field = self.type.named[part.label].holder
  if field.kind ~= "list" and not part.continues then
    -- The last `_` keeps a label such as `else` from being read as a tag.
    self:put(("{%s_}"):format(field.name), FIELD)
    local is_prefix = field.name == "operator" and field.index == 1
    self.layout = is_prefix and "" or nil
  elseif field.kind == "list" and not self.done[field] then
    local _, after = self:around_items(field)
    self.layout = self:put_list(field) and not after[1] and "\n" or nil
  end
end

---@param test string
---@param write fun(inner: grammar.Writer)
function Writer:put_section(test, write)
  local inner = self:branch()
  write(inner)
  self.text = ("%s{if %s}%s{endif}"):format(self.text, test, inner.text)
  self.optional_start = not self.previous and self.text or nil
  self.previous, self.layout = inner.previous, inner.layout
  for list in next, inner.done do
    self.done[list] = true
  end
end

---@param loop grammar.Expression
---@param list grammar.Field
function Writer:put_loop(loop, list)
  local before, after = self:around_items(list)
  local inside, all = notation.labelled(loop, list.name), notation.labelled(self.whole, list.name)
  local function write(writer)
    writer:put_words(before)
    local is_indented = writer:put_list(list)
    -- In `(item ',')* item` the comma only separates.
    writer:put_words(all[#all] == inside[#inside] and after or {})
    writer.layout = is_indented and "\n" or nil
  end
  if before[1] or after[1] then
    self:put_section(list.name .. "_", write)
  else
    write(self)
  end
end

--- Tests that tell a branch from the later ones: one, or else one for each optional label.
---@param branches grammar.Expression[]
---@param index integer
---@return string[]
function Writer:tests_for(branches, index)
  local tests = {}
  for _, part in ipairs(notation.labelled(branches[index])) do
    local is_shared = false
    for later = index + 1, #branches do
      is_shared = is_shared or notation.labelled(branches[later], part.label)[1] ~= nil
    end
    local is_text = self.type.named[part.label].kind == "string"
    if not is_shared and notation.occurrences(branches[index], part.label) > 0 then
      return { part.label .. "_" }
    elseif not is_shared then
      tests[#tests + 1] = part.label .. "_"
    end
    for _, kind in ipairs(is_shared and is_text and part.tokens or {}) do
      local literal = self.model.tokens[kind].literal
      tests[#tests + 1] = literal and part.label .. "_ == " .. literal:gsub("[{}]", "\\%0")
    end
  end
  return tests
end

--- Branches with more labels are tested first.
---@param choice grammar.Expression
function Writer:put_choice(choice)
  local branches, rank = table.move(choice, 1, #choice, 1, {}), {}
  for index, branch in ipairs(branches) do
    rank[branch] = index - #notation.labelled(branch) * #branches
  end
  table.sort(branches, function(a, b)
    return rank[a] < rank[b]
  end)
  local text, last = "", self
  for index, branch in ipairs(branches) do
    last = self:branch()
    last.whole = self.whole == choice and branch or self.whole
    last:write(branch)
    for _, test in ipairs(index < #branches and self:tests_for(branches, index) or {}) do
      text = ("%s{%sif %s}%s"):format(text, text == "" and "" or "else", test, last.text)
    end
  end
  text = text == "" and last.text or ("%s{else}%s{endif}"):format(text, last.text)
  self.text, self.previous, self.layout = self.text .. text, last.previous, last.layout
  for list in next, last.done do
    self.done[list] = true
  end
end

---@param part grammar.Expression
function Writer:write(part)
  local first = first_labelled(part)
  local field = first and self.type.named[first.label].holder
  if not field then
    self:put_words(least_words(self.model, part, {}))
  elseif part.label then
    self:put_field(part)
  elseif part.code == "choice" then
    self:put_choice(part)
  elseif part.code == "sequence" then
    for _, operand in ipairs(part) do
      self:write(operand)
    end
  elseif part.code == "repeat" and not self.done[field] then
    self:put_loop(part, field)
  elseif part.code == "option" and not self.done[field] then
    self:put_section(field.name .. "_", function(inner)
      inner:write(part[1])
    end)
  end
end

---@param model grammar.Model
---@param node_type grammar.Type
---@param whole grammar.Expression
---@return string
function M.of(model, node_type, whole)
  local writer = { model = model, type = node_type, text = "", done = {}, whole = whole }
  setmetatable(writer, Writer):write(whole)
  return writer.text
end

return M
