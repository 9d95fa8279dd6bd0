--- The `rules` of a pass: checking their form, and running them on a file.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

---@alias ir.Captures table<string, any>

---@class ir.Rule
---@field [1] string the pattern
---@field [2] string|fun(captures: ir.Captures, node: ir.Node, file: ir.File): any
---@field where? fun(captures: ir.Captures, node: ir.Node, file: ir.File): any

---@param rule any
---@param index any
function M.check(rule, index)
  local is_rule = math.type(index) and type(rule) == "table" and type(rule[1]) == "string"
  if not is_rule or (type(rule[2]) ~= "string" and type(rule[2]) ~= "function") then
    native.fail(("rule %s must be { pattern, replacement }"):format(index))
  end
  for key, value in next, rule do
    if key ~= 1 and key ~= 2 and (key ~= "where" or type(value) ~= "function") then
      native.fail(("rule %d has '%s'; it may have only `where`, a function"):format(index, key))
    end
  end
end

---@param pass ir.Pass
---@param file ir.File
function M.run(pass, file)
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

return M
