--- The importer of one function: its statements, as blocks of `basicpy` operations.

local expressions = require "python.lib.import.expressions"
local flows = require "python.lib.import.flow"
local globals = require "python.lib.import.globals"
local ir = require "irhost"
local types = require "mlir.lib.basicpy.types"

local mlir = ir.language "mlir"
local refuse = types.refuse

local M = {}

---@class import.Function
---@field program import.Program
---@field globals import.Globals
---@field locals table<string, boolean?>
---@field flow import.Flow
---@field result string the type that the function is declared to give
---@field loops { next: import.Block, done: import.Block }[]
---@field temporaries integer
---@field turn? integer that of the statement of the module whose expression is being worked out
---@field outer_values table<ir.Node, { value: mlir.Value, block: import.Block }?> where each constant was last worked out
---@field conforming { op: mlir.Operation, types: string[] }[] what must get operands of certain types
local Function = expressions

---@type table<string, fun(f: import.Function, node: ir.Node)>
local STATEMENTS = {}

---@param node ir.Node
---@return import.Place
function Function:place(node)
  local at = node:location() or { file = "?", line = 0, column = 1 }
  return { loc = mlir.loc(at.file, at.line, self.globals:column(at)), at = node }
end

--- A builder for the current block.
---@param node ir.Node
---@return mlir.Builder
function Function:at(node)
  local builder = mlir.builder(self.flow.current.block)
  builder.loc, builder.at = self:place(node).loc, node
  return builder
end

--- Stops the program unless `condition` holds.
---@param node ir.Node
---@param condition any a value, or a boolean
---@param message string
function Function:check(node, condition, message)
  local builder = self:at(node)
  local holds = type(condition) == "boolean" and builder:constant(condition) or condition
  builder:op("basicpy.assert", { operands = { holds }, attributes = { msg = message } })
end

---@param statements ir.List
function Function:run(statements)
  for _, node in ipairs(statements) do
    local import = STATEMENTS[node.type]
      or refuse(node, ("%s is outside the Python that can be imported"):format(node.type))
    if self.flow.current then
      import(self, node)
    end
  end
end

--- The value of an expression, or a list of them for a tuple that is to be unpacked.
---@param node ir.Node
---@return any
function Function:unpackable(node)
  if not node:is "Tuple" and not node:is "List" then
    return self:value(node)
  end
  local values = {}
  for index, item in ipairs(node.elts) do
    values[index] = self:unpackable(item)
  end
  return values
end

---@param target ir.Node
---@param value any
function Function:assign(target, value)
  if target:is "Name" and type(value) ~= "table" and self.locals[target.id] then
    self.flow:write(target.id, value, self:place(target))
  elseif target.elts and type(value) == "table" and #value == #target.elts then
    for index, item in ipairs(target.elts) do
      self:assign(item, value[index])
    end
  else
    refuse(target, "only a local name can be assigned one value, or a tuple of names as many")
  end
end

function STATEMENTS.Assign(f, node)
  local value = f:unpackable(node.value)
  for _, target in ipairs(node.targets) do
    f:assign(target, value)
  end
end

function STATEMENTS.AnnAssign(f, node)
  if node.value then
    f:assign(node.target, f:value(node.value))
  end
end

function STATEMENTS.AugAssign(f, node)
  local old = f:value(node.target)
  f:assign(node.target, f:binary(node, node.op, old, f:value(node.value)))
end

function STATEMENTS.Expr(f, node)
  if not node.value:is "Constant" then
    f:value(node.value)
  end
end

function STATEMENTS.Pass() end

function STATEMENTS.Assert(f, node)
  local text = node.msg and node.msg:is "Constant" and node.msg.value
  local holds = node.test:is "BoolOp" and f:as_boolean(node.test) or f:value(node.test)
  local is_named = f.program.is_prelude
  f:check(
    node,
    f:truth(node, holds),
    is_named and text or type(text) == "string" and "AssertionError: " .. text or "AssertionError"
  )
end

