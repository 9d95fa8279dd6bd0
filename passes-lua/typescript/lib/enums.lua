--- The members of enums, for typescript.strip-types.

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

--- tsc writes the values of a `const enum` where they are used, so they may be used early. Moves one
--- to the top of its block if they are, and if it needs nothing else.
---@param enum ir.Node
---@param statement ir.Node the enum, or its export
function M.hoist(enum, statement)
  local first, own = enum.id:binding().references[1], enum:location()
  local use = first and first:location()
  if not (use and own and use.line <= own.line and statement:in_list() and statement:prev()) then
    return
  end
  for name in enum.body:find "Identifier" do
    if
      name:is "Expression"
      and name.name ~= enum.id.name
      and (name:binding() or {}).kind ~= "enum-member"
    then
      return
    end
  end
  local list = statement.parent[statement:field()]
  statement:remove()
  list:insert(1, statement)
end

return M
