--- The part of typescript.strip-types that needs no names resolved.

local classes = require "typescript.lib.classes"
local declarations = require "typescript.lib.declarations"

local M = {}

--- tsc writes the values of a `declare const enum` where they are used, so here it must exist.
---@param node ir.Node
---@return boolean
local function is_ambient(node)
  return node.declare and not node.const or node:is "TSDeclareFunction"
end

---@param node ir.Node
---@return ir.Node[] nothing
local function drop_part(node)
  for _, comment in ipairs(node:comments "all") do
    comment:remove()
  end
  return {}
end

--- A declaration takes the doc comment that touches it.
---@param node ir.Node
---@return ir.Node[] nothing
local function drop(node)
  local own = node:location()
  for _, comment in ipairs(node:comments()) do
    local touches = own and comment.location and comment.location.end_line >= own.line - 1
    if touches and comment.text:find "^%*" and not comment.text:find "@license" then
      comment:remove()
    end
  end
  return drop_part(node)
end

---@param node ir.Node
---@param ... string
local function clear(node, ...)
  for index = 1, select("#", ...) do
    local field = select(index, ...)
    if node[field] then
      node[field] = nil
    end
  end
end

local enter = {
  TSTypeAnnotation = drop_part,
  TSTypeParameterDeclaration = drop_part,
  TSTypeParameterInstantiation = drop_part,
  TSClassImplements = drop_part,
  TSIndexSignature = drop,
  TSAbstractMethodDefinition = drop,
  TSAbstractPropertyDefinition = drop,
  TSAbstractAccessorProperty = drop,
  TSNamespaceExportDeclaration = drop,
}

---@param node ir.Node
local function unwrap(node)
  drop_part(node.typeAnnotation or node.typeArguments)
  return node.expression
end

enter.TSAsExpression, enter.TSSatisfiesExpression = unwrap, unwrap
enter.TSTypeAssertion, enter.TSInstantiationExpression = unwrap, unwrap

---@param node ir.Node
function enter.TSNonNullExpression(node)
  return node.expression
end

---@param statement ir.Node
local function erase_declaration(statement)
  local node = declarations.inner(statement)
  if
    declarations.is_type(node)
    or is_ambient(node)
    or (node == statement and node.exportKind == "type")
  then
    return drop(statement)
  end
  clear(node, "abstract", "declare")
end

for name in
  ([[ImportDeclaration ExportNamedDeclaration ExportDefaultDeclaration ExportAllDeclaration
  VariableDeclaration ClassDeclaration TSDeclareFunction TSInterfaceDeclaration TSTypeAliasDeclaration
  TSEnumDeclaration TSModuleDeclaration TSImportEqualsDeclaration]]):gmatch "%S+"
do
  enter[name] = erase_declaration
end

---@param node ir.Node
function enter.Function(node)
  if node.params[1] and node.params[1].name == "this" then
    node.params:remove(1)
  end
  for _, param in ipairs(node.params) do
    if param.decorators[1] then
      param:error "JavaScript has no decorators on parameters; only tsc can compile this"
    end
    clear(param.left or param, "optional")
  end
end

---@param node ir.Node
local function erase_member(node)
  if node.declare or (node.value and node.value:is "TSEmptyBodyFunctionExpression") then
    return drop(node)
  end
  clear(node, "accessibility", "override", "optional", "readonly", "definite")
end

enter.MethodDefinition, enter.PropertyDefinition = erase_member, erase_member
enter.AccessorProperty = erase_member
enter.ClassBody = classes.lower_parameter_properties

---@type ir.Visitor
M.visitor = {}
for name, handler in pairs(enter) do
  M.visitor[name] = { enter = handler }
end

return M
