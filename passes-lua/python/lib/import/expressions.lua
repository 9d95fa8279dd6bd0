--- Python's expressions, as `basicpy` operations. These are methods of the importer of a function.

local flows = require "python.lib.import.flow"
local types = require "mlir.lib.basicpy.types"

local refuse, BOOL, UNKNOWN = types.refuse, types.BOOL, types.UNKNOWN

---@class import.Function
local M = {}

---@type table<string, fun(f: import.Function, node: ir.Node): mlir.Value>
local VALUES = {}

local NAN = string.unpack(">d", "\x7f\xf8\0\0\0\0\0\0")
local MATH = { pi = math.pi, e = math.exp(1), tau = 2 * math.pi, inf = math.huge, nan = NAN }

---@param node ir.Node
---@return mlir.Value
function M:value(node)
  local import = VALUES[node.type]
    or refuse(node, ("%s is outside the Python that can be imported"):format(node.type))
  return import(self, node)
end

---@param node ir.Node
---@param name string
---@param operands mlir.Value[]
---@param tpe? string
---@return mlir.Value
function M:builtin(node, name, operands, tpe)
  return self:at(node):value("basicpy.call_builtin", operands, tpe or UNKNOWN, { callee = name })
end

---@param node ir.Node
---@param operation string
---@param left mlir.Value
---@param right mlir.Value
---@return mlir.Value
function M:binary(node, operation, left, right)
  return self
    :at(node)
    :value("basicpy.binary_expr", { left, right }, UNKNOWN, { operation = operation })
end

---@param node ir.Node
---@param operation string
---@param left mlir.Value
---@param right mlir.Value
---@return mlir.Value
function M:compare(node, operation, left, right)
  return self
    :at(node)
    :value("basicpy.binary_compare", { left, right }, BOOL, { operation = operation })
end

---@param node ir.Node
---@param value mlir.Value
---@return mlir.Value
function M:truth(node, value)
  local op = value.definition
  local is_certain = op and value.tpe == BOOL and op.type ~= "func.call"
  return is_certain and value or self:at(node):value("basicpy.to_boolean", { value }, BOOL)
end

---@param node ir.Node
---@return mlir.Value
function M:none(node)
  return self:at(node):value("basicpy.singleton", {}, types.NONE)
end

-- Constants and names.

--- The number that a literal is, with its sign; or nil.
---@param node ir.Node
---@return number?
function M.number(node)
  local is_negative = node:is "UnaryOp" and node.op == "USub"
  local literal = is_negative and node.operand or node
  local number = literal:is "Constant" and not literal.kind and literal.value
  if type(number) ~= "number" then
    return nil
  end
  local raw = (literal.raw or "."):gsub("_", ""):lower()
  if math.type(number) == "float" and (raw:find "^0x" or not raw:find "[.e]") then
    local is_least = is_negative and (raw == "9223372036854775808" or raw == "0x8000000000000000")
    return is_least and math.mininteger or refuse(node, "this integer does not fit in 64 bits")
  end
  return is_negative and -number or number
end

--- A literal, placed at `place`; nil if `node` is none.
---@param node ir.Node
---@param place ir.Node
---@return mlir.Value?
function M:literal(node, place)
  local value = M.number(node) or node:is "Constant" and node.value
  if not value and not node:is "Constant" then
    return nil
  elseif node.kind and node.kind ~= "u" then
    refuse(place, "this is no int, float, bool, str or None, so it cannot be imported")
  elseif type(value) == "string" then
    return self:at(place):value("basicpy.str_constant", {}, types.STR, { value = value })
  end
  return type(value) == "userdata" and self:none(place) or self:at(place):constant(value)
end

function VALUES.Constant(f, node)
  return f:literal(node, node) --[[@as mlir.Value]]
end

--- What a name or a dotted name that is not local stands for; nil for any other expression.
---@param node ir.Node
---@return import.Global?
function M:global(node)
  if node:is "Attribute" then
    local module = self:global(node.value)
    return module and module.path and { path = module.path .. "." .. node.attr }
  end
  return node:is "Name" and not self.locals[node.id] and self.globals:find(node, node.id, self.turn)
    or nil
end

--- An expression that a module evaluates, as for a constant or a default. It is worked out where it is used.
---@param node ir.Node
---@param globals import.Globals
---@param use ir.Node
---@return mlir.Value
function M:outer_value(node, globals, use)
  local literal, known = self:literal(node, use), self.outer_values[node]
  if literal then
    return literal
  elseif known and self.flow:has_passed(known.block) then
    return known.value
  end
  local own_globals, locals, turn = self.globals, self.locals, self.turn
  self.globals, self.locals, self.turn = globals, {}, globals:turn_of(node)
  local value = self:value(node)
  self.globals, self.locals, self.turn = own_globals, locals, turn
  self.outer_values[node] = { value = value, block = self.flow.current }
  return value
