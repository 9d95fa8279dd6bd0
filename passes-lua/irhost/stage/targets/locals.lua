--- The names of one function's values, for the targets that structured.lua writes.

local fill = require("irhost.stage.template").fill

local M = {}

---@class stage.Locals
---@field dialect stage.Dialect
---@field context table
---@field names table<mlir.Value, string> a variable, a literal, or an expression in parentheses
---@field depths table<mlir.Value, integer?> of the expressions that are written where they are used
---@field users table<mlir.Value, mlir.Operation|false|nil> false if there are several
---@field count integer of the names that are taken
---@field in_scope integer how many of the language's locals are
---@field spilled integer how many values are kept in a table, for want of locals
local Locals = {}
Locals.__index = Locals

--- The arguments of `func` are `x0`, `x1` and so on.
---@param dialect stage.Dialect
---@param func mlir.Operation
---@param context table
---@return stage.Locals
function M.new(dialect, func, context)
  local arguments = func.regions[1].blocks[1].arguments
  local self = setmetatable({
    dialect = dialect,
    context = context,
    names = {},
    depths = {},
    users = {},
    count = 0,
    in_scope = #arguments,
    spilled = 0,
  }, Locals)
  for op in func:find "Operation" do
    for _, operand in ipairs(op.operands) do
      self.users[operand] = self.users[operand] == nil and op --[[@as mlir.Operation]]
    end
  end
  for _, argument in ipairs(arguments) do
    self.names[argument] = self:fresh()
  end
  return self
end

---@return string
function Locals:fresh()
  self.count = self.count + 1
  return "x" .. self.count - 1
end

--- The language's name for a type, if it writes types.
---@param tpe string
---@return string
function Locals:type(tpe)
  return self.dialect.type and self.dialect.type(tpe, self.context) or ""
end

--- Names a value, and says whether the name is a new local.
---@param value mlir.Value
---@return string, boolean
function Locals:introduce(value)
  local is_local = self.in_scope < (self.dialect.most_locals or math.huge)
  if is_local then
    self.names[value], self.in_scope = self:fresh(), self.in_scope + 1
  else
    self.spilled = self.spilled + 1
    self.names[value] = ("spilled[%d]"):format(self.spilled)
  end
  return self.names[value], is_local
end

--- The statement that names a value and sets it to `text`.
---@param value mlir.Value
---@param text string
---@return string
function Locals:let(value, text)
  local name, is_local = self:introduce(value)
  return fill(is_local and self.dialect.let or self.dialect.assign, { name, text })
end

--- The statement, if one is needed, that makes a variable for a value that is assigned later.
---@param value mlir.Value
---@param tpe? string if it is not the value's
---@return string
function Locals:declare(value, tpe)
  local name, is_local = self:introduce(value)
  return is_local and fill(self.dialect.declare, { name, self:type(tpe or value.tpe) }) or ""
end

---@param values mlir.Value[]
---@return string[]
function Locals:names_of(values)
  local names = {}
  for index, value in ipairs(values) do
    names[index] = self.names[value]
  end
  return names
end

--- A name, with no parentheses around it, for a place that needs none.
---@param value mlir.Value
---@return string
function Locals:bare(value)
  local name = self.names[value]
  return name:match "^%((.*)%)$" or name
end

--- `x1, x2 + 1`
---@param values mlir.Value[]
---@return string
function Locals:list_of(values)
  local texts = {}
  for index, value in ipairs(values) do
    texts[index] = self:bare(value)
  end
  return table.concat(texts, ", ")
end

--- Renders what lies in a scope of its own, of which the language itself takes `hidden` locals.
---@param hidden integer
---@param render fun(subject: any): string
---@param subject? any
---@return string
function Locals:scoped(hidden, render, subject)
  local before = self.in_scope
  self.in_scope = before + hidden
  local text = render(subject)
  self.in_scope = before
  return text
end

return M
