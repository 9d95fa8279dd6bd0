--- `ir.grammar`: a language from tokens and rules. See docs/grammars.md.
---
--- In grammar/, notation.lua reads the rules, rules.lua resolves them, types.lua and places.lua
--- derive the schema, templates.lua the printer, and program.lua the matcher's tables.

local keys = require "irhost.keys"
local languages = require "irhost.language"
local native = require "irhost.native"
local program = require "irhost.grammar.program"
local rules = require "irhost.grammar.rules"
local types = require "irhost.grammar.types"

local M = {}

---@class ir.GrammarSpec
---@field name string
---@field extensions? string[]
---@field comment? string what starts a comment that a pass adds
---@field tokens? { [1]: string, [2]: string, ignore?: boolean }[]
---@field rules { [1]: string, [2]: string, operators?: ir.OperatorLevel[] }[]

---@class grammar.Model
---@field ignores_spaces boolean
---@field ignores_lines boolean

local KEYS =
  { name = "string", extensions = "table", comment = "string", tokens = "table", rules = "table" }
local ROW_KEYS =
  { token = { "string", ignore = "boolean" }, rule = { "string", operators = "table" } }

--- The type that stands for `$NAME` in a pattern.
local HOLE =
  { name = "(hole)", fields = { { name = "name", kind = "string" } }, template = "{name}" }

--- Scripts run afresh for each file, but a grammar is compiled once, and lasts as long as the trees
--- that use it.
---@type table<string, ir.Language>
local compiled = {}

---@param spec ir.GrammarSpec
local function check(spec)
  keys.check(spec, KEYS, "a grammar")
  if not spec.name or not (spec.rules or {})[1] then
    native.fail "a grammar needs a name and at least one rule"
  elseif pcall(native.language, spec.name) then
    native.fail(("%s is the name of a built-in language"):format(spec.name))
  end
  keys.check(spec.extensions or {}, { "string" }, "a grammar's list of extensions")
  for what, row_keys in pairs(ROW_KEYS) do
    local rows = spec[what .. "s"] or {}
    keys.check(rows, { "table" }, ("a grammar's list of %ss"):format(what))
    for index, row in ipairs(rows) do
      keys.check(row, row_keys, ("%s %d"):format(what, index))
      if #row ~= 2 then
        native.fail(("%s %d must be { name, text }"):format(what, index))
      end
    end
  end
end

--- A text that only equal data gives.
---@param value any
---@return string
local function fingerprint(value)
  if type(value) ~= "table" then
    return ("%q"):format(tostring(value))
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = key .. "=" .. fingerprint(item)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

--- Finds a text for each token, so that one with no label can be printed.
---@param model grammar.Model
---@param lexer userdata
local function find_samples(model, lexer)
  for kind, token in next, model.tokens do
    local bare = (token.pattern or ""):gsub("^%(%?i%)", ""):gsub("\\b", ""):gsub("\\(%p)", "%1")
    token.sample = token.literal
    for _, text in ipairs { "\n", bare, bare:match "^%[(.)" or "", bare:match "^[^|]*", " " } do
      token.sample = token.sample or native.token_kind(lexer, text) == kind and text or nil
    end
  end
end

---@param spec ir.GrammarSpec
---@return ir.Language
local function compile(spec)
  local model = rules.resolve(spec)
  local lexer =
    native.lexer { tokens = table.move(model.tokens, rules.FIRST_TOKEN, model.last_kind, 1, {}) }
  local space, line_end = native.token_kind(lexer, " "), native.token_kind(lexer, "\n")
  model.ignores_spaces = model.tokens[space] ~= nil and model.tokens[space].ignore == true
  model.ignores_lines = model.tokens[line_end] ~= nil and model.tokens[line_end].ignore == true
  find_samples(model, lexer)
  local schema = types.of(model)
  local matcher_rules, goals = program.of(model, schema)
  table.insert(schema.types, HOLE)
  local extensions = {}
  for index, extension in ipairs(spec.extensions or { spec.name }) do
    extensions[index] = extension:lower():gsub("^%.?", ".", 1)
  end
  return languages.new(native.grammar {
    name = spec.name,
    extensions = table.concat(extensions, " "),
    comment = spec.comment,
    lexer = lexer,
    line_end = model.tokens[line_end] and not model.ignores_lines and line_end,
    ignores_spaces = model.ignores_spaces,
    rules = matcher_rules,
    goals = goals,
    types = schema.types,
    categories = schema.categories,
    expression_statement = schema.expression_statement,
    forms = schema.forms,
    brackets = schema.brackets,
  })
end

--- `ir.grammar { name =, tokens =, rules = }`
---@param spec ir.GrammarSpec
---@return ir.Language
function M.new(spec)
  check(spec)
  local key = fingerprint(spec)
  compiled[key] = compiled[key] or compile(spec)
  return languages.prefer(compiled[key])
end

return M
