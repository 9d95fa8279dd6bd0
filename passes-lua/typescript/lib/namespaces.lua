--- Namespaces and enums, for typescript.strip-types. Each becomes a function that fills an object.
--- Declarations of one name fill the same object, and those of one kind see each other's members by
--- their bare names.

local declarations = require "typescript.lib.declarations"
local enums = require "typescript.lib.enums"
local declared_by = require("javascript.lib.names").declared_by
local ts = require("irhost").language "typescript"

local M = {}

--- What the declarations of one name have in common.
---@class ts.Symbol
---@field TSModuleDeclaration table<string, true> the values that the namespaces export
---@field TSEnumDeclaration table<string, true> the members of the enums
---@field constants table<string, ir.Node> the members of `const enum`s
---@field nested table<string, ts.Symbol> the namespaces and enums among those

---@alias ts.Symbols table<ir.Node, ts.Symbol> by declaration

---@param node ir.Node
---@return ir.Node?
local function export_of(node)
  return node.parent:is "ExportNamedDeclaration" and node.parent or nil
end

--- The namespace that has a declaration as a member.
---@param node ir.Node
---@return ir.Node?
local function owner_of(node)
  local block = (export_of(node) or node).parent --[[@as ir.Node]]
  if block:is "TSModuleBlock" and (export_of(node) or declarations.is_in_ambient(block)) then
    return block.parent
  end
end

--- `namespace A.B {}` becomes `namespace A { export namespace B {} }`.
---@param node ir.Node
local function split_name(node)
  while node.id:is "TSQualifiedName" do
    local inner = ts.TSModuleDeclaration { id = node.id.right:clone(), body = node.body }
    node.body = ts.TSModuleBlock { body = { ts.ExportNamedDeclaration { declaration = inner } } }
    node.id = node.id.left
  end
end

