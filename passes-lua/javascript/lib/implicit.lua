--- What a name may mean although no scope declares it.

local set_of = require "irhost.set_of"

local M = {}

--- The variables that Node.js gives a CommonJS file.
M.COMMONJS = set_of "require module exports __dirname __filename"

--- Whether a use is the `arguments` of a function around it.
---@param use ir.Node
---@return boolean
function M.is_arguments(use)
  local owner = use.name == "arguments" and use:ancestor "Function" or nil
  while owner and owner:is "ArrowFunctionExpression" do
    owner = owner:ancestor "Function"
  end
  return owner ~= nil
end

--- Sloppy code can use a function outside the block that declares it (ECMA-262, B.3.2).
---@param root ir.Node
---@return ir.Binding[]
function M.block_functions(root)
  local found = {}
  for node in root:find "FunctionDeclaration" do
    local binding = node.id and node.id:binding()
    if binding and binding.scope.kind ~= "function" and binding.scope.parent and binding.pinned then
      found[#found + 1] = binding
    end
  end
  return found
end

--- Gives a function that tells whether a use that is not resolved may mean one of those.
---@param root ir.Node
---@return fun(use: ir.Node): boolean
function M.block_function_test(root)
  local names_in -- by function or program; worked out at the first question
  return function(use)
    if not names_in then
      names_in = {}
      for _, binding in ipairs(M.block_functions(root)) do
        local owner = binding.scope.node:ancestor "Function" or root
        names_in[owner] = names_in[owner] or {}
        names_in[owner][binding.name] = true
      end
    end
    if not next(names_in) then
      return false
    end
    local owner = use
    repeat
      owner = owner:ancestor "Function" or root
      if names_in[owner] and names_in[owner][use.name] then
        return true
      end
    until owner == root
    return false
  end
end

return M