end

function VALUES.Attribute(f, node)
  local global = f:global(node) or {}
  if global.value then
    return f:outer_value(global.value, f.globals, node)
  end
  local constant = MATH[(global.path or ""):match "^math%.(.*)"]
  return f:at(node):constant(
    constant
      or refuse(
        node,
        ("'%s' is no local variable, and no constant that can be imported"):format(node:text())
      )
  )
end

function VALUES.Name(f, node)
  local name, flow = node.id, f.flow
  if not f.locals[name] then
    return VALUES.Attribute(f, node)
  end
  local value = flow:read(name) or refuse(node, ("'%s' is used before it is assigned"):format(name))
  if not flow:is_bound(name) then
    f:check(node, flow:read(name .. "?"), ("UnboundLocalError: '%s' has no value"):format(name))
    flow:bind(name)
  end
  return value
end

function VALUES.NamedExpr(f, node)
  local value = f:value(node.value)
  f:assign(node.target, value)
  return value
end

-- Operators.

function VALUES.BinOp(f, node)
  local left = f:value(node.left)
  return f:binary(node, node.op, left, f:value(node.right))
end

function VALUES.UnaryOp(f, node)
  if node.op == "Not" then
    return f:as_boolean(node)
  end
  local literal = f:literal(node, node)
  if literal then
    return literal
  end
  local operand = f:value(node.operand)
  return f:at(node):value("basicpy.unary_expr", { operand }, UNKNOWN, { operation = node.op })
end

--- `x in (a, b)`
---@param node ir.Node
---@param left mlir.Value
---@param items ir.Node
---@return mlir.Value
function M:membership(node, left, items)
  if not items.elts then
    refuse(items, "`in` can be imported only with a tuple, list or set written out")
  end
  local found = self:at(node):constant(false)
  for _, item in ipairs(items.elts) do
    local equal = self:compare(node, "In", left, self:value(item))
    found = self:at(node):value("arith.ori", { found, equal })
  end
  return found
end

--- The `index`th comparison of a chain, and its right operand.
---@param node ir.Node
---@param index integer
---@param left mlir.Value
---@return mlir.Value, mlir.Value
function M:link(node, index, left)
  local operation, right = node.ops[index], node.comparators[index]
  if not operation:find "In$" then
    local value = self:value(right)
    return self:compare(node, operation, left, value), value
  elseif node.ops[index + 1] then
    refuse(right, "a collection cannot be compared further")
  end
  local found = self:membership(node, left, right)
  return operation == "In" and found or self:negate(node, found), left
end

---@param node ir.Node
---@param value mlir.Value
---@return mlir.Value
function M:negate(node, value)
  return self:at(node):value("basicpy.unary_expr", { value }, BOOL, { operation = "Not" })
end

function VALUES.Compare(f, node)
  return node.ops[2] and f:as_boolean(node) or (f:link(node, 1, f:value(node.left)))
end

-- Expressions that choose. Each way sets a variable of its own, whose name starts with a dot.

--- Goes to `yes` or `no` by the truth of an expression, whose parts may then differ in type.
---@param node ir.Node
---@param yes import.Block
---@param no import.Block
function M:branch(node, yes, no)
  local flow, number = self.flow, M.number(node)
  if number or node:is "Constant" and type(node.value) == "boolean" then
    flow:leave(self:place(node), { (number and number ~= 0 or node.value == true) and yes or no })
  elseif node:is "UnaryOp" and node.op == "Not" then
    self:branch(node.operand, no, yes)
  elseif node:is "BoolOp" then
    for index, part in ipairs(node.values) do
      local rest = node.values[index + 1] and flows.block()
      self:branch(part, node.op == "And" and rest or yes, node.op == "Or" and rest or no)
      if not rest or not flow:enter(rest) then
        return
      end
    end
  elseif node:is "Compare" then
    local left = self:value(node.left)
    for index = 1, #node.ops do
      local holds, right = self:link(node, index, left)
      local rest = node.ops[index + 1] and flows.block() or yes
      left = right
      flow:leave(self:place(node), { rest, no }, holds)
      if rest ~= yes then
        flow:enter(rest)
      end
    end
  else
    local holds = self:truth(node, self:value(node))
    flow:leave(self:place(node), { yes, no }, holds)
  end
