--- Patterns over defining operations, and the greedy driver that applies rewrites until none applies.

local attributes = require "mlir.lib.attributes"
local build = require "mlir.lib.build"
local graph = require "mlir.lib.graph"
local native = require "irhost.native"

local core = native.mlir()

local M = {}

local REWRITES_PER_OPERATION = 100

--- `{ "arith.muli", "$X", { "arith.constant", value = "$K" } }`: a name, a pattern for each operand
--- if any are given, and the values of attributes. `as = "$OP"` captures the operation.
---@alias mlir.Pattern table

--- The name that each string in a pattern captures under, or false.
---@type table<string, string|false>
local names = setmetatable({}, {
  __index = function(self, text)
    self[text] = text:match "^%$([%u_][%u%d_]*)$" or false
    return self[text]
  end,
})

---@param captures ir.Captures
---@param pattern any
---@param found any
---@return boolean
local function capture(captures, pattern, found)
  local name = type(pattern) == "string" and names[pattern]
  if name == "_" then
    return true
  elseif name and captures[name] == nil then
    captures[name] = found
    return found ~= nil
  end
  local wanted = pattern
  if name then
    wanted = captures[name]
  end
  return found == wanted and (found ~= 0 or 1 / found == 1 / wanted)
end

--- Matches all that remains, so that a commutative operation can try its other order if that fails.
---@alias mlir.Continuation (fun(): boolean)?

local match_operation

---@param operands mlir.Value[]
---@param first integer
---@param pattern mlir.Pattern
---@param captures ir.Captures
---@param go_on mlir.Continuation
---@return boolean
local function match_operands(operands, first, pattern, captures, go_on)
  for index = first, #pattern - 1 do
    local value, wanted = operands[index], pattern[index + 1]
    local kind = type(wanted)
    if kind == "table" then
      local op = graph.definition(value)
      return op ~= nil
        and match_operation(op, wanted, captures, function()
          return match_operands(operands, index + 1, pattern, captures, go_on)
        end)
    elseif kind == "function" then
      if not wanted(value) then
        return false
      end
    elseif kind == "number" or kind == "boolean" then
      if not capture(captures, wanted, graph.constant(value)) then
        return false
      end
    elseif not capture(captures, wanted, value) then
      return false
    end
  end
  return not go_on or go_on()
end

---@param operands mlir.Value[]
---@param pattern mlir.Pattern
---@param captures ir.Captures
---@param go_on mlir.Continuation
---@return boolean
local function match_either_order(operands, pattern, captures, go_on)
  local earlier = next(captures) and {}
  for name in next, captures do
    earlier[name] = true
  end
  if match_operands(operands, 1, pattern, captures, go_on) then
    return true
  end
  for name in next, captures do
    if not (earlier and earlier[name]) then
      captures[name] = nil
    end
  end
  return match_operands({ operands[2], operands[1] }, 1, pattern, captures, go_on)
end

---@param op mlir.Operation
---@param pattern mlir.Pattern
---@param captures ir.Captures
---@param go_on mlir.Continuation
---@return boolean
function match_operation(op, pattern, captures, go_on)
  local operands = op.operands
  if op.type ~= pattern[1] or (#pattern > 1 and #operands ~= #pattern - 1) then
    return false
  end
  for key, wanted in next, pattern do
    if
      type(key) == "string"
      and not capture(captures, wanted, key == "as" and op or attributes.get(op, key))
    then
      return false
    end
  end
  if #pattern == 3 and core.has(op, "commutative") then
    return match_either_order(operands, pattern, captures, go_on)
  end
  return match_operands(operands, 1, pattern, captures, go_on)
end

--- The captures, if an operation or the definition of a value matches.
---@param subject mlir.Operation|mlir.Value
---@param pattern mlir.Pattern
---@return ir.Captures?
function M.match(subject, pattern)
  local captures = {}
  if subject:is "Value" then
    ---@cast subject mlir.Value
    return match_operands({ subject }, 1, { "", pattern }, captures) and captures or nil
  end
  return match_operation(subject --[[@as mlir.Operation]], pattern, captures) and captures or nil
end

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
    local captures = {}
    if not match_operation(op, pattern, captures) or (where and not where(captures, op)) then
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
      native.mlir_push(queue, builder and builder.made)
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
