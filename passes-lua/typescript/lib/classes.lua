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
  return member:is "PropertyDefinition" and member.value ~= nil and not member.static
end

--- Each `this` that is read as a field gets its initial value.
---@param member ir.Node
---@return ir.Node[]
local function early_uses_of_this(member)
  local found, around = {}, member:ancestor "Function"
  for this in member.value:find "ThisExpression" do
    found[#found + 1] = this:ancestor "Function" == around and this or nil
  end
  return found
end

--- Whether the initial value of a field reads one of `names` from `this`, as it is being made.
---@param body ir.Node
---@param names table<string, true>
---@return boolean
local function is_read_early(body, names)
  for _, member in ipairs(body.body) do
    for _, this in ipairs(is_initialised_field(member) and early_uses_of_this(member) or {}) do
      local property = this.parent:is "MemberExpression" and this.parent.property
      if property and names[property.name] then
        return true
      end
    end
  end
  return false
end

--- Renames what a constructor declares and would hide from a value that moves into it.
---@param value ir.Node
---@param constructor ir.Node
local function make_room(value, constructor)
  local inside, outside = constructor.body:scope(), constructor.parent:scope()
  for _, kind in ipairs { "Identifier", "JSXIdentifier" } do
    for name in value:find(kind) do
      local meant, hider = outside:lookup(name.name), inside:lookup(name.name)
      local is_use = kind ~= "Identifier" or name:is "Expression"
      if is_use and hider and hider ~= meant and name:binding() == meant then
        hider:rename(inside:fresh(name.name))
      end
    end
  end
end

--- Such a class is right only if its fields are set after the parameters, as for older targets.
---@param body ir.Node
---@param constructor ir.Node
---@param last ir.Node the statement that they follow
local function move_initial_values(body, constructor, last)
  local statements = {}
  for _, member in ipairs(body.body) do
    local value = is_initialised_field(member) and member.value
    if value and member.computed and early_uses_of_this(member)[1] then
      member:error "this field would be set before the parameter properties; only tsc can compile this"
    elseif value and not member.computed then
      make_room(value, constructor)
      member.value = nil
      local target =
        ts.MemberExpression { object = ts.ThisExpression {}, property = member.key:clone() }
      statements[#statements + 1] = ts.stmt("$TARGET = $VALUE;", { TARGET = target, VALUE = value })
    end
  end
  last:insert_after(statements)
end

--- The statement that calls `super`, if there is one.
---@param constructor ir.Node
---@return ir.Node?
local function find_super_call(constructor)
  local found
  for super in constructor.body:find "Super" do
    if super:field() == "callee" and super:ancestor "ClassBody" == constructor.parent.parent then
      if found or not super.parent.parent:is "ExpressionStatement" then
        super:error "parameter properties need one call of super, as a statement of its own"
      end
      found = super.parent.parent
    end
  end
  return found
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
  local call = find_super_call(constructor)
  if call then
    call:insert_after(statements)
  else
    constructor.body.body:insert(1, statements)
  end
  if is_read_early(body, names) then
    move_initial_values(body, constructor, statements[#statements])
  end
end

return M
