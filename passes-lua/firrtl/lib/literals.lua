--- Putting a literal in the place of the node that names it.

local M = {}

--- A literal cannot stand in these. The address of a memory port is left too: Chisel's memories
--- take their enable from where it is declared.
local NEEDS_NAME = { ProbeExpr = true, RWProbeExpr = true, Attach = true, CDefMPort = true }

--- A handler for DefNode. It removes a node whose value is a literal, unless it is in `pinned` or
--- some use needs its name.
---@param pinned table<ir.Node, true>
---@return ir.Handler
function M.inliner(pinned)
  return function(node)
    local literal = node.value
    if not literal:is "Literal" or pinned[node] then
      return nil
    end
    local binding = node:binding() --[[@as ir.Binding]]
    local uses = binding.references
    for _, use in ipairs(uses) do
      if NEEDS_NAME[use.parent.type] then
        return nil
      end
    end
    if #binding.declarations > 1 or #binding.writes > 0 then
      return nil
    end
    for _, use in ipairs(uses) do
      use:replace(literal)
    end
    return {}
  end
end

return M
