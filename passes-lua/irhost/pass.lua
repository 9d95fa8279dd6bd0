--- Passes: checking one, finding the languages that it applies to, and running it on a file.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

---@alias ir.Captures table<string, any>

---@class ir.Rule
---@field [1] string the pattern
---@field [2] string|fun(captures: ir.Captures, node: ir.Node, file: ir.File): any
---@field where? fun(captures: ir.Captures, node: ir.Node, file: ir.File): any

---@class ir.Pass
---@field name? string
---@field description? string
---@field language? string|ir.Language
---@field readonly? boolean
---@field rules? ir.Rule[]
---@field visit? ir.Visitor
---@field run? fun(root: ir.Node, file: ir.File): ir.Node?
---@field report? fun(values: any[])
---@field tests? table[]
---@field query? string for `--find`: all that `run` looks for
---@field compiled? table<ir.Language, userdata> its rules

local Pass = { __name = "pass" }

--- The keys of `ir.pass`, and the types that each takes.
local KEYS = {
  name = "string",
  description = "string",
  language = "string or table",
  readonly = "boolean",
  rules = "table",
  visit = "table",
  run = "function",
  report = "function",
  tests = "table",
}

---@param rule any
---@param index integer
local function check_rule(rule, index)
  local is_rule = type(rule) == "table" and type(rule[1]) == "string"
  if not is_rule or (type(rule[2]) ~= "string" and type(rule[2]) ~= "function") then
    native.fail(("rule %d must be { pattern, replacement }"):format(index))
  end
  for key, value in next, rule do
    if key ~= 1 and key ~= 2 and (key ~= "where" or type(value) ~= "function") then
      native.fail(("rule %d has '%s'; it may have only `where`, a function"):format(index, key))
    end
  end
end

--- `ir.pass { ... }`
---@param spec ir.Pass
---@return ir.Pass
function M.new(spec)
  if type(spec) ~= "table" then
    native.fail("ir.pass takes a table, not a " .. type(spec))
  end
  local pass = { compiled = {} }
  for key, value in next, spec do
    if not KEYS[key] then
      local known = {}
      for name in pairs(KEYS) do
        known[#known + 1] = name
      end
      native.fail(("a pass has no key '%s'%s"):format(key, native.suggest(tostring(key), known)))
    elseif not KEYS[key]:find(type(value), 1, true) then
      native.fail(("a pass's '%s' must be a %s, not a %s"):format(key, KEYS[key], type(value)))
    end
    pass[key] = value
  end
  for index, rule in next, spec.rules or {} do
    check_rule(rule, math.tointeger(index) or 0)
  end
  if type(spec.language) == "string" then
    pass.language = languages.named(spec.language --[[@as string]])
  end
  return setmetatable(pass, Pass)
end

---@param value any
---@return boolean
function M.is_pass(value)
  return getmetatable(value) == Pass
end

--- Whether a pass runs no Lua of its own on a file, so that it has nothing to start afresh.
---@param pass ir.Pass
---@return boolean
function M.is_pure(pass)
  for _, rule in ipairs(pass.rules or {}) do
    if rule.where or type(rule[2]) ~= "string" then
      return false
    end
  end
  return not pass.visit and not pass.report and (not pass.run or pass.query ~= nil)
end

--- Fails unless the pass applies to the language. Returns the patterns without a match of which it
--- does nothing, or nil if it may do something in any file.
---@param pass ir.Pass
---@param language ir.Language
---@return string[]?
function M.prepare(pass, language)
  local own = pass.language --[[@as ir.Language?]]
  if own and own.name ~= language.name and own.name ~= language.base then
    error(("this is a pass for %s, not for %s"):format(own.name, language.name), 0)
  end
  if pass.query then
    return native.check_query(language.handle, pass.query) and { pass.query } or nil
  end
  local patterns = {}
  if pass.rules then
    pass.compiled[language] = pass.compiled[language] or native.rules(language.handle, pass.rules)
    for index, rule in ipairs(pass.rules) do
      patterns[index] = rule[1]
    end
  end
  if pass.visit then
    native.check_visitor(language.handle, pass.visit)
  end
  return pass.rules and not pass.visit and not pass.run and patterns or nil
end

---@param pass ir.Pass
---@param file ir.File
local function run_rules(pass, file)
  local language = languages.named(file.language)
  local compiled = pass.compiled[language] or native.rules(language.handle, pass.rules)
  local step, state = native.run_rules(file.root, compiled)
  for index, node, captures in step, state do
    local rule = pass.rules[index]
    local replacement = rule[2]
    if not rule.where or rule.where(captures, node, file) then
      local result = type(replacement) == "string" or replacement(captures, node, file)
      if result and result ~= node then
        native.rewrite(state, result, replacement)
      end
    end
  end
end

--- Runs its rules, its visitor and its `run`, in that order.
---@param pass ir.Pass
---@param file ir.File
function M.run(pass, file)
  native.begin_pass(pass.readonly)
  if pass.rules then
    run_rules(pass, file)
  end
  if pass.visit then
    file.root:walk(pass.visit)
  end
  local root = pass.run and pass.run(file.root, file)
  if root and root ~= file.root then
    file.language = languages.of(native.set_root(root)).name
    file.root = root
  end
end

return M
