--- JavaScript's part of ../random_edits.lua.

local ir = require "irhost"
local pick = require "conformance.pick"
local js = ir.language "javascript"

local function holds(node, ...)
  for _, name in ipairs { ... } do
    if node:find(name)() then
      return true
    end
  end
end

local HOMES = { MethodDefinition = true, PropertyDefinition = true, StaticBlock = true }

--- `await`, `yield`, `super`, `arguments`, `return` and private names must stay where they may be.
local function home(node)
  local parent = node.parent
  while parent and not (parent:is "Function" or parent:is "Class" or HOMES[parent.type]) do
    node, parent = parent, parent.parent
  end
  return parent and (node:field() == "body" and parent or node)
end

local function is_value(node)
  local parent = node.parent
  local is_deleted = parent:is "UnaryExpression" and parent.operator == "delete"
  -- acorn misreads `/` and `<` after `yield` in a method with a computed key.
  return not (
    node:is "Pattern"
    or parent:is "UpdateExpression"
    or is_deleted
    or node:ancestor "YieldExpression"
  )
end

local function is_movable(node)
  local place = node:field()
  local needs_block = node.parent:is "Function"
    or node.parent:is "TryStatement"
    or node.parent:is "CatchClause"
  if
    needs_block
    or place == "init"
    or place == "left"
    or place == "declaration"
    or node:is "ModuleDeclaration"
  then
    return false
  end
  return not node.directive
    and not holds(node, "BreakStatement", "ContinueStatement", "LabeledStatement")
end

local OPERATORS = {
  BinaryExpression = "+ - * / % ** < << >> >>> == !== in instanceof & | ^",
  LogicalExpression = "&& || ??",
  UnaryExpression = "- + ! ~ typeof void",
  UpdateExpression = "++ --",
}

local mutations = {
  function(node)
    if OPERATORS[node.type] and not (node.left and node.left:is "PrivateIdentifier") then
      node.operator = pick(OPERATORS[node.type])
      return true
    end
  end,
  function(node)
    if node:is "Identifier" and not node:ancestor "MetaProperty" and node.name ~= "constructor" then
      local is_label = node:field() == "label"
      node.name = is_label and node.name or node.name .. math.random(1000000)
      return true
    end
  end,
  function(node)
    if node:is "Literal" and node:is "Expression" then
      node.value = ({ -1, 0.5, 7, "it's \"\n\\`${", true, ir.null, "use strict" })[math.random(7)]
      return true
    end
  end,
  function(node)
    local is_link = node:is "MemberExpression"
      and node:is "Expression"
      and is_value(node)
      and not node.object:is "Super"
    if
      is_link
      and not node:ancestor "AssignmentExpression"
      and not node:ancestor "UpdateExpression"
    then
      node.optional = not node.optional
      return true
    elseif node:is "UpdateExpression" then
      node.prefix = not node.prefix
      return true
    end
  end,
  function(node)
    if node:is "IfStatement" and not node.alternate then
      node.alternate = js.stmt "other()"
    elseif node:is "ReturnStatement" and not node.argument then
      node.argument = js.expr "a, b"
    elseif node:is "VariableDeclarator" and not node.init and node.parent:field() ~= "left" then
      node.init = js.expr "a in b"
    else
      return nil
    end
    return true
  end,
  function(node)
    if node:is "CallExpression" or node:is "NewExpression" then
      node.arguments:insert(math.random(#node.arguments + 1), js.expr "{ a: 1 }")
    elseif node:is "ObjectExpression" then
      node.properties:insert(math.random(#node.properties + 1), js.property "key() {}")
    elseif node:is "ClassBody" then
      node.body:insert(math.random(#node.body + 1), js.member(pick "field [key]=1 *make(){} get"))
    elseif node:is "BlockStatement" or node:is "Program" then
      node.body:append(js.stmt "[last] = list")
    elseif
      node:is "ImportDeclaration"
      and node.specifiers[1]
      and not holds(node, "ImportNamespaceSpecifier")
    then
      local name = js.Identifier { name = "added" }
      node.specifiers:append(js.ImportSpecifier { imported = name, ["local"] = name })
    else
      return nil
    end
    return true
  end,
  function(node)
    local is_part = node:is "Property"
      or node:is "ImportSpecifier"
      or node:is "JSXAttribute"
      or node:is "JSXExpressionContainer"
    if is_part and node:in_list() and not holds(node, "Statement") then
      node:remove()
      return true
    elseif node:is "JSXIdentifier" then
      node.name = "Renamed"
      return true
    end
  end,
}

return {
  language = js,
  -- stylua: ignore
  expressions = {
    "f($A)", "-$A", "$A + 1", "1 - $A", "$A ** 2", "$A ?? d", "new $A", "new $A()", "$A.p", "$A()", "$A?.p",
    "$A`t`", "`${$A}`", "[...$A]", "{ k: $A }", "$A, 0", "$A ? 1 : 0", "x = $A", "typeof $A", "$A in o",
    "/r/ / $A", "0, <b>{$A}</b>", "g(\n  1,\n  $A,\n)", "$A + $A",
  },
  -- stylua: ignore
  statements = {
    "if (c) $A", "if (c) $A\nelse e()", "{ $A }", "for (;;) $A", "do $A\nwhile (c)",
    "try {\n  $A\n} finally {}", "switch (s) { case 1: $A\n}", "before(); $A\nafter()",
  },
  fresh = {
    "z();",
    "(z)()",
    "[z] = y",
    "`t`",
    "+z",
    "/r/.test(z)",
    ";",
    "let q = 1",
    "if (z) y()",
    "{}",
    "z\n++y",
  },
  is_value = is_value,
  is_movable = is_movable,
  is_optional = function(node)
    return not node.parent:is "TemplateLiteral"
  end,
  home = home,
  mutations = mutations,
}
