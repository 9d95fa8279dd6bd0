--- Parameter properties, for typescript.strip-types.

local ts = require("irhost").language "typescript"

local M = {}

---@param body ir.Node
---@return ir.Node? function
local function find_constructor(body)
  for _, member in ipairs(body.body) do
    if member.kind == "constructor" and member.value:is "FunctionExpression" then
      return member.value
    end
  end
end

---@param member ir.Node
---@return boolean
local function is_initialised_field(member)
  return member:is "PropertyDefinition"
    and member.value ~= nil
    and not member.static
    and not member.computed
end

--- Whether the initial value of a field reads one of `names` from `this`, as it is being made.
---@param body ir.Node
---@param names table<string, true>
---@return boolean
local function is_read_early(body, names)
  local around = body:ancestor "Function"
  for _, member in ipairs(body.body) do
    if is_initialised_field(member) then
      for this in member.value:find "ThisExpression" do
        local property = this.parent:is "MemberExpression" and this.parent.property
        if property and names[property.name] and this:ancestor "Function" == around then
          return true
        end
      end
    end
  end
  return false
end

--- Such a class is right only if its fields are set after the parameters, as for older targets.
---@param body ir.Node
---@param statements ir.Node[] to add to
local function move_initial_values(body, statements)
  for _, member in ipairs(body.body) do
    if is_initialised_field(member) then
      local value = member.value
      member.value = nil
      local target =
        ts.MemberExpression { object = ts.ThisExpression {}, property = member.key:clone() }
      statements[#statements + 1] = ts.stmt("$TARGET = $VALUE;", { TARGET = target, VALUE = value })
    end
  end
end

--- `constructor(private a) {}` becomes `a; constructor(a) { this.a = a; }`.
---@param body ir.Node a ClassBody
function M.lower_parameter_properties(body)
  local constructor = find_constructor(body)
  local names, statements = {}, {}
  for _, param in ipairs(constructor and constructor.params or {}) do
    if param:is "TSParameterProperty" then
      if param.decorators[1] then
        param:error "JavaScript has no decorators on parameters; only tsc can compile this"
      end
      local name = (param.parameter.left or param.parameter).name
      if not name then
        return param:error "a parameter property must be a name"
      end
      names[name] = true
      statements[#statements + 1] = ts.stmt("this.$NAME = $NAME;", { NAME = name })
      body.body:insert(#statements, ts.PropertyDefinition { key = ts.Identifier { name = name } })
      param:replace(param.parameter)
    end
  end
  if not (constructor and statements[1]) then
    return
  end
  if is_read_early(body, names) then
    move_initial_values(body, statements)
  end
  local list, start = constructor.body.body, 0
  for index, statement in ipairs(list) do
    local call = statement:is "ExpressionStatement" and statement.expression
    start = call and call.callee and call.callee:is "Super" and index or start
  end
  for index, statement in ipairs(statements) do
    list:insert(start + index, statement)
  end
end

return M
