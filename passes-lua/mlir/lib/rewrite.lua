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

--- Captures are a chain of tables, so that an attempt that fails leaves none behind.
---@param captures ir.Captures
---@param pattern any
---@param found any
---@return ir.Captures?
local function capture(captures, pattern, found)
  local name = type(pattern) == "string" and pattern:match "^%$([%u_][%u%d_]*)$"
  if name == "_" then
    return captures
  elseif name and captures[name] == nil then
    return found ~= nil and setmetatable({ [name] = found }, { __index = captures }) or nil
  end
  local wanted = pattern
  if name then
    wanted = captures[name]
  end
  return found == wanted and (found ~= 0 or 1 / found == 1 / wanted) and captures or nil
end

---@alias mlir.Continuation fun(captures: ir.Captures): ir.Captures?

local match_operation

---@param value mlir.Value
---@param pattern any
---@param captures ir.Captures
---@param go_on mlir.Continuation
---@return ir.Captures?
local function match_value(value, pattern, captures, go_on)
  local kind = type(pattern)
  local more
  if kind == "table" then
    local op = graph.definition(value)
    return op and match_operation(op, pattern, captures, go_on)
  elseif kind == "function" then
    more = pattern(value) and captures
  elseif kind == "number" or kind == "boolean" then
    more = capture(captures, pattern, graph.constant(value))
  else
    more = capture(captures, pattern, value)
  end
  return more and go_on(more) or nil
end

---@param operands mlir.Value[]
---@param index integer
---@param pattern mlir.Pattern
---@param captures ir.Captures
---@param go_on mlir.Continuation
---@return ir.Captures?
local function match_operands(operands, index, pattern, captures, go_on)
  if index == #pattern then
    return go_on(captures)
  end
  return match_value(operands[index], pattern[index + 1], captures, function(more)
    return match_operands(operands, index + 1, pattern, more, go_on)
  end)
end

---@param op mlir.Operation
---@param pattern mlir.Pattern
---@param captures ir.Captures?
---@param go_on mlir.Continuation
---@return ir.Captures?
function match_operation(op, pattern, captures, go_on)
  local operands = op.operands
  if op.type ~= pattern[1] or (#pattern > 1 and #operands ~= #pattern - 1) then
    return nil
  end
  for key, wanted in next, pattern do
    if captures and type(key) == "string" then
      captures = capture(captures, wanted, key == "as" and op or attributes.get(op, key))
    end
  end
  return captures
    and (
      match_operands(operands, 1, pattern, captures, go_on)
      or #pattern == 3 and core.has(op, "commutative") and match_operands(
        { operands[2], operands[1] },
        1,
        pattern,
        captures,
        go_on
      )
      or nil
    )
end

---@param chain ir.Captures
---@return ir.Captures
local function flatten(chain)
  local captures = {}
  local name, value = next(chain)
  while name do
    captures[name], chain = value, getmetatable(chain).__index
    name, value = next(chain)
  end
  return captures
end

--- The captures, if an operation or the definition of a value matches.
---@param subject mlir.Operation|mlir.Value
---@param pattern mlir.Pattern
---@return ir.Captures?
function M.match(subject, pattern)
  local match = subject:is "Value" and match_value or match_operation
  return match(subject --[[@as any]], pattern, {}, flatten)
end

---@alias mlir.Rewriter fun(op: mlir.Operation, builder: mlir.Builder): any

--- A rewriter, and what its pattern asks of the first two operands. Testing that first makes
--- mlir.canonicalize several times as fast, as few rules get as far as a match.
---@class mlir.Rule
---@field run mlir.Rewriter
---@field first? string the name of the operation that defines it
---@field second? string
---@field is_repeated? boolean the two are one value

---@param pattern any
---@return string?
local function definer_of(pattern)
  local kind = type(pattern)
  return kind == "table" and pattern[1]
    or (kind == "number" or kind == "boolean") and "arith.constant"
    or nil
end