end

---@return string
function M:temporary()
  self.temporaries = self.temporaries + 1
  return "." .. self.temporaries
end

--- `yes()` if `test` holds, and else `no()`; each gives a value and its node.
---@param test ir.Node
---@param ways (fun(): mlir.Value, ir.Node)[]
---@return mlir.Value
function M:choose(test, ways)
  local flow, name, blocks, done =
    self.flow, self:temporary(), { flows.block(), flows.block() }, flows.block()
  self:branch(test, blocks[1], blocks[2])
  for index, way in ipairs(ways) do
    if flow:enter(blocks[index]) then
      local value, node = way()
      flow:write(name, value, self:place(node))
      flow:leave(self:place(node), { done })
    end
  end
  flow:enter(done)
  return flow:read(name)
end

---@param node ir.Node
---@return mlir.Value
function M:as_boolean(node)
  if node:is "UnaryOp" and not node.operand:is "BoolOp" then
    return self:negate(node, self:value(node.operand))
  end
  local function constant(truth)
    return function()
      return self:at(node):constant(truth), node
    end
  end
  return self:choose(node, { constant(true), constant(false) })
end

function VALUES.IfExp(f, node)
  local function way(part)
    return function()
      return f:value(part), part
    end
  end
  return f:choose(node.test, { way(node.body), way(node.orelse) })
end

function VALUES.BoolOp(f, node)
  local flow, name, done = f.flow, f:temporary(), flows.block()
  for index, part in ipairs(node.values) do
    local value, rest = f:value(part), flows.block()
    flow:write(name, value, f:place(part))
    if node.values[index + 1] then
      flow:leave(
        f:place(part),
        node.op == "And" and { rest, done } or { done, rest },
        f:truth(part, value)
      )
      flow:enter(rest)
    end
  end
  flow:leave(f:place(node), { done })
  flow:enter(done)
  return flow:read(name)
end

-- Calls.

--- The arguments of a call, in the order of the parameters.
---@param node ir.Node
---@param source import.Source
---@param parameters import.Parameter[]
---@return mlir.Value[]
function M:arguments(node, source, parameters)
  local values, positions = {}, {}
  for index, parameter in ipairs(parameters) do
    positions[parameter.name] = parameter.kind ~= "posonlyargs" and index or nil
  end
  for index, argument in ipairs(node.args) do
    if not parameters[index] or parameters[index].kind == "kwonlyargs" then
      refuse(argument, ("%s() does not take so many arguments"):format(source.node.name))
    end
    values[index] = self:value(argument)
  end
  for _, keyword in ipairs(node.keywords) do
    local index = positions[keyword.arg or ""]
    if not index or values[index] then
      refuse(keyword, ("%s() cannot take this argument"):format(source.node.name))
    end
    values[index] = self:value(keyword.value)
  end
  for index, parameter in ipairs(parameters) do
    local default = values[index]
      or parameter.default
      or refuse(node, ("%s() needs its argument '%s'"):format(source.node.name, parameter.name))
    values[index] = values[index]
      or self:outer_value(default --[[@as ir.Node]], source.globals, node)
  end
  return values
end

local FLOAT_WORDS = { inf = math.huge, infinity = math.huge, nan = NAN }

function VALUES.Call(f, node)
  local callee = f:global(node.func) or {}
  if callee.func then
    local header = f.program:header(callee.func)
    local operands = f:arguments(node, callee.func, header.parameters)
    local call = f:at(node):op("func.call", {
      operands = operands,
      types = { header.result },
      attributes = { callee = callee.func.symbol },
    })
    f.conforming[#f.conforming + 1] = { op = call, types = header.inputs }
    return call.result
  end
  local name = (callee.path or ""):gsub("^builtins%.", "")
  local word = name == "float"
    and #node.args == 1
    and node.args[1]:is "Constant"
    and node.args[1].value
  local sign, rest = tostring(type(word) == "string" and word):lower():match "^([+-]?)(.*)"
  if FLOAT_WORDS[rest] then
    return f:at(node):constant(sign == "-" and -FLOAT_WORDS[rest] or FLOAT_WORDS[rest])
  elseif not f.program.knows(name) then
    refuse(node, ("calls to '%s' cannot be imported"):format(node.func:text()))
  elseif node.keywords[1] then
    refuse(node.keywords[1], ("%s() can be imported only with positional arguments"):format(name))
  end
  local operands = {}
  for index, argument in ipairs(node.args) do
    operands[index] = f:value(argument)
  end
  return f:builtin(node, name, operands)
end

return M
