--- Patterns that are Lua tables, and follow an operand to the operation that defines it.

local attributes = require "mlir.lib.attributes"
local graph = require "mlir.lib.graph"
local native = require "irhost.native"

local core = native.mlir()

local M = {}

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

local NO_OPERANDS = {}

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
      local op = value.parent --[[@as mlir.Operation?]] -- or a Block, whose type no pattern names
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
  if op.type ~= pattern[1] then
    return false
  end
  local operands = pattern[2] ~= nil and op.operands or NO_OPERANDS
  if #operands ~= #pattern - 1 then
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

--- The captures, if an operation matches.
---@param op mlir.Operation
---@param pattern mlir.Pattern
---@return ir.Captures?
function M.operation(op, pattern)
  local captures = {}
  return match_operation(op, pattern, captures) and captures or nil
end

--- The captures, if an operation or the definition of a value matches.
---@param subject mlir.Operation|mlir.Value
---@param pattern mlir.Pattern
---@return ir.Captures?
function M.match(subject, pattern)
  if subject:is "Value" then
    local captures = {}
    ---@cast subject mlir.Value
    return match_operands({ subject }, 1, { "", pattern }, captures) and captures or nil
  end
  return M.operation(subject --[[@as mlir.Operation]], pattern)
end

return M
