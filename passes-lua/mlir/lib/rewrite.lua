--- The greedy driver, which applies rewrites until none applies. Its queue is host/lang/mlir/worklist.h.

local build = require "mlir.lib.build"
local match = require "mlir.lib.match"
local native = require "irhost.native"

local M = {}

local REWRITES_PER_OPERATION = 100

---@alias mlir.Rewriter fun(op: mlir.Operation, builder: mlir.Builder): any

---@param op mlir.Operation
---@return mlir.Builder
local function builder_at(op)
  local builder = build.builder(op)
  builder.made = {}
  return builder
end

--- A function that tries a rule, and gives its result and the builder that it used, if any.
---@param rule table `{ pattern, replacement, where = }`
---@param number integer
---@return fun(op: mlir.Operation): any, mlir.Builder?
local function compile(rule, number)
  local pattern, replacement, where = rule[1], rule[2], rule.where
  if type(pattern) ~= "table" or type(pattern[1]) ~= "string" or not replacement then
    native.fail(("rule %d must be { pattern, replacement }"):format(number))
  end
  local name = type(replacement) == "string" and replacement:sub(2)
  return function(op)
    local captures = match.operation(op, pattern)
    if not captures or (where and not where(captures, op)) then
      return nil
    elseif name then
      return captures[name]
        or native.fail(("rule %d does not capture %s"):format(number, replacement))
    end
    local builder = builder_at(op)
    return replacement(captures, builder, op), builder
  end
end

--- The same for a rule under an operation's name.
---@param rewriter mlir.Rewriter
---@return fun(op: mlir.Operation): any, mlir.Builder?
local function compile_rewriter(rewriter)
  return function(op)
    local builder = builder_at(op)
    return rewriter(op, builder), builder
  end
end

--- Rewrites the operations under `root` until no rule applies, and removes those that die.
--- Returns how many rewrites there were.
---@param root ir.Node
---@param rules table
---@return integer
function M.rewrite(root, rules)
  local attempts, patterns, count = {}, {}, 0
  for key, rule in pairs(rules) do
    local has_pattern = type(key) == "number"
    attempts[#attempts + 1] = has_pattern and compile(rule, key) or compile_rewriter(rule)
    patterns[#attempts] = has_pattern and rule[1] or { key }
  end
  local queue, size = native.mlir_worklist(root, patterns)
  for op, number in native.mlir_next, queue do
    local result, builder = attempts[number](op)
    if result then
      if builder then
        native.mlir_push(queue, builder.made)
      end
      native.mlir_rewritten(queue)
      if result ~= true and result ~= op then
        op:replace(result)
      end
      native.mlir_push(queue, result == true and op or result)
      count = count + 1
    end
    if count > REWRITES_PER_OPERATION * (size + 10) then
      native.fail(("the rules never settle: they still rewrite %s"):format(op.type), op)
    end
  end
  return count
end

return M
