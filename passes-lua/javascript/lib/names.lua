--- The names that declarations make, and their scopes.

local ir = require "irhost"

local M = {}

--- The identifiers that a declaration or a pattern declares, in order.
---@param node any
---@param names? ir.Node[]
---@return ir.Node[]
function M.declared_by(node, names)
  names = names or {}
  local kind = ir.kind_of(node) == "node" and node.type
  if kind == "Identifier" then
    names[#names + 1] = node
  elseif kind == "Property" then
    M.declared_by(node.value, names)
  elseif kind then
    for _, item in ipairs(node.declarations or node.elements or node.properties or {}) do
      M.declared_by(item, names)
    end
    M.declared_by(node.id or node.left or node.argument, names)
  end
  return names
end

--- What a statement exports, but for `export * from`: each name, and the node that gives it.
---@param statement ir.Node
---@return { name: string, node: ir.Node }[]
function M.exported_by(statement)
  local exports = {}
  if statement:is "ExportDefaultDeclaration" then
    return { { name = "default", node = statement } }
  elseif statement:is "ExportNamedDeclaration" or statement:is "ExportAllDeclaration" then
    for _, name in ipairs(M.declared_by(statement.declaration)) do
      exports[#exports + 1] = { name = name.name, node = name }
    end
    for _, node in ipairs(statement.specifiers or { statement.exported and statement }) do
      exports[#exports + 1] = { name = node.exported.name or node.exported.value, node = node }
    end
  end
  return exports
end

--- The scopes under a root, outer ones first.
---@param root ir.Node
---@return ir.Scope[]
function M.scopes(root)
  local scopes, seen = {}, {}
  ---@param scope ir.Scope?
  local function add(scope)
    if scope and not seen[scope] then
      seen[scope] = true
      add(scope.parent)
      scopes[#scopes + 1] = scope
    end
  end
  local handler = {
    enter = function(node)
      add(node:scope())
    end,
  }
  local visitor = {}
  for key in
    ("Program Function Class Loop BlockStatement SwitchStatement CatchClause StaticBlock"):gmatch "%S+"
  do
    visitor[key] = handler
  end
  root:walk(visitor)
  return scopes
end

local ONLY_TYPES =
  { TSInterfaceDeclaration = true, TSTypeAliasDeclaration = true, TSDeclareFunction = true }

--- Whether a statement does nothing when it is reached, so that it does not matter if it is not.
---@param statement ir.Node
---@return boolean
function M.is_hoisted(statement)
  if
    ONLY_TYPES[statement.type]
    or statement.declare
    or (statement.type == "TSEnumDeclaration" and statement.const)
  then
    return true
  elseif statement.kind ~= "var" then
    return statement:is "FunctionDeclaration" or statement:is "EmptyStatement"
  end
  for _, declarator in ipairs(statement.declarations) do
    if declarator.init then
      return false
    end
  end
  return true
end

return M