---@param node ir.Node
---@param value mlir.Value
function Function:give(node, value)
  local op = self:at(node):op("func.return", { operands = { value } })
  self.conforming[#self.conforming + 1], self.flow.current =
    { op = op, types = { self.result } }, nil
end

function STATEMENTS.Return(f, node)
  f:give(node.value or node, node.value and f:value(node.value) or f:none(node))
end

--- Runs `statements` in `block`, if anything leads there, and goes on to `after`.
---@param node ir.Node
---@param block import.Block
---@param statements ir.List
---@param after import.Block
function Function:run_in(node, block, statements, after)
  if self.flow:enter(block) then
    self:run(statements)
    self.flow:leave(self:place(node), { after })
  end
end

--- A chain of `elif` is followed in a loop.
function STATEMENTS.If(f, node)
  local done = flows.block()
  repeat
    local yes, rest = flows.block(), node.orelse
    local no, is_chain =
      rest[1] and flows.block() or done, rest[1] and not rest[2] and rest[1]:is "If"
    f:branch(node.test, yes, no)
    f:run_in(node, yes, node.body, done)
    if rest[1] and not is_chain then
      f:run_in(node, no, rest, done)
    end
    node = rest[1]
  until not is_chain or not f.flow:enter(no)
  f.flow:enter(done)
end

--- `test` branches to its two blocks; `begin` starts each turn.
---@param node ir.Node
---@param test fun(yes: import.Block, no: import.Block)
---@param begin? fun()
---@param advance? fun()
function Function:loop(node, test, begin, advance)
  local flow, head, body, done = self.flow, flows.block(), flows.block(), flows.block()
  local otherwise, turn =
    node.orelse[1] and flows.block() or done, advance and flows.block() or head
  local outer = flow.loop
  head.is_loop, flow.loop = true, head
  flow:leave(self:place(node), { head })
  flow:enter(head)
  test(body, otherwise)
  if flow:enter(body) then
    table.insert(self.loops, { next = turn, done = done });
    (begin or STATEMENTS.Pass)(self, node)
    self:run(node.body)
    table.remove(self.loops)
    flow:leave(self:place(node), { turn })
  end
  if advance and flow:enter(turn) then
    advance()
    flow:leave(self:place(node), { head })
  end
  flow.loop = outer
  if otherwise ~= done then
    self:run_in(node, otherwise, node.orelse, done)
  end
  flow:enter(done)
end

function STATEMENTS.While(f, node)
  f:loop(node, function(yes, no)
    f:branch(node.test, yes, no)
  end)
end

--- The start, stop and step of `range(...)`.
---@param call ir.Node
---@return mlir.Value, mlir.Value, mlir.Value
function Function:range(call)
  local callee = call:is "Call" and self:global(call.func)
  if
    not callee
    or callee.path ~= "builtins.range"
    or not call.args[1]
    or call.args[4]
    or call.keywords[1]
  then
    refuse(call, "`for` can be imported only over range(), with one to three arguments")
  end
  local bounds = {}
  for index, argument in ipairs(call.args) do
    local value = self:value(argument)
    bounds[index] = math.type(value.constant) == "integer" and value
      or self:builtin(argument, "operator.index", { value }, types.INT)
  end
  if not bounds[2] then
    table.insert(bounds, 1, self:at(call):constant(0))
  end
  return bounds[1], bounds[2], bounds[3] or self:at(call):constant(1)
end

function STATEMENTS.For(f, node)
  local flow, counter, range = f.flow, f:temporary(), node.iter
  local start, stop, step = f:range(range)
  local stride = step.constant ~= 0 and step.constant
  if not stride then
    f:check(range, f:truth(range, step), "ValueError: the step of range() is zero")
  end
  flow:write(counter, start, f:place(range))
  f:loop(node, function(yes, no)
    local now = flow:read(counter)
    local holds = stride and f:compare(range, stride > 0 and "Lt" or "Gt", now, stop)
      or f:builtin(range, "range.holds", { now, stop, step }, types.BOOL)
    flow:leave(f:place(range), { yes, no }, holds)
  end, function()
    f:assign(node.target, flow:read(counter))
  end, function()
    flow:write(
      counter,
      f:builtin(range, "range.next", { flow:read(counter), step }),
      f:place(range)
    )
  end)
end

function STATEMENTS.Break(f, node)
  local loop = f.loops[#f.loops] or refuse(node, "this is not in a loop")
  f.flow:leave(f:place(node), { node:is "Break" and loop.done or loop.next })
end
STATEMENTS.Continue = STATEMENTS.Break

--- Casts the operands of calls and returns, now that their types are settled.
function Function:conform()
  for _, each in ipairs(self.conforming) do
    for index, operand in ipairs(each.op.operands) do
      if operand.tpe ~= each.types[index] then
        each.op.operands[index] =
          mlir.builder(each.op):value("basicpy.unknown_cast", { operand }, each.types[index])
      end
    end
  end
end

--- The `func.func` for a function.
---@param program import.Program
---@param source import.Source
---@return mlir.Operation
function M.import(program, source)
  local node, header = source.node, program:header(source)
  local self = setmetatable({
    program = program,
    globals = source.globals,
    result = header.result,
    locals = {},
    loops = {},
    temporaries = 0,
    outer_values = {},
    conforming = {},
  }, { __index = Function })
  local func, entry = mlir.func(source.symbol, header.inputs, { header.result }, self:place(node))
  self.flow = flows.new(entry)
  for index, parameter in ipairs(header.parameters) do
    local argument = entry.arguments[index]
    argument.name = parameter.name:find "^[%w_]+$" and parameter.name or nil
    self.locals[parameter.name] = true
    self.flow:write(parameter.name, argument, self:place(parameter.node))
  end
  for _, statement in ipairs(node.body) do
    globals.each_binding(statement, function(name)
      self.locals[name] = true
    end)
  end
  for _, kind in ipairs { "Yield", "YieldFrom", "Global", "Nonlocal" } do
    for found in node:find(kind) do -- even where they never run, these change the function
      refuse(found, kind .. " is outside the Python that can be imported")
    end
  end
  self:run(node.body)
  if self.flow.current then
    self:give(node, self:none(node))
  end
  self.flow:finish()
  self:conform()
  return func
end

return M
