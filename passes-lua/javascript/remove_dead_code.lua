--- Removes what cannot run or cannot matter: unreachable statements, the branch that a constant test
--- rules out, expressions with no effect, and declarations that nothing uses. A `var` in removed code
--- stays declared. A script's globals stay, since other scripts may use them.

local ir = require "irhost"
local names = require "javascript.lib.names"
local values = require "javascript.lib.values"

local js = ir.language "javascript"

local DECLARES = { FunctionDeclaration = true, VariableDeclarator = true }

--- What must stand in the place of a statement that never runs: a list of at most one `var`. Nil if
--- it must stay, because other code can see what else it declares.
---@param statement ir.Node
---@return ir.Node[]?
local function residue(statement)
  if names.is_hoisted(statement) or statement:is "ModuleDeclaration" then
    return nil
  end
  for _, name in
    ipairs(
      statement:is "Declaration" and statement.kind ~= "var" and names.declared_by(statement) or {}
    )
  do
    local binding = name:binding()
    if not binding or binding.pinned or binding.references[1] or not binding.scope.parent then
      return nil
    end
  end
  local declarators, must_stay = {}, false
  statement:walk {
    Function = {
      enter = function(node)
        must_stay = must_stay or (node:is "FunctionDeclaration" and node.id:binding().pinned)
        return ir.skip
      end,
    },
    StaticBlock = {
      enter = function()
        return ir.skip
      end,
    },
    VariableDeclaration = function(node)
      for _, name in ipairs(node.kind == "var" and names.declared_by(node) or {}) do
        declarators[#declarators + 1] =
          js.VariableDeclarator { id = js.Identifier { name = name.name } }
      end
    end,
  }
  return not must_stay
      and { declarators[1] and js.VariableDeclaration { kind = "var", declarations = declarators } }
    or nil
end

---@param use ir.Node?
---@param usage js.Usage
---@return boolean
local function is_in_declaration(use, usage)
  while usage.only and use and use ~= usage.only and use ~= usage.home do
    use = use.parent
  end
  return use ~= nil and use == usage.only
end

--- What is known of a binding. One `var` may be declared thousands of times, so this is found once.
---@class js.Usage
---@field only ir.Node? what declares it, if nothing else does
---@field home ir.Node? the node of its scope
---@field uses ir.Node[]? less some that do not count; nil if it must stay even with none

---@param binding ir.Binding
---@return js.Usage
local function usage_of(binding)
  -- In sloppy code a parameter is also an item of `arguments`.
  local must_stay = not (binding.scope.parent or binding.scope.node.sourceType == "module")
    or binding.kind == "parameter"
    or binding.kind == "using"
    or binding.pinned
  if must_stay then
    return {}
  end
  local declarations = binding.declarations
  for _, other in ipairs(declarations) do
    if other.parent.type:find "^TS" then -- an overload or a namespace, which needs the rest
      return {}
    end
  end
  return {
    only = not declarations[2] and declarations[1].parent or nil,
    home = binding.scope.node,
    uses = binding.references,
  }
end

--- Each step is a node and what replaces it. All questions come before any edit, which would
--- change what is known of each binding.
---@param root ir.Node
---@return { node: ir.Node, items: ir.Node[] }[]
local function plan(root)
  local steps, dead = {}, {}
  for _, statement in ipairs(root:unreachable()) do
    local must_exist = statement:is "BlockStatement" and not statement:in_list()
    for _, each in ipairs(must_exist and statement.body or { statement }) do
      dead[each] = residue(each)
    end
  end

  local gone = {} -- the names inside declarations that are removed
  local usages = setmetatable({}, {
    __index = function(known, binding)
      known[binding] = usage_of(binding)
      return known[binding]
    end,
  })

  --- Whether a name is used nowhere but in its own declaration, and in others that are removed.
  ---@param name ir.Node?
  local function is_unused(name)
    local binding = name and name:is "Identifier" and name:binding()
    local usage = binding and usages[binding] or {}
    local uses = usage.uses
    while uses and uses[1] and (gone[uses[#uses]] or is_in_declaration(uses[#uses], usage)) do
      uses[#uses] = nil
    end
    return uses ~= nil and not uses[1]
  end

  local visitor = {}
  function visitor.ExpressionStatement(node)
    return not node.directive and not node.expression:may_throw() and {}
  end
  function visitor.FunctionDeclaration(node)
    return node:in_list() and is_unused(node.id) and {}
  end
  function visitor.VariableDeclarator(node)
    local place = node.parent:field()
    local is_free = place ~= "declaration" and place ~= "left" and is_unused(node.id)
    return is_free and not (node.init and node.init:may_throw()) and {}
  end
  function visitor.WhileStatement(node)
    local test = values.constant(node.test)
    return test ~= nil and not values.is_truthy(test) and residue(node)
  end
  function visitor.IfStatement(node)
    local test = values.constant(node.test)
    local taken, other = node.consequent, node.alternate
    if test ~= nil and not values.is_truthy(test) then
      taken, other = other, taken
    end
    local items = test ~= nil
      and not (taken and taken:is "Declaration")
      and (not other and {} or residue(other))
    if items and taken then
      items[#items + 1] = taken
    end
    return items
  end

  local planned = {}
  ---@param node ir.Node
  local function enter(node)
    local items = not planned[node]
      and (dead[node] or visitor[node.type] and visitor[node.type](node))
    if items then
      steps[#steps + 1], planned[node] = { node = node, items = items }, true
      return ir.skip
    end
  end
  root:walk { Statement = { enter = enter }, VariableDeclarator = { enter = enter } }

  -- What only removed declarations use goes too, so that a chain of any length takes one run.
  for _, step in ipairs(steps) do
    if DECLARES[step.node.type] then
      for name in step.node:find "Identifier" do
        local binding = not gone[name] and name:binding()
        local declaration = binding and usages[binding].only
        gone[name] = true
        if declaration and DECLARES[declaration.type] and not gone[declaration.id] then
          enter(declaration)
        end
      end
    end
  end
  return steps
end

return ir.pass {
  description = "removes code that cannot run or has no effect",
  language = "javascript",
  phase = "optimise",
  run = function(root)
    for _, step in ipairs(plan(root)) do
      local node, parent = step.node, step.node.parent --[[@as ir.Node]]
      local is_last = parent:is "VariableDeclaration" and #parent.declarations == 1
      local old = is_last and parent or node
      if old.parent then -- or else it went already, as code that cannot run
        old:replace(step.items)
      end
    end
  end,
  tests = {
    {
      "function f() {\n  return v;\n  var v = 1;\n  g();\n}\n",
      "function f() {\n  return v;\n  var v;\n}\n",
    },
    { "if (0) a(); else b();\nwhile (false) c();\n1 + 2;\n", "b();\n" },
    {
      "{ const a = 1, b = g(), c = d; }\nvar global;\n",
      "{ const b = g(), c = d; }\nvar global;\n",
    },
    {
      "export {};\nconst a = 1, b = [a];\nfunction c() { return b; }\nfunction d() { c(d); }\n",
      "export {};\n",
    },
    { "function f() { var a = 1; eval(s); }\n", "function f() { var a = 1; eval(s); }\n" },
  },
}