---@param rule table `{ pattern, replacement, where = }`
---@param number integer
---@return mlir.Rule
local function compile(rule, number)
  local pattern, replacement = rule[1], rule[2]
  if type(pattern) ~= "table" or not replacement then
    native.fail(("rule %d must be { pattern, replacement }"):format(number))
  end
  local function run(op, builder)
    local captures = match_operation(op, pattern, {}, flatten)
    if not captures or (rule.where and not rule.where(captures, op)) then
      return nil
    elseif type(replacement) == "string" then
      return captures[replacement:sub(2)]
        or native.fail(("rule %d does not capture %s"):format(number, replacement))
    end
    return replacement(captures, builder, op)
  end
  local is_repeated = type(pattern[2]) == "string"
    and pattern[2] == pattern[3]
    and pattern[2] ~= "$_"
  return {
    run = run,
    first = definer_of(pattern[2]),
    second = definer_of(pattern[3]),
    is_repeated = is_repeated,
  }
end

---@param rules table
---@return table<string, mlir.Rule[]?>
local function index_rules(rules)
  local by_name = {}
  for key, rule in pairs(rules) do
    local compiled = type(key) == "number" and compile(rule, key) or { run = rule }
    local name = type(key) == "number" and rule[1][1] or key
    by_name[name] = by_name[name] or {}
    table.insert(by_name[name], compiled)
  end
  return by_name
end

--- A queue in which an operation waits at most once.
---@class mlir.Worklist
---@field last integer
---@field waiting table<mlir.Operation, boolean?>
---@field [integer] mlir.Operation?

---@param list mlir.Worklist
---@param op ir.Node?
local function push(list, op)
  if op and not list.waiting[op] and op:is "Operation" then
    ---@cast op mlir.Operation
    list.last = list.last + 1
    list[list.last], list.waiting[op] = op, true
  end
end

---@param list mlir.Worklist
---@param op ir.Node
local function push_all(list, op)
  push(list, op)
  if op.regions and op.regions[1] then
    for each in op:find "Operation" do
      push(list, each)
    end
  end
end

--- Those that may be dead, or rewritten, once `op` has changed or gone.
---@param list mlir.Worklist
---@param op mlir.Operation
local function push_neighbours(list, op)
  for _, operand in ipairs(op.operands) do
    push(list, operand.parent)
  end
  for _, result in ipairs(op.results) do
    for _, user in ipairs(graph.users(result)) do
      push(list, user)
    end
  end
end

--- Applies the first rewriter that gives something, and says whether one did.
---@param list mlir.Worklist
---@param op mlir.Operation
---@param rules mlir.Rule[]
---@return boolean
local function apply(list, op, rules)
  local count, a, a_name, b, b_name = core.describe_operands(op)
  local builder
  for index = 1, #rules do
    local rule = rules[index]
    local first, second = rule.first, rule.second
    local may_match = (a == b or not rule.is_repeated)
      and (
        (first or a_name) == a_name and (second or b_name) == b_name
        or count == 2 and (first or b_name) == b_name and (second or a_name) == a_name
      )
    if may_match and not builder then
      builder = build.builder(op)
      builder.made = {}
    end
    local result = may_match and rule.run(op, builder)
    if result then
      for _, made in ipairs(builder.made) do
        push_all(list, made)
      end
      push_neighbours(list, op)
      if result == true or result == op then
        push(list, op)
        return true
      end
      op:replace(result)
      for _, item in ipairs(type(result) == "table" and result or { result }) do
        push_all(list, item)
      end
      return true
    end
  end
  return false
end

--- Rewrites the operations under `root` until no rule applies, and removes those that die.
--- Returns how many rewrites there were.
---@param root ir.Node
---@param rules table
---@return integer
function M.rewrite(root, rules)
  local by_name, count, at = index_rules(rules), 0, 0
  ---@type mlir.Worklist
  local list = { last = 0, waiting = {} }
  for op in root:find "Operation" do
    push(list, op)
  end
  local limit = REWRITES_PER_OPERATION * (list.last + 10)
  while at < list.last do
    at = at + 1
    local op = list[at] --[[@as mlir.Operation]]
    list[at], list.waiting[op] = nil, nil
    if op ~= root and graph.is_within(op, root) then
      if core.is_dead(op) then
        push_neighbours(list, op)
        op:remove()
      elseif by_name[op.type] and apply(list, op, by_name[op.type]) then
        count = count + 1
      end
    end
    if count > limit then
      native.fail(("the rules never settle: they still rewrite %s"):format(op.type), op)
    end
  end
  return count
end

return M
