--- The members of enums, for typescript.strip-types.

local constant = require("javascript.lib.values").constant
local declarations = require "typescript.lib.declarations"
local ts = require("irhost").language "typescript"

local M = {}

---@param member ir.Node
---@return string
function M.name_of(member)
  return member.id.name or member.id.value
end

local WITH_NAME = "$ENUM[$ENUM[$KEY] = $VALUE] = $KEY;"
local PLAIN = "$ENUM[$KEY] = $VALUE;"
local EITHER = 'if (typeof ($ENUM[$KEY] = $VALUE) !== "string") $ENUM[$ENUM[$KEY]] = $KEY;'

--- A number also maps back to its name, and a string does not.
---@param value ir.Node
---@return string snippet
local function form_for(value)
  if value:is "TemplateLiteral" or (value:is "Literal" and type(value.value) == "string") then
    return PLAIN
  end
  local is_number = value:is "Literal"
    or value:is "UnaryExpression"
    or (value:is "BinaryExpression" and value.operator ~= "+")
  return is_number and WITH_NAME or EITHER
end

--- The statements that fill the object named `object`.
---@param enum ir.Node
---@param object string
---@return ir.Node[]
function M.statements(enum, object)
  local statements = {}
  ---@type number?, string?
  local count, previous = -1, nil
  for index, member in ipairs(enum.body.members) do
    local value, form = member.initializer, WITH_NAME
    if value then
      form = form_for(value)
      count = value:is "Literal" and type(value.value) == "number" and value.value or nil
    elseif count then
      count = count + 1
      value = ts.Literal { value = count }
    else
      value = ts.expr("$ENUM[$KEY] + 1", { ENUM = object, KEY = ts.Literal { value = previous } })
    end
    previous = M.name_of(member)
    statements[index] =
      ts.stmt(form, { ENUM = object, KEY = ts.Literal { value = previous }, VALUE = value })
  end
  return statements
end

---@param enum ir.Node
---@return boolean
local function needs_nothing_else(enum)
  for name in enum.body:find "Identifier" do
    if
      name:is "Expression"
      and name.name ~= enum.id.name
      and (name:binding() or {}).kind ~= "enum-member"
    then
      return false
    end
  end
  return true
end

--- The statements of the `const enum`s that are used early and can be moved. Those of one name move
--- together, as far as they can, since the first has the variable.
---@param nodes ir.Node[] namespaces and enums, in order
---@return ir.Node[]
local function used_early(nodes)
  local statements, moves = {}, {}
  for _, enum in ipairs(nodes) do
    local binding = enum.const and enum.id:binding()
    if binding and moves[binding] == nil then
      local first, all = binding.references[1], binding.declarations
      local use, last = first and first:location(), all[#all]:location()
      moves[binding] = use and last and use.line <= last.line or false
    end
    if binding and moves[binding] then
      local statement = enum:field() == "declaration" and enum.parent or enum
      moves[binding] = statement:in_list() and needs_nothing_else(enum)
      statements[#statements + 1] = moves[binding] and statement or nil
    end
  end
  return statements
end

--- tsc writes the values of a `const enum` where they are used, so they may be used early. Those that
--- are go to the top of their block, below any directives.
---@param nodes ir.Node[] namespaces and enums, in order
function M.hoist(nodes)
  local next_in = {} -- by block: the first statement that is not known to be in its place
  for _, statement in ipairs(used_early(nodes)) do
    local block = statement.parent --[[@as ir.Node]]
    local place = next_in[block] or block[statement:field()][1]
    while place.directive do
      place = place:next()
    end
    if place == statement then
      next_in[block] = statement:next()
    else
      statement:remove()
      place:insert_before(statement)
      next_in[block] = place
    end
  end
end

--- The values of an enum's members that are literals, or are counted on from one.
---@param enum ir.Node
---@return table<ir.Node, number|string>
local function plain_values(enum)
  ---@type table<ir.Node, number|string>, any
  local found, value = {}, -1
  for _, member in ipairs(enum.body.members) do
    if member.initializer then
      value = constant(member.initializer)
    else
      value = math.type(value) and value + 1 or nil
    end
    found[member] = math.type(value) and math.tointeger(value) or value
  end
  return found
end

--- The member of a `const enum` that a name leads to, as in `A.B.member`, and that whole expression.
---@param use ir.Node
---@param symbol ts.Symbol?
---@return ir.Node?, ir.Node?
local function constant_at(use, symbol)
  while symbol and use:field() == "object" and use.parent:is "MemberExpression" do
    use = use.parent --[[@as ir.Node]]
    local key = use.property[use.computed and "value" or "name"]
    if symbol.constants[key] then
      return symbol.constants[key], use
    end
    symbol = symbol.nested[key]
  end
end

--- Refuses `import A = B.C` that is used, where `C` is a `const enum` that is only declared.
---@param use ir.Node
---@param symbol ts.Symbol?
local function check_alias(use, symbol)
  while symbol and use:field() == "left" and use.parent:is "TSQualifiedName" do
    use = use.parent --[[@as ir.Node]]
    symbol = symbol.nested[use.right.name]
  end
  local member = symbol and use:field() == "moduleReference" and select(2, next(symbol.constants))
  if member and declarations.is_in_ambient(member) then
    for _, each in ipairs(use.parent.id:binding().references) do
      if each:is "Expression" then
        each:error "this const enum has no object: name it in full, and not through an alias"
      end
    end
  end
end

---@param a ir.Node
---@param b ir.Node
---@return boolean
local function precedes(a, b)
  local x, y = a:location(), b:location()
  return x ~= nil and y ~= nil and (x.line < y.line or x.line == y.line and x.column < y.column)
end

---@param node ir.Node
---@return ir.Node
local function outermost_of(node)
  local namespace = node:ancestor "TSModuleDeclaration"
  return namespace and outermost_of(namespace) or node
end

--- Writes in the value of a `const enum` where its object would be missing: it is only declared, or
--- comes later and is one that `hoist` cannot move.
---@param root ir.Node
---@param symbols ts.Symbols
function M.inline(root, symbols)
  local wanted, seen, values, steps = {}, {}, {}, {}
  for enum in root:find "TSEnumDeclaration" do
    local outermost = enum.const and outermost_of(enum)
    local binding = outermost
      and (outermost ~= enum or not needs_nothing_else(enum))
      and outermost.id:binding()
    if binding and not seen[binding] then
      wanted[#wanted + 1], seen[binding] = binding, symbols[outermost]
    end
  end
  for _, binding in ipairs(wanted) do
    for _, use in ipairs(binding.references) do
      check_alias(use, seen[binding])
      local member, access = constant_at(use, seen[binding])
      local enum = member and member.parent.parent
      local is_ambient = enum and declarations.is_in_ambient(enum)
      if member and access and enum and (is_ambient or precedes(use, enum)) then
        values[enum] = values[enum] or plain_values(enum)
        if values[enum][member] then
          steps[#steps + 1] = { access, values[enum][member] }
        elseif is_ambient or not (use:ancestor "Function" or use:ancestor "PropertyDefinition") then
          access:error "this const enum has no object here, and only tsc can work out its value"
        end
      end
    end
  end
  for _, step in ipairs(steps) do
    step[1]:replace(ts.Literal { value = step[2] })
  end
end

return M
