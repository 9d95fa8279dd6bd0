--- What the importer and the lowering of `basicpy` share: its types, and how both refuse a program.

local attributes = require "mlir.lib.attributes"

local M = {
  INT = "i64",
  FLOAT = "f64",
  BOOL = "i1",
  STR = "!basicpy.StrType",
  NONE = "!basicpy.NoneType",
  UNKNOWN = "!basicpy.UnknownType",
}

local WORDS = {
  [M.INT] = "an int",
  [M.FLOAT] = "a float",
  [M.BOOL] = "a bool",
  [M.STR] = "a str",
  [M.NONE] = "None",
}

--- A type, as a message names it.
---@param tpe string
---@return string
function M.describe(tpe)
  return WORDS[tpe] or tpe
end

--- `file:line:column` of the Python that an operation came from, with columns from 1; or nil.
---@param node ir.Node
---@return string?
function M.place(node)
  local file, line, column = attributes.position(node.loc)
  return file and ("%s:%d:%d"):format(file, line, column + 1)
end

---@class basicpy.Refusal
---@field node ir.Node
---@field message string
---@field other? ir.Node
---@field note? string
local Refusal = {}

--- Gives up on the program: see `attempt`.
---@param node ir.Node
---@param message string
---@param other? ir.Node a second place,
---@param note? string and what to say there
---@return any never
function M.refuse(node, message, other, note)
  error(setmetatable({ node = node, message = message, other = other, note = note }, Refusal))
end

--- An operation that was read back from MLIR is reported there, so the message adds its Python line.
---@param node ir.Node
---@param message string
---@return string
local function placed(node, message)
  local is_operation = node.type:find "%."
  local at, file = node:location(), is_operation and attributes.position(node.loc)
  return file and (not at or at.file ~= file) and M.place(node) .. ": " .. message or message
end

--- Calls `f`, and reports its refusal if there is one.
---@param f function
---@param ... any
---@return boolean succeeded
function M.attempt(f, ...)
  local succeeded, failure = pcall(f, ...)
  if not succeeded and getmetatable(failure) ~= Refusal then
    error(failure, 0)
  elseif not succeeded then
    failure.node:error(placed(failure.node, failure.message))
    if failure.other then
      failure.other:note(placed(failure.other, failure.note))
    end
  end
  return succeeded
end

return M
