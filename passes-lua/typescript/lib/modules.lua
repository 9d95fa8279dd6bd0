--- Imports and exports, for typescript.strip-types.

local declarations = require "typescript.lib.declarations"
local exports = require "typescript.lib.exports"
local ts = require("irhost").language "typescript"

local M = {}

--- Removes some specifiers of an import or export, and then itself if it has no others.
---@param statement ir.Node
---@param goes fun(specifier: ir.Node): boolean
---@param dropped ir.Node[] what to remove, once no more names need resolving
local function sift(statement, goes, dropped)
  local going = {}
  for _, specifier in ipairs(statement.specifiers) do
    going[#going + 1] = goes(specifier) and specifier or nil
  end
  if going[1] and #going == #statement.specifiers then
    going = { statement }
  end
  table.move(going, 1, #going, #dropped + 1, dropped)
end

---@param nodes ir.Node[]
local function remove_all(nodes)
  for _, node in ipairs(nodes) do
    node:remove()
  end
end

--- Removes the exports of types, while their declarations are still there to tell.
---@param root ir.Node
function M.drop_type_exports(root)
  local dropped = {}
  exports.reset()
  for _, statement in ipairs(root.body) do
    local node = declarations.inner(statement)
    local value = statement:is "TSExportAssignment" and node.expression
      or node.moduleReference
      or node
    while value:is "TSQualifiedName" do
      value = value.left
    end
    if value:is "Identifier" and exports.is_type(value) then
      dropped[#dropped + 1] = statement
    elseif statement:is "ExportNamedDeclaration" then
      sift(statement, exports.is_type, dropped)
    end
  end
  remove_all(dropped)
end

---@param name ir.Node
---@return boolean
local function is_used(name)
  return name:binding().references[1] ~= nil
end

---@param name ir.Node `a` or `a.b.c`, as in a type
---@return ir.Node
local function as_expression(name)
  if not name:is "TSQualifiedName" then
    return name
  end
  return ts.MemberExpression { object = as_expression(name.left), property = name.right }
end

--- Later ones are judged first, since an alias may be the only use of an earlier one.
---@param aliases ir.Node[]
---@return table<ir.Node, boolean?>
local function unused_among(aliases)
  local unused = {}
  for index = #aliases, 1, -1 do
    local alias = aliases[index]
    local is_needed = alias.parent:is "ExportNamedDeclaration"
    for _, use in ipairs(alias.id:binding().references) do
      is_needed = is_needed or not unused[use:ancestor "TSImportEqualsDeclaration" or use]
    end
    unused[alias] = not is_needed
  end
  return unused
end

---@param root ir.Node
local function lower_aliases(root)
  local aliases = {}
  for alias in root:find "TSImportEqualsDeclaration" do
    aliases[#aliases + 1] = alias
  end
  local unused = unused_among(aliases)
  for _, alias in ipairs(aliases) do
    local target = alias.moduleReference
    if unused[alias] then
      alias:remove()
    elseif target:is "TSExternalModuleReference" then
      alias:replace(
        ts.stmt("const $ID = require($FROM);", { ID = alias.id, FROM = target.expression })
      )
    else
      alias:replace(ts.stmt("var $ID = $VALUE;", { ID = alias.id, VALUE = as_expression(target) }))
    end
  end
end

--- The names that JSX may be compiled to use.
---@param root ir.Node
---@return table<string, true>
local function jsx_factories(root)
  if not root:find "JSXElement"() and not root:find "JSXFragment"() then
    return {}
  end
  local names = { React = true }
  for _, comment in ipairs(root:comments "all") do
    for name in comment.text:gmatch "@jsx%a*%s+([%w_$]+)" do
      names[name] = true
    end
  end
  return names
end

--- With the types gone, an import that nothing uses was of a type.
---@param root ir.Node
local function drop_unused_imports(root)
  local dropped, factories = {}, nil
  local function goes(specifier)
    if specifier.importKind == "type" then
      return true
    elseif is_used(specifier.local_) then
      return false
    end
    factories = factories or jsx_factories(root)
    return not factories[specifier.local_.name]
  end
  for _, statement in ipairs(root.body) do
    if statement:is "ImportDeclaration" then
      sift(statement, goes, dropped)
    end
  end
  remove_all(dropped)
end

--- After the types are erased.
---@param root ir.Node
---@param was_module boolean
function M.lower(root, was_module)
  lower_aliases(root)
  drop_unused_imports(root)
  for _, statement in ipairs(root.body) do
    if statement:is "TSExportAssignment" then
      statement:remove()
      root.body:append(ts.stmt("module.exports = $VALUE;", { VALUE = statement.expression }))
      return
    end
  end
  if was_module and not declarations.is_module(root) then
    root.body:append(ts.stmt "export {};")
  end
end

return M
