--- From a staged function to text: gathers what it calls into a module, runs MLIR's passes on a copy of
--- each, lowers the operations that the target does not know, and renders the module.

local funcs = require "irhost.stage.func"
local ir = require "irhost"
local mapsets = require "irhost.mapset"
local native = require "irhost.native"
local ops = require "irhost.stage.op"
local template = require "irhost.stage.template"
local types = require "irhost.stage.types"

local mlir = ir.language "mlir"

local M = {}

--- What a target's map-set has in its context, as `stage`, beyond its maps.
---@class stage.Hooks
---@field reserved? fun(name: string): boolean whether a function cannot have that name
---@field prepare? fun(root: ir.Node) edits the module before it is rendered
---@field keeps_unknown? boolean it can write any operation
---@field operand? fun(value: mlir.Value, context: table): string for a script's template
---@field declare? fun(value: mlir.Value, context: table): string a variable for a template to assign
---@field statement? fun(op: mlir.Operation, text: string, context: table): string
---@field need? fun(text: string, context: table)

---@class stage.Program
---@field sets ir.MapSet[] the target, and those that it extends
---@field hooks stage.Hooks
---@field queue stage.Func[]
---@field symbols table<stage.Func, string?>
---@field taken table<string, integer?>
---@field ops table<string, stage.Op?>
---@field types table<string, stage.Type?>
---@field lowered table<stage.Op, stage.Func?>

local TARGETS = { "c", "javascript", "lua", "mlir", "scala" }

--- `stage.target "c"`: the map-set, for another to extend.
---@param target string|ir.MapSet
---@return ir.MapSet
function M.target(target)
  if mapsets.is_mapset(target) then
    return target --[[@as ir.MapSet]]
  end
  for _, name in ipairs(TARGETS) do
    if name == target then
      return (require("irhost.stage.targets." .. name))
    end
  end
  return native.fail(
    ("there is no target '%s': expected %s or a map-set"):format(
      target,
      table.concat(TARGETS, ", ")
    )
  )
end

--- Forwarding a store may show a constant, and folding may show equal reads; later rounds gain little.
local MOST_ROUNDS = 4

---@param func mlir.Operation
local function optimise(func)
  local function run(name)
    require("mlir." .. name).run(func)
  end
  run "cse"
  for _ = 1, MOST_ROUNDS do
    run "canonicalize"
    if mlir.share(func) == 0 then
      break
    end
  end
  run "dce"
  run "licm"
  run "cse"
end

--- An array that nothing else can reach ends with its block.
---@param func mlir.Operation
local function free_private_arrays(func)
  for op in func:find "memref.alloc" do
    if op.result:is_private() then
      mlir.builder(op.parent.terminator):op("memref.dealloc", { operands = { op.result } })
    end
  end
end

--- A name that every target can take, and that no other function of the program has.
---@param program stage.Program
---@param func stage.Func
---@return string
local function symbol_of(program, func)
  if not program.symbols[func] then
    local base = func.name:gsub("[^%w_]", "_"):gsub("^%A", "f%0"):gsub("^irhost_", "f_%0")
    local name = base
    while program.taken[name] or program.hooks.reserved and program.hooks.reserved(name) do
      program.taken[base] = (program.taken[base] or 1) + 1
      name = base .. "_" .. program.taken[base]
    end
    program.taken[name], program.symbols[func] = program.taken[name] or 1, name
    table.insert(program.queue, func)
  end
  return program.symbols[func]
end

--- How the target writes a declared operation: `true` by a map of its own, by a template, or not at all.
---@param program stage.Program
---@param op stage.Op
---@return true|stage.Template|nil
local function spelling_of(program, op)
  for _, set in ipairs(program.sets) do
    local spelling = set.maps[op.name] and true or op.targets[set.name]
    if spelling then
      return spelling
    end
  end
end

