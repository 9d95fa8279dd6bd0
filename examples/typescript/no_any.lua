--- Replaces `any` by `unknown` in the parameters of functions, and gives `catch` variables that type.

local ir = require "irhost"
local ts = ir.language "typescript"

local visitor = {}

---@param node ir.Node
function visitor.Function(node)
  for _, param in ipairs(node.params) do
    local annotation = param.typeAnnotation
    if annotation and annotation.typeAnnotation:is "TSAnyKeyword" then
      annotation.typeAnnotation = ts.TSUnknownKeyword {}
    end
  end
end

---@param node ir.Node
function visitor.CatchClause(node)
  if node.param and not node.param.typeAnnotation then
    node.param.typeAnnotation = ts.type "unknown"
  end
end

return ir.pass { language = "typescript", visit = visitor, rules = { { "Array<$T>", "$T[]" } } }
