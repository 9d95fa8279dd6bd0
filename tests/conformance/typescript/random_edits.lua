--- TypeScript's part of ../random_edits.lua: JavaScript's edits, and those of types.

local ir = require "irhost"
local pick = require "conformance.pick"
local rules = require "conformance.javascript.edits"
local ts = ir.language "typescript"

local function add(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

-- stylua: ignore
local TYPES = {
  "$A | null", "B & $A", "$A[]", "$A['k']", "keyof $A", "() => $A", "new () => $A", "Map<$A, $A>", "[$A?]",
  "[a: $A, ...b: B[]]", "{ k: $A }", "$A extends B ? C : D", "B extends $A ? C : D", "`a${$A}`",
  "{ [K in $A]?: B }", "B extends infer U extends $A ? U : D",
}

local function is_plain_type(node)
  local is_const = node:is "TSTypeReference" and node.typeName.name == "const"
  return node:is "Type"
    and not (is_const or node:is "TSTypePredicate" or node:is "TSIntrinsicKeyword")
    and node:field() ~= "exprName"
    and node:field() ~= "parameterName"
end

--- What may hold no code, or only code of one form.
local function is_fixed(node)
  while node and not (node.declare or node:is "TSImportType" or node:is "TypeElement") do
    node = node.parent
  end
  return node ~= nil
end

local FLAGS = {
  TSPropertySignature = { "optional", "readonly" },
  TSMappedType = { "optional", "readonly" },
  TSNamedTupleMember = { "optional" },
  PropertyDefinition = { "readonly", "static" },
  TSEnumDeclaration = { "const" },
  TSConstructorType = { "abstract" },
}

local mutations = {
  function(node)
    return is_plain_type(node) and node:replace(ts.type(pick(TYPES), { A = node }))
  end,
  function(node, other)
    return is_plain_type(node)
      and is_plain_type(other)
      and #other:text() < 200
      and node:replace(other:clone())
  end,
  function(node)
    local is_listed = node:in_list() and (node:prev() or node:next())
    if
      is_listed
      and (
        node:is "TypeElement"
        or node:is "Decorator"
        or node:is "TSEnumMember"
        or (node:is "Type" and not node.parent:is "TSTemplateLiteralType")
      )
    then
      node:remove()
      return true
    end
  end,
  function(node)
    if node:is "TSUnionType" or node:is "TSIntersectionType" then
      node.types:insert(math.random(#node.types + 1), ts.type(pick(TYPES), { A = ts.type "A" }))
    elseif node:is "TSTypeLiteral" or node:is "TSInterfaceBody" then
      local members = node.members or node.body
      members:insert(
        math.random(#members + 1),
        ts.signature(pick { "a: A", "[k: K]: A", "(): A", "<T>(): A", "get" })
      )
    else
      return nil
    end
    return true
  end,
  function(node)
    if is_fixed(node) or (node.callee and node.callee:is "Super") then
      return nil
    elseif node:is "ArrowFunctionExpression" or node:is "FunctionDeclaration" then
      node.returnType = not node.returnType and ts.type "() => A" or nil
      node.typeParameters = not node.typeParameters and ts.expr("function <T>() {}").typeParameters
        or nil
    elseif node:is "CallExpression" or node:is "NewExpression" then
      node.typeArguments = not node.typeArguments and ts.type("F<A>").typeArguments or nil
    elseif
      node:is "Identifier"
      and (
        node:field() == "params"
        or node.parent:is "VariableDeclarator" and node.parent.init and node:field() == "id"
      )
    then
      node.typeAnnotation = not node.typeAnnotation and ts.type "A<B>" or nil
    else
      return nil
    end
    return true
  end,
  function(node)
    local flag = FLAGS[node.type] and pick(FLAGS[node.type])
    if flag then
      node[flag] = not node[flag]
    end
    return flag
  end,
}

for _, mutation in ipairs(rules.mutations) do
  mutations[#mutations + 1] = function(node)
    local is_structure = node:is "TSImportEqualsDeclaration"
      or node.parent and node.parent:is "TSLiteralType"
      or node.importKind == "type"
      or node.name == "this"
      or (node:is "MemberExpression" and node:find "PrivateIdentifier"())
      or node.name == "global"
    return not is_fixed(node) and not is_structure and mutation(node)
  end
end

local is_value, is_movable = rules.is_value, rules.is_movable
rules.mutations = mutations

--- TypeScript allows no private name in an optional chain.
local function precedes_private_name(node)
  while node:field() == "object" or node:field() == "callee" do
    node = node.parent
    if node.property and node.property:is "PrivateIdentifier" then
      return true
    end
  end
end

function rules.is_value(node)
  return is_value(node)
    and not (is_fixed(node) or node:ancestor "UpdateExpression" or precedes_private_name(node))
end

function rules.is_movable(node)
  return is_movable(node) and not is_fixed(node) and not node:is "TSModuleDeclaration"
end

-- An element cannot be put in a .ts file.
for index, snippet in ipairs(rules.expressions) do
  rules.expressions[index] = snippet:find "<b>" and "$A satisfies B" or snippet
end
add(
  rules.expressions,
  { "$A as B", "$A!", "$A<B>", "$A<B>()", "$A < b", "a < b > $A", "$A | 1", "c ? $A : (d) => e" }
)
add(rules.fresh, { "type T = A", "declare function f(): A", "interface I {}" })

return require "conformance.random_edits"(rules)
