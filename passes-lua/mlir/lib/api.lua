--- What `ir.language "mlir"` and its nodes add to those of every language. See docs/mlir.md.

local attributes = require "mlir.lib.attributes"
local build = require "mlir.lib.build"
local graph = require "mlir.lib.graph"
local native = require "irhost.native"

local core = native.mlir()

--- What the members below add to the fields of the schema.
---@class mlir.Value
---@field definition mlir.Operation?
---@field constant any
---@field uses mlir.Use[]
---@field users mlir.Operation[]

---@class mlir.Effects
---@field allocate? boolean
---@field read? (integer|string)[]|integer|string the positions of operands, and names of resources
---@field write? (integer|string)[]|integer|string
---@field global? boolean
---@field trap? boolean
---@field partial? boolean

--- The words of host/lang/mlir/table.c for a table of effects.
---@param effects mlir.Effects|string
---@return string
local function words_of(effects)
  if type(effects) == "string" then
    return effects
  end
  local words = {}
  for name, value in pairs(effects) do
    if name == "read" or name == "write" then
      for _, resource in ipairs(type(value) == "table" and value or { value }) do
        words[#words + 1] = ("%s(%s)"):format(name, resource)
      end
    elseif value then
      words[#words + 1] = type(name) == "number" and value or name
    end
  end
  return table.concat(words, " ")
end

local DECLARATION_KEYS = { effects = "string or table", format = "string" }

--- `mlir.declare("log.line", { effects = { write = "log" }, format = "%T attrs() : T" })`
---@param name string
---@param spec { effects?: mlir.Effects|string, format?: string }
local function declare(name, spec)
  require("irhost.keys").check(spec, DECLARATION_KEYS, "a declaration")
  core.declare(name, spec.effects and words_of(spec.effects), spec.format)
end

--- A function of a module that is loaded when it is first called.
---@param module string
---@param name string
---@return function
local function lazy(module, name)
  return function(...)
    return require("mlir.lib." .. module)[name](...)
  end
end

--- A property that the nodes of `types` have, and that is nil on the others.
---@param types string
---@param get fun(node: any): any
---@return table
local function property(types, get)
  local first, second = types:match "^(%a+) ?(%a*)$"
  return {
    get = function(node)
      if node:is(first) or second ~= "" and node:is(second) then
        return get(node)
      end
    end,
  }
end

return {
  functions = {
    op = build.op,
    block = build.block,
    region = build.region,
    func = build.func,
    module = build.module,
    builder = build.builder,
    function_type = build.function_type,
    attr = attributes.text,
    symbol = attributes.symbol,
    loc = attributes.loc,
    position = attributes.position,
    element_type = core.element_type,
    declare = declare,
    may_alias = core.may_alias,
    share = core.share,
    sweep = core.sweep,
    match = lazy("match", "match"),
    rewrite = lazy("rewrite", "rewrite"),
    verify = core.verify,
  },
  members = {
    attributes = property("Operation", attributes.view),
    attribute = attributes.get,
    result = {
      get = function(node)
        local results = node.results
        return results and results[1]
      end,
    },
    signature = build.signature,
    effects = core.effects,
    has = core.has,
    is_pure = core.is_pure,
    is_dead = core.is_dead,
    move_before = graph.move_before,
    move_after = graph.move_after,
    move_to = graph.move_to,
    terminator = property("Block", function(block)
      return block.operations[#block.operations]
    end),
    reachable = core.reachable,
    definition = property("Value", graph.definition),
    constant = property("Value", graph.constant),
    uses = property("Value Block", graph.uses),
    users = property("Value Block", graph.users),
    target = property("Operand Successor", core.target),
    is_used = core.is_used,
    is_private = core.is_private,
    replace_all_uses = core.replace_all_uses,
    value = property("Attribute", function(attribute)
      return attributes.read(attribute.source)
    end),
  },
}
