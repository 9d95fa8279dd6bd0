--- The variables that may be read where a control-flow graph does not show it.

local names = require "javascript.lib.names"

local M = {}

--- The names that a node of a graph lets other code read at any time.
---@param node ir.Node
---@return ir.Node[]
local function exposed_by(node)
  local found, kind = {}, node.type
  if kind == "ExportSpecifier" then
    return { node.local_ }
  elseif kind == "ExportNamedDeclaration" or kind == "ExportDefaultDeclaration" then
    return names.declared_by(node.declaration)
  elseif (kind == "PropertyDefinition" or kind == "AccessorProperty") and not node.static then
    for name in node:find "Node" do -- its value is worked out for each new object
      found[#found + 1] = name
    end
  end
  return found
end

---@param cfg ir.Cfg
---@return ir.OutsideReaders
function M.readers(cfg)
  local exposed = {}
  for _, block in ipairs(cfg.blocks) do
    for _, node in ipairs(block.nodes) do
      for _, name in ipairs(exposed_by(node)) do
        exposed[name:binding() or name] = true
      end
    end
  end
  local is_script = (cfg.node:ancestor "Program" or cfg.node).sourceType ~= "module"
  -- In sloppy code a parameter is also an item of `arguments`.
  local has_arguments = is_script and cfg.node:is "Function" and cfg.node:find "arguments"()
  return function(binding)
    if exposed[binding] or (has_arguments and binding.kind == "parameter") then
      return "always"
    end
    return is_script and binding.scope.kind == "program" and "later" or nil
  end
end

return M
