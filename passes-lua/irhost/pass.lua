--- Passes: checking one, finding the languages that it applies to, and running it on a file.

local keys = require "irhost.keys"
local languages = require "irhost.language"
local native = require "irhost.native"

local M = {
  --- Called around each pass that runs on a file, if it is set.
  ---@type (fun(pass: ir.Pass, file: ir.File, run: fun(pass: ir.Pass, file: ir.File)))?
  observer = nil,
}

---@class ir.Pass
---@field name? string
---@field description? string
---@field language? string|ir.Language
---@field readonly? boolean
---@field phase? "check"|"optimise"
---@field after? string[]
---@field before? string[]
---@field requires? string[]
---@field refuses? string[] types and categories that it cannot handle
---@field rules? ir.Rule[]
---@field visit? ir.Visitor
---@field run? fun(root: ir.Node, file: ir.File): ir.Node?
---@field whole_program? fun(files: ir.File[])
---@field report? fun(values: any[])
---@field tests? ir.Test[]
---@field query? string for `--find`: all that `run` looks for
---@field members? ir.Pass[] of a fixpoint, which its `run` runs
---@field compiled? table<ir.Language, userdata> its rules, compiled to outlast each file

local Pass = { __name = "pass" }

local KEYS = {
  name = "string",
  description = "string",
  language = "string or table",
  readonly = "boolean",
  phase = "string",
  after = "table",
  before = "table",
  requires = "table",
  refuses = "table",
  rules = "table",
  visit = "table",
  run = "function",
  whole_program = "function",
  report = "function",
  tests = "table",
}

--- `ir.pass { ... }`
---@param spec ir.Pass
---@return ir.Pass
function M.new(spec)
  keys.check(spec, KEYS, "a pass")
  local pass = { compiled = {} }
  for key, value in next, spec do
    pass[key] = value
  end
  for index, rule in next, spec.rules or {} do
    require("irhost.rules").check(rule, index)
  end
  if spec.phase and spec.phase ~= "check" and spec.phase ~= "optimise" then
    native.fail(("a pass's 'phase' is 'check' or 'optimise', not '%s'"):format(spec.phase))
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
  return not (pass.visit or pass.report or pass.whole_program or (pass.run and not pass.query))
end

--- Fails unless the pass applies to the language. Returns the patterns without a match of which it
--- does nothing, or nil if it may do something in any file.
---@param pass ir.Pass
---@param language ir.Language
---@param lasting? boolean whether what is compiled now outlasts each file
---@return string[]?
function M.prepare(pass, language, lasting)
  local own = pass.language --[[@as ir.Language?]]
  if own and own.name ~= language.name and own.name ~= language.base then
    error(("this is a pass for %s, not for %s"):format(own.name, language.name), 0)
  end
  if pass.query then
    return native.check_query(language.handle, pass.query) and { pass.query } or nil
  end
  for _, member in ipairs(pass.members or {}) do
    M.prepare(member, language, lasting)
  end
  local patterns = {}
  if pass.rules then
    local compiled = native.rules(language.handle, pass.rules)
    pass.compiled[language] = lasting and compiled or pass.compiled[language]
    for index, rule in ipairs(pass.rules) do
      patterns[index] = rule[1]
    end
  end
  if pass.visit then
    native.check_visitor(language.handle, pass.visit)
  end
  return pass.rules
      and not (pass.visit or pass.run or pass.whole_program or pass.refuses)
      and patterns
    or nil
end

--- Reports the first node of each type that the pass cannot handle. Returns whether there was none.
---@param pass ir.Pass
---@param file ir.File
---@return boolean
function M.admits(pass, file)
  local admitted = true
  for _, name in ipairs(pass.refuses or {}) do
    local node = file.root:find(name)()
    if node then
      node:error(("%s cannot handle a %s"):format(pass.name, name))
      admitted = false
    end
  end
  return admitted
end

---@param pass ir.Pass
---@param file ir.File
local function run(pass, file)
  local own = pass.language --[[@as ir.Language?]]
  native.begin_pass(pass.readonly, own and own.name == languages.named(file.language).base)
  if not M.admits(pass, file) then
    return
  end
  if pass.rules then
    require("irhost.rules").run(pass, file)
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

--- Runs its rules, its visitor and its `run`, in that order.
---@param pass ir.Pass
---@param file ir.File
---@return boolean right whether the file is still without errors
---@return integer edits how many it has had in all
function M.run(pass, file)
  if M.observer then
    M.observer(pass, file, run)
  else
    run(pass, file)
  end
  local errors, edits = native.begin_pass(false)
  return errors == 0, edits
end

return M