--- Replaces an operation by a call to its `lower`.
---@param program stage.Program
---@param node mlir.Operation
---@param op stage.Op
local function lower(program, node, op)
  if not op.params then
    native.fail(("%s has 'lower', so it needs 'params'"):format(op.name))
  end
  program.lowered[op] = program.lowered[op]
    or funcs.new(
      op.name,
      table.move(op.params, 1, #op.params, 1, { returns = op.results }),
      op.lower
    )
  node:replace(mlir.op("func.call", {
    operands = node.operands,
    types = types.in_mlir(op.results),
    attributes = { callee = symbol_of(program, program.lowered[op]) },
  }))
end

---@param program stage.Program
---@param func stage.Func
---@param module mlir.Block
local function link(program, func, module)
  funcs.force(func)
  local frame = func.frame --[[@as stage.Frame]]
  local copy = func.node:clone() --[[@as mlir.Operation]]
  module.operations:append(copy)
  copy.attributes.sym_name = program.symbols[func]
  copy.attributes.sym_visibility = not rawequal(func, program.queue[1]) and "private" or nil
  for _, op in pairs(frame.ops) do
    ops.register(program.ops, op)
  end
  for name, tpe in pairs(frame.types) do
    program.types[name] = tpe
  end
  optimise(copy)
  free_private_arrays(copy)
  copy:walk {
    Operation = function(node)
      local op = frame.ops[node.type]
      if node.type == "func.call" then
        node.attributes.callee =
          symbol_of(program, frame.callees[tonumber(node:attribute "callee")])
      elseif op and not spelling_of(program, op) then
        if op.lower then
          lower(program, node --[[@as mlir.Operation]], op)
        elseif not program.hooks.keeps_unknown then
          local file, line = mlir.position(node.loc)
          local target = program.sets[1].name or "this target"
          native.fail(
            ("%s, made at %s:%d, has no template for %s, and no 'lower'"):format(
              op.name,
              file,
              line,
              target
            )
          )
        end
      end
    end,
  }
end

--- The map for an operation that has a template. One that names `$0` assigns the result itself.
---@param spelling stage.Template
---@param hooks stage.Hooks
---@return ir.MapFunction
local function map_for(spelling, hooks)
  local form = type(spelling) == "table" and spelling[1] or spelling
  return function(op, render, context)
    local texts, lines = {}, {}
    local function variable(value)
      local line = hooks.declare and hooks.declare(value, context) or ""
      lines[#lines + 1] = line ~= "" and line or nil
      return render(value)
    end
    if type(spelling) == "table" and spelling.needs and hooks.need then
      hooks.need(spelling.needs, context)
    end
    texts[0] = op.result and type(form) == "string" and form:find "%$0" and variable(op.result)
      or nil
    for index, operand in ipairs(op.operands) do
      texts[index] = hooks.operand and hooks.operand(operand, context) or render(operand)
    end
    for _, region in ipairs(op.regions) do
      local block, index = region.blocks[1], #texts + 1
      for position, argument in ipairs(block.arguments) do
        texts[index .. "." .. position] = variable(argument)
      end
      texts[index] = render(block)
      local result = block.terminator.operands[1]
      texts[index .. ".result"] = result and render(result)
    end
    local text = type(form) == "function" and form(table.unpack(texts))
      or template.fill(form --[[@as string]], texts)
    lines[#lines + 1] = not texts[0] and hooks.statement and hooks.statement(op, text, context)
      or text
    return table.concat(lines, "\n")
  end
end

--- The text of a function and all that it calls, and the name that it has there.
---@param func stage.Func
---@param target string|ir.MapSet
---@param context table
---@return string, string
function M.render(func, target, context)
  if not funcs.is_func(func) then
    native.fail(("expected a function from stage.func, found a %s"):format(type(func)))
  end
  local program =
    { sets = {}, queue = {}, symbols = {}, taken = {}, ops = {}, types = {}, lowered = {} }
  local set = M.target(target) --[[@as ir.MapSet?]]
  while set do
    table.insert(program.sets, set)
    program.hooks, set = program.hooks or set.context and set.context.stage, set.extends
  end
  program.hooks = program.hooks or { keeps_unknown = true }
  ops.declare_own()
  local root, module = mlir.module()
  local symbol, maps = symbol_of(program, func), {}
  for _, each in ipairs(program.queue) do
    link(program, each, module)
  end
  for name, op in pairs(program.ops) do
    local spelling = spelling_of(program, op)
    maps[name] = spelling
        and spelling ~= true
        and map_for(spelling --[[@as stage.Template]], program.hooks)
      or nil
  end
  if program.hooks.prepare then
    program.hooks.prepare(root)
  end
  context.entry, context.types = symbol, program.types
  set = next(maps) and ir.mapset(maps, { name = program.sets[1].name, extends = program.sets[1] })
    or program.sets[1]
  local text = set:render(root, context)
  return text:sub(-1) == "\n" and text or text .. "\n", symbol
end

return M
