--- Making operations, blocks, regions and functions; and builders, which also put them in place.

local attributes = require "mlir.lib.attributes"
local languages = require "irhost.language"
local native = require "irhost.native"

local core = native.mlir()
local mlir = languages.named "mlir"

local M = {}

---@class mlir.OperationSpec
---@field operands? mlir.Value[]
---@field types? string[] of its results
---@field attributes? table<string, any>
---@field properties? table<string, any>
---@field regions? any[] each a Region, a Block, or a list of blocks or of operations
---@field successors? mlir.Block[]
---@field segments? integer[] how many operands each group has
---@field loc? string
---@field at? ir.Node where messages about it point

local KEYS = {
  "operands",
  "types",
  "attributes",
  "properties",
  "regions",
  "successors",
  "segments",
  "loc",
  "at",
}
local IS_KEY = {}
for _, key in ipairs(KEYS) do
  IS_KEY[key] = true
end

--- `mlir.block { "i64" }`: a block with arguments of those types.
---@param types? string[]
---@param operations? mlir.Operation[]
---@return mlir.Block
function M.block(types, operations)
  local block = core.block(types)
  if operations then
    block.operations = operations
  end
  return block
end

--- `mlir.region(block)`
---@param contents? any a Region, a Block, or a list of blocks or of operations
---@return ir.Node
function M.region(contents)
  local is_node = native.kind_of(contents) == "node"
  if is_node and contents:is "Region" then
    return contents
  end
  local first = is_node and contents or contents and contents[1]
  return mlir.Region {
    blocks = first and first:is "Operation" and M.block(nil, contents) or contents,
  }
end

---@param op mlir.Operation
---@param values table<string, any>?
---@param are_properties boolean
local function set_all(op, values, are_properties)
  local only, value = next(values or {})
  if type(only) == "string" and not next(values or {}, only) then
    attributes.set(op, only, value, are_properties)
  elseif only then
    for name, each in pairs(values or {}) do
      attributes.set(
        op,
        name,
        each,
        are_properties or native.kind_of(each) == "node" and each.inherent
      )
    end
  end
end

--- Records how many operands each group of an operation has.
---@param op mlir.Operation
---@param sizes integer[]
function M.set_segments(op, sizes)
  core.set_attribute(
    op,
    "operandSegmentSizes",
    ("array<i32: %s>"):format(table.concat(sizes, ", ")),
    true
  )
end

--- The sizes of the groups of operands, where they go without saying.
---@type table<string, fun(spec: mlir.OperationSpec): integer[]>
local SEGMENTS = {}

