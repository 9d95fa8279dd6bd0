--- Puts a variable's value in the place of its uses, if that is a constant and nothing else is ever
--- assigned. It holds back where a use could run before the declaration, where a long string would
--- be repeated, and for a script's globals that other scripts could assign.

local effects = require "javascript.lib.effects"
local ir = require "irhost"
local values = require "javascript.lib.values"

local LONGEST_REPEATED = 12

--- The uses that may be replaced by the declarator's value.
---@param declarator ir.Node
---@return ir.Node[]
local function uses_of(declarator)
  local init = declarator.init
  local binding = init
    and (init:is "Literal" or (init.argument and init.argument:is "Literal"))
    and values.constant(init) ~= nil
    and declarator.id:binding()
  if not binding or binding.pinned or #binding.writes ~= 1 or #binding.declarations ~= 1 then
    return {}
  end
  local scope, references, uses = binding.scope, binding.references, {}
  local is_shared = binding.kind ~= "const"
    and not scope.parent
    and scope.node.sourceType ~= "module"
  if is_shared or (#references > 1 and #init:text() > LONGEST_REPEATED) then
    return {}
  end
  for _, use in ipairs(references) do
    local is_value = use:is "Expression" and use.parent.operator ~= "delete"
    uses[#uses + 1] = is_value and effects.follows_declaration(use, binding) and use or nil
  end
  return uses
end

return ir.pass {
  description = "replaces variables that hold a constant by its value",
  language = "javascript",
  phase = "optimise",
  run = function(root)
    -- All questions come before any edit, so that no function's scopes are worked out twice.
    local plan = {}
    for declarator in root:find "VariableDeclarator" do
      for _, use in ipairs(uses_of(declarator)) do
        plan[#plan + 1] = { use, declarator.init }
      end
    end
    for _, step in ipairs(plan) do
      step[1]:replace(step[2])
    end
  end,
  tests = {
    {
      "const n = -1;\nfunction f() { return { n, m: n.x }; }\n",
      "const n = -1;\nfunction f() { return { n: -1, m: (-1).x }; }\n",
    },
    {
      "f();\nconst n = 1;\nfunction f() { return n; }\n",
      "f();\nconst n = 1;\nfunction f() { return n; }\n",
    },
    {
      "{ f(); let n = 1; a: function f() { return n; } }\n",
      "{ f(); let n = 1; a: function f() { return n; } }\n",
    },
    { "{ let n = 1; n++; g(n); }\n", "{ let n = 1; n++; g(n); }\n" },
  },
}