--- Finds what each namespace and enum exports, before what is only declared is erased.
---@param root ir.Node
---@return ts.Symbols
function M.declare(root)
  local symbols, locals = {}, {}
  local function add(node)
    local owner = symbols[owner_of(node) or false]
    local block = (export_of(node) or node).parent --[[@as ir.Node]]
    locals[block] = locals[block] or {}
    local known, name = owner and owner.nested or locals[block], node.id.name or ""
    known[name] = known[name]
      or { TSModuleDeclaration = {}, TSEnumDeclaration = {}, constants = {}, nested = {} }
    symbols[node] = known[name]
    return known[name][node.type]
  end
  local dotted = {}
  for node in root:find "TSModuleDeclaration" do
    dotted[#dotted + 1] = node.id:is "TSQualifiedName" and node or nil
  end
  for index = #dotted, 1, -1 do
    split_name(dotted[index])
  end
  for node in root:find "TSModuleDeclaration" do
    local members = add(node)
    for _, statement in ipairs(node.body and node.body.body or {}) do
      local inner = declarations.inner(statement)
      if inner:is "Declaration" and owner_of(inner) and not declarations.is_type(inner) then
        for _, name in ipairs(declared_by(inner)) do
          members[name.name] = true
        end
      end
    end
  end
  for node in root:find "TSEnumDeclaration" do
    local members = add(node)
    for _, member in ipairs(node.body.members) do
      members[enums.name_of(member)] = true
      symbols[node].constants[enums.name_of(member)] = node.const and member or nil
    end
  end
  return symbols
end

---@param node ir.Node
---@param symbols ts.Symbols
---@return ir.Node? declaration the nearest namespace or enum whose body holds `node`
local function container_of(node, symbols)
  local inner
  repeat
    inner, node = node, node.parent
  until not node or (symbols[node] and inner == node.body)
  return node
end

--- The namespace or enum that a name is a property of, if it is no variable.
---@param name ir.Node
---@param symbols ts.Symbols
---@param first_of table<ir.Binding, ir.Node?> the first declarations that have been looked up
---@return ir.Node?
local function holder_of(name, symbols, first_of)
  local binding = name:binding()
  if binding and not first_of[binding] then
    first_of[binding] = binding.declaration
  end
  local declaration = binding and first_of[binding]
  local home = declaration and container_of(declaration, symbols)
  local container = container_of(name, symbols)
  while container and container ~= home do
    if symbols[container][container.type][name.name] then
      return container
    end
    container = container_of(container, symbols)
  end
  if not (container and binding and declaration) or binding.kind == "enum-member" then
    return container
  end
  local statement = declaration:ancestor "Statement" --[[@as ir.Node]]
  local is_variable = binding.kind == "var" or binding.kind == "let" or binding.kind == "const"
  return is_variable and owner_of(statement) or nil
end

---@param name ir.Node
---@return boolean
local function may_be_variable(name)
  if name:is "Identifier" then
    return name:is "Expression" or name:is "Pattern"
  end
  local is_tag = name:field() == "name"
    and name.parent.type:find "Element$"
    and not name.name:find "^%l"
  return is_tag or name:field() == "object"
end

--- Gives each declaration's object a name that nothing in it hides, and makes members properties.
---@param nodes ir.Node[]
---@param symbols ts.Symbols
---@return table<ir.Node, string>
local function qualify_members(nodes, symbols)
  local objects, uses, first_of = {}, {}, {}
  for _, node in ipairs(nodes) do
    objects[node] = node.id.name
    for _, kind in ipairs { "Identifier", "JSXIdentifier" } do
      for name in node.body:find(kind) do
        local hides = name.name == objects[node] and not name:is "Expression" and name:binding()
        if hides and hides.kind ~= "enum-member" then
          objects[node] = node:scope():fresh(name.name)
        end
        local holder = not container_of(node, symbols)
          and may_be_variable(name)
          and holder_of(name, symbols, first_of)
        uses[#uses + 1] = holder and { name, holder } or nil
      end
    end
  end
  for _, use in ipairs(uses) do
    local name, object = use[1], objects[use[2]]
    if name:is "Identifier" then
      name:replace(ts.expr("$OBJECT.$NAME", { OBJECT = object, NAME = name.name }))
    else
      name:replace(
        ts.JSXMemberExpression { object = ts.JSXIdentifier { name = object }, property = name }
      )
    end
  end
  return objects
end

--- What stands for an `export` in a namespace. The names of its variables are properties by now.
---@param declaration ir.Node
---@param object string
---@return ir.Node[]
local function lower_export(declaration, object)
  if not declaration:is "VariableDeclaration" then
    return {
      declaration,
      ts.stmt("$OBJECT.$NAME = $NAME;", { OBJECT = object, NAME = declaration.id.name }),
    }
  end
  local statements = {}
  for _, each in ipairs(declaration.declarations) do
    statements[#statements + 1] = each.init
      and ts.stmt("$TARGET = $VALUE;", { TARGET = each.id, VALUE = each.init })
  end
  return statements
end

--- The declarations that are the first of their name in their block, and so need a variable.
---@param nodes ir.Node[]
---@return table<ir.Node, true>
local function find_firsts(nodes)
  local firsts, seen = {}, {}
  for _, node in ipairs(nodes) do
    local binding = node.id:binding() --[[@as ir.Binding]]
    local all = not seen[binding] and binding.declarations or {}
    firsts[node], seen[binding] = all[1] == node.id or nil, true
    for _, other in ipairs(all) do
      if other.parent:is "Function" or other.parent:is "Class" then
        firsts[node] = nil
      end
    end
  end
  return firsts
end

---@param node ir.Node
---@param objects table<ir.Node, string>
---@param is_first boolean?
local function lower_one(node, objects, is_first)
  local statement, owner = export_of(node) or node, owner_of(node)
  local values = { NAME = node.id.name, OBJECT = objects[node], OWNER = owner and objects[owner] }
  if node:is "TSEnumDeclaration" then
    values.BODY = enums.statements(node, objects[node])
  else
    node.body:map("ExportNamedDeclaration", function(export)
      return export.declaration and lower_export(export.declaration, objects[node]) or {}
    end)
    values.BODY = table.move(node.body.body, 1, #node.body.body, 1, {})
  end
  local argument = owner and "$NAME = $OWNER.$NAME || ($OWNER.$NAME = {})"
    or "$NAME || ($NAME = {})"
  local statements =
    { ts.stmt("(function ($OBJECT) {\n  $$$BODY\n})(" .. argument .. ");", values) }
  if is_first then
    local word = not statement.parent:is "Program" and "let"
      or statement == node and "var"
      or "export var"
    table.insert(statements, 1, ts.stmt(word .. " $NAME;", values))
  end
  statement:replace(statements)
end

--- After the types are erased.
---@param root ir.Node
---@param symbols ts.Symbols
function M.lower(root, symbols)
  if not next(symbols) then
    return
  end
  local nodes = {}
  for node in root:find "Declaration" do
    nodes[#nodes + 1] = symbols[node] and node
  end
  local firsts = find_firsts(nodes)
  enums.hoist(nodes)
  local objects = qualify_members(nodes, symbols)
  for index = #nodes, 1, -1 do
    lower_one(nodes[index], objects, firsts[nodes[index]])
  end
end

return M