SEGMENTS["memref.alloc"] = function(spec)
  return { spec.operands and #spec.operands or 0, 0 }
end
SEGMENTS["memref.alloca"] = SEGMENTS["memref.alloc"]

SEGMENTS["cf.cond_br"] = function(spec)
  local taken = spec.successors and spec.successors[1] and #spec.successors[1].arguments or 0
  return { 1, taken, #(spec.operands or {}) - 1 - taken }
end

---@param name string
---@param spec mlir.OperationSpec
---@param loc string?
---@param at ir.Node?
---@return mlir.Operation
local function make(name, spec, loc, at)
  for key in next, spec do
    if not IS_KEY[key] then
      native.fail(("an operation has no '%s'%s"):format(key, native.suggest(tostring(key), KEYS)))
    end
  end
  local op = core.operation(name, spec.types, spec.operands, spec.loc or loc, spec.at or at)
  if spec.properties or spec.attributes then
    set_all(op, spec.properties, true)
    set_all(op, spec.attributes, false)
  end
  if spec.segments then
    M.set_segments(op, spec.segments)
  elseif SEGMENTS[name] and not op.attributes.operandSegmentSizes then
    M.set_segments(op, SEGMENTS[name](spec))
  end
  if spec.successors then
    op.successors = spec.successors
  end
  for index = 1, spec.regions and #spec.regions or 0 do
    op.regions:append(M.region(spec.regions[index]))
  end
  return op
end

--- `mlir.op("arith.addi", { operands = { x, y }, types = { x.tpe } })`
---@param name string
---@param spec? mlir.OperationSpec
---@return mlir.Operation
function M.op(name, spec)
  return make(name, spec or {})
end

--- `mlir.function_type({ "i64" }, { "f64" })` is `(i64) -> f64`.
---@param inputs string[]
---@param results string[]
---@return string
function M.function_type(inputs, results)
  local is_bare = #results == 1 and not results[1]:find "^%("
  return (is_bare and "(%s) -> %s" or "(%s) -> (%s)"):format(
    table.concat(inputs, ", "),
    table.concat(results, ", ")
  )
end

--- The types of a function's inputs and results. Given new ones, it sets them.
---@param func mlir.Operation
---@param inputs? string[]
---@param results? string[]
---@return string[] inputs
---@return string[] results
function M.signature(func, inputs, results)
  if inputs then
    core.set_attribute(func, "function_type", M.function_type(inputs, results or {}))
  end
  local attribute = core.attribute(func, "function_type")
  local found_inputs, found_results = core.split(attribute and attribute.source or "unit")
  return found_inputs, found_results or native.fail(func.type .. " has no function_type", func)
end

--- A `func.func`, and its entry block. One that is `external` has none.
---@param name string
---@param inputs string[]
---@param results string[]
---@param options? { external?: boolean, private?: boolean, loc?: string, at?: ir.Node }
---@return mlir.Operation
---@return mlir.Block
function M.func(name, inputs, results, options)
  options = options or {}
  local entry = not options.external and M.block(inputs) or nil
  local func = M.op("func.func", {
    attributes = {
      sym_name = name,
      function_type = attributes.text(M.function_type(inputs, results)),
      sym_visibility = (options.private or options.external) and "private" or nil,
    },
    regions = { entry or {} },
    loc = options.loc,
    at = options.at,
  })
  return func, entry --[[@as mlir.Block]]
end

--- A file that holds one module, and that module's block.
---@param operations? mlir.Operation[]
---@return ir.Node
---@return mlir.Block
function M.module(operations)
  local body = M.block(nil, operations)
  return mlir.File { body = { M.op("builtin.module", { regions = { body } }) } }, body
end

--- Makes operations at the end of `block`, or just before `before`. They get its `loc` and `at`.
---@class mlir.Builder
---@field block? mlir.Block
---@field before? mlir.Operation
---@field loc? string
---@field at? ir.Node
---@field made? mlir.Operation[] if there is one, all that it makes is added to it
local Builder = { __name = "builder" }
Builder.__index = Builder

---@param builder mlir.Builder
---@param op mlir.Operation
---@return mlir.Operation
local function put(builder, op)
  if builder.before then
    builder.before:insert_before(op)
  else
    builder.block.operations:append(op)
  end
  if builder.made then
    builder.made[#builder.made + 1] = op
  end
  return op
end

---@param name string
---@param spec? mlir.OperationSpec
---@return mlir.Operation
function Builder:op(name, spec)
  return put(self, make(name, spec or {}, self.loc, self.at))
end

--- The result of an operation that has one: of the type `tpe`, or else of its first operand's.
---@param name string
---@param operands mlir.Value[]
---@param tpe? string
---@param values? table<string, any> its attributes
---@return mlir.Value
function Builder:value(name, operands, tpe, values)
  return self:op(
    name,
    { operands = operands, types = { tpe or operands[1].tpe }, attributes = values }
  ).results[1]
end

local TYPE_OF = { integer = "i64", float = "f64" }

---@param value number|boolean
---@param tpe? string
---@return mlir.Value
function Builder:constant(value, tpe)
  tpe = tpe or TYPE_OF[math.type(value)] or "i1"
  local op = core.operation("arith.constant", { tpe }, nil, self.loc, self.at)
  attributes.set(op, "value", value)
  return put(self, op).results[1]
end

--- `mlir.builder(block)` or `mlir.builder(op)`
---@param place mlir.Block|mlir.Operation
---@return mlir.Builder
function M.builder(place)
  local builder = place:is "Block" and { block = place }
    or { before = place, loc = place.loc, at = place }
  return setmetatable(builder, Builder)
end

return M
