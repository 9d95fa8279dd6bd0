--- Puts a variable's value in the place of its uses, if that is a constant and nothing else is ever
--- assigned. It holds back where a use could run before the declaration, where a long string would
--- be repeated, and for a script's globals that other scripts could assign. A value that is worked
--- out from such variables is folded and put in too, so that a chain of any length takes one run.

local effects = require "javascript.lib.effects"
local folding = require "javascript.fold_constants"
local ir = require "irhost"
local values = require "javascript.lib.values"

local LONGEST_REPEATED = 12

---@param init ir.Node
---@return boolean
local function is_literal(init)
  return (init:is "Literal" or (init.argument and init.argument:is "Literal"))
    and values.constant(init) ~= nil
end

--- Strict code, where a use may stand, takes no `0755` or `"\033"`.
---@param literal ir.Node
---@param is_repeated boolean
---@return boolean
local function may_spread(literal, is_repeated)
  local text = literal:text()
  return not (text:find "^%W*0%d" and not text:find "['\"]" or text:find "\\%d")
    and not (is_repeated and #text > LONGEST_REPEATED)
end

--- Whether an expression is worked out from literals and from uses that are to be replaced.
---@param init ir.Node
---@param replaced table<ir.Node, boolean?>
---@return boolean
local function is_derived(init, replaced)
  local pending, has_use = { init }, false
  while pending[1] do
    local node = table.remove(pending)
    local kind = node.type
    if kind == "BinaryExpression" or kind == "LogicalExpression" then
      pending[#pending + 1], pending[#pending + 2] = node.left, node.right
    elseif kind == "UnaryExpression" then
      pending[#pending + 1] = node.argument
    elseif replaced[node] then
      has_use = true
    elseif kind ~= "Literal" then
      return false
    end
  end
  return has_use
end

--- The uses that are sure to find the value that a variable is declared with.
---@param binding ir.Binding
---@return ir.Node[]
local function uses_of(binding)
  local scope, uses = binding.scope, {}
  local is_shared = binding.kind ~= "const"
    and not scope.parent
    and scope.node.sourceType ~= "module"
  if is_shared or binding.pinned or #binding.writes ~= 1 or #binding.declarations ~= 1 then
    return uses
  end
  for _, use in ipairs(binding.references) do
    local is_value = use:is "Expression" and use.parent.operator ~= "delete"
    uses[#uses + 1] = is_value and effects.follows_declaration(use, binding) and use or nil
  end
  return uses
end

---@param root ir.Node
---@return { declarator: ir.Node, uses: ir.Node[], is_repeated: boolean }[]
local function plan(root)
  local steps, seen, replaced = {}, {}, {}
  for declarator in root:find "VariableDeclarator" do
    local init = declarator.init
    local binding = init
      and (is_literal(init) or is_derived(init, replaced))
      and declarator.id:binding()
    if binding and not seen[binding] then
      local uses = uses_of(binding)
      seen[binding] = true
      steps[#steps + 1] = uses[1]
        and { declarator = declarator, uses = uses, is_repeated = #binding.references > 1 }
      for _, use in ipairs(uses) do
        replaced[use] = true
      end
    end
  end
  return steps
end

return ir.pass {
  description = "replaces variables that hold a constant by its value",
  language = "javascript",
  phase = "optimise",
  run = function(root)
    for _, step in ipairs(plan(root)) do
      if not is_literal(step.declarator.init) then
        step.declarator:walk(folding.visit)
      end
      local init = step.declarator.init
      if is_literal(init) and may_spread(init, step.is_repeated) then
        for _, use in ipairs(step.uses) do
          use:replace(init)
        end
      end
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
    { "const a = 1, b = a + 1, c = -b;\nf(c);\n", "const a = 1, b = 2, c = -2;\nf(-2);\n" },
    { "const a = 0755;\nclass B { c = a; }\n", "const a = 0755;\nclass B { c = a; }\n" },
    { "{ let n = 1; n++; g(n); }\n", "{ let n = 1; n++; g(n); }\n" },
  },
}
