--- What statements declare, for typescript.strip-types.

local M = {}

local DECLARES_TYPE = { TSInterfaceDeclaration = true, TSTypeAliasDeclaration = true }

--- What a statement declares, whether or not it exports that.
---@param statement ir.Node
---@return ir.Node
function M.inner(statement)
  return statement.declaration or statement
end

--- Whether a statement declares only types, as does a namespace that holds nothing else.
---@param statement ir.Node
---@return boolean
function M.is_type(statement)
  local node = M.inner(statement)
  if not node:is "TSModuleDeclaration" then
    return DECLARES_TYPE[node.type] or node.importKind == "type"
  end
  for _, each in ipairs(node.body and node.body.body or {}) do
    if not M.is_type(each) and not each:is "TSImportEqualsDeclaration" then
      return false
    end
  end
  return true
end

--- Whether a node is in a namespace that is only declared.
---@param node ir.Node
---@return boolean
function M.is_in_ambient(node)
  local namespace = node:ancestor "TSModuleDeclaration"
  return namespace ~= nil and (namespace.declare or M.is_in_ambient(namespace))
end

--- Whether a file has an `import` or `export` that JavaScript has too.
---@param root ir.Node
---@return boolean
function M.is_module(root)
  local found = false
  for _, statement in ipairs(root.body) do
    if statement:is "TSExportAssignment" then
      return false
    end
    found = found or statement:is "ModuleDeclaration" and not statement.type:find "^TS"
  end
  return found
end

return M
