--- `--emit c`: MLIR's func, arith, math, cf, scf and memref as C11. Each value is a variable at the top
--- of its function, and each block a label. A failed `cf.assert` calls the macro IRHOST_TRAP.

local graph = require "mlir.lib.graph"
local ir = require "irhost"
local lists = require "mlir.lib.lists"
local native = require "irhost.native"
local units = require "mlir.lib.c.unit"

local core = native.mlir()
local join, slice = lists.join, lists.slice

local INCLUDES = [[
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>]]

local SETTINGS = [[
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#elif defined __FP_FAST_FMA
#pragma GCC optimize("fp-contract=off")
#endif
#ifndef IRHOST_TRAP
#define IRHOST_TRAP(message) (fprintf(stderr, "%s\n", message), abort())
#endif]]

---@type table<string, string|ir.MapFunction>
local maps = {}
for _, part in ipairs { "arithmetic", "memory" } do
  for name, map in pairs(require("mlir.lib.c." .. part)) do
    maps[name] = map
  end
end

---@param ... string
---@return string
local function braces(...)
  local text = join("\n", { ... })
  return text == "" and "{}" or "{\n    " .. text:gsub("\n", "\n    ") .. "\n}"
end

--- Assigns all at once: a source may be a target too.
---@param context table
---@param targets mlir.Value[]
---@param sources mlir.Value[]
---@return string
local function move(context, targets, sources)
  local unit, saves, lines, is_written = units.of(context), {}, {}, {}
  for index, target in ipairs(targets) do
    local source = unit:name(sources[index])
    if is_written[sources[index]] then
      saves[#saves + 1] = ("%s = %s;"):format(unit:declaration(target, "t" .. index), source)
      source = "t" .. index
    end
    if target ~= sources[index] then
      is_written[target], lines[#lines + 1] = true, ("%s = %s;"):format(unit:name(target), source)
    end
  end
  return saves[1] and braces(join("\n", saves), join("\n", lines)) or join("\n", lines)
end

function maps.Value(value, _, context)
  return units.of(context):name(value)
end

function maps.Operand(operand, render)
  return render(operand.target)
end

function maps.Block(block, render, context)
  local lines = { block:prev() and units.of(context):name(block) .. ":;" or "" }
  for index, op in ipairs(block.operations) do
    lines[index + 1] = render(op)
  end
  return join("\n", lines)
end

maps.Region = "{blocks}"

-- Functions. One with several results returns a struct of r1, r2, ...

---@param unit c.Unit
---@param func mlir.Operation
---@return string
local function result_type(unit, func)
  local _, results = func:signature()
  if #results < 2 then
    return results[1] and unit:type(results[1], func) or "void"
  end
  local name, members = "irhost_results_" .. unit:symbol(func:attribute "sym_name"), {}
  for index, tpe in ipairs(results) do
    members[index] = ("%s r%d;"):format(unit:type(tpe, func), index)
  end
  unit:need(("typedef struct { %s } %s;"):format(join(" ", members), name))
  return name
end

---@param unit c.Unit
---@param func mlir.Operation
---@param parameters string[]
---@return string
local function heading(unit, func, parameters)
  local is_static = func:attribute "sym_visibility" == "private" and func.regions[1].blocks[1]
  return ("%s%s %s(%s)"):format(
    is_static and "static " or "",
    result_type(unit, func),
    unit:symbol(func:attribute "sym_name"),
    parameters[1] and join(", ", parameters) or "void"
  )
end

--- A `main` of no arguments runs as a program, which prints its result.
---@param unit c.Unit
---@param func mlir.Operation
---@return string
local function program(unit, func)
  local inputs, results = func:signature()
  if
    func:attribute "sym_name" ~= "main"
    or inputs[1]
    or results[2]
    or results[1] and not units.types[core.resolve(results[1])]
  then
    return ""
  end
  local tpe = result_type(unit, func)
  local form = tpe == "void" and "%s();"
    or (tpe == "float" or tpe == "double") and 'printf("%%.17g\\n", %s());'
    or 'printf("%%lld\\n", (long long)%s());'
  return "int main(void) " .. braces(form:format(unit:symbol "main"))
end

maps["func.func"] = function(func, render, context)
  local unit, entry, parameters = units.of(context), func.regions[1].blocks[1], {}
  if not entry then
    return ""
  end
  unit.count, unit.declarations = 0, {}
  for index, argument in ipairs(entry.arguments) do
    parameters[index] = unit:declaration(argument, unit:introduce(argument))
  end
  local body = render(func.regions[1])
  local text = heading(unit, func, parameters) .. " " .. braces(join("\n", unit.declarations), body)
  return join("\n\n", { text, program(unit, func) })
end

maps["func.return"] = function(op, render, context)
  if #op.operands < 2 then
    return op.operands[1] and ("return %s;"):format(render(op.operands[1])) or "return;"
  end
  return ("return (%s){%s};"):format(
    result_type(units.of(context), op:ancestor "func.func"),
    render(op.operands, ", ")
  )
end

maps["func.call"] = function(op, render, context)
  local unit = units.of(context)
  local name = unit:symbol(op:attribute "callee")
  local arguments, is_library = {}, unit.external[name] and units.is_reserved(name)
  for index, operand in ipairs(op.operands) do
    arguments[index] = render(operand)
    if is_library and unit:type(operand.tpe, op) == "double" then
      unit:need(units.OPAQUE)
      arguments[index] = ("irhost_opaque(%s)"):format(arguments[index])
    end
  end
  local call = ("%s(%s);"):format(name, table.concat(arguments, ", "))
  if #op.results < 2 then
    return op.result and render(op.result) .. " = " .. call or call
  end
  local lines = { ("irhost_results_%s t0 = %s"):format(name, call) }
  for index, result in ipairs(op.results) do
    lines[index + 1] = ("%s = t0.r%d;"):format(render(result), index)
  end
  return braces(join("\n", lines))
end

--- The headers declare names that differ from one C library to the next. So each function's name is
--- a macro for another while they are read, and none afterwards.
---@param names string[]
---@return string
local function includes(names)
  local before, after = {}, {}
  for index, name in ipairs(names) do
    before[index], after[index] =
      ("#define %s irhost_hidden_%s"):format(name, name), "#undef " .. name
  end
  return join("\n", { join("\n", before), INCLUDES, join("\n", after) })
end

--- `context.c_prelude` is text to go just below the includes.
maps.File = function(root, render, context)
  if not context.stage and not core.verify(root) then
    return ""
  end
  local unit, prototypes, definitions, names = units.of(context), {}, {}, {}
  for func in root:find "func.func" do
    if not func.regions[1].blocks[1] then
      unit:add_external(func)
    end
    local symbol = func:attribute "sym_name"
    names[#names + 1] = not units.is_reserved(symbol) and unit:symbol(symbol) == symbol and symbol
      or nil
    local parameters = func:signature()
    for index, tpe in ipairs(parameters) do
      parameters[index] = unit:type(tpe, func)
    end
    prototypes[#prototypes + 1] = heading(unit, func, parameters) .. ";"
  end
  local has_module = false
  for op in root:find "Operation" do
    local owner = op:ancestor "Operation"
    if op.type == "builtin.module" and not owner and not has_module then
      has_module = true
    elseif not owner or owner.type == "builtin.module" then
      if op.type ~= "func.func" then
        native.fail(("the C target takes one module of functions, not %s here"):format(op.type), op)
      end
      definitions[#definitions + 1] = render(op)
    end
  end
  return join("\n\n", {
    includes(names),
    context.c_prelude or "",
    SETTINGS,
    join("\n", unit.definitions),
    join("\n", prototypes),
    join("\n\n", definitions),
  })
end
maps["builtin.module"] = maps.File

-- Branches.

--- The way to each successor.
---@param op mlir.Operation
---@param context table
---@return string[]
local function jumps(op, context)
  local texts = {}
  for index, range in ipairs(graph.branch_operands(op) or {}) do
    local block = op.successors[index]
    local moves = move(context, block.arguments, slice(op.operands, range[1], range[2]))
    texts[index] = join("\n", { moves, ("goto %s;"):format(units.of(context):name(block)) })
  end
  return texts
end

maps["cf.br"] = function(op, _, context)
  return jumps(op, context)[1]
end

maps["cf.cond_br"] = function(op, render, context)
  local taken, other = table.unpack(jumps(op, context))
  return ("if (%s) %s\n%s"):format(
    render(op.operands[1]),
    taken:find "\n" and braces(taken) or taken,
    other
  )
end

maps["cf.assert"] = function(op, render)
  return ("if (!%s) IRHOST_TRAP(%s);"):format(
    render(op.operands[1]),
    units.quote(op:attribute "msg")
  )
end

-- Structured control. A loop's results are the variables that it carries, copied when it ends.

maps["scf.if"] = function(op, render)
  local text = ("if (%s) %s"):format(render(op.operands[1]), braces(render(op.regions[1])))
  local other = render(op.regions[2])
  return other == "" and text or text .. " else " .. braces(other)
end

maps["scf.for"] = function(op, render, context)
  local arguments = op.regions[1].blocks[1].arguments
  local counter, carried = render(arguments[1]), slice(arguments, 2)
  local from, to, step = render(op.operands[1]), render(op.operands[2]), render(op.operands[3])
  local start = move(context, carried, slice(op.operands, 4))
  local head = ("for (%s = %s; %s < %s; %s += %s) "):format(
    counter,
    from,
    counter,
    to,
    counter,
    step
  )
  return join(
    "\n",
    { start, head .. braces(render(op.regions[1])), move(context, op.results, carried) }
  )
end

maps["scf.while"] = function(op, render, context)
  local start = move(context, op.regions[1].blocks[1].arguments, op.operands)
  local loop = "for (;;) " .. braces(render(op.regions[1]), render(op.regions[2]))
  return join("\n", { start, loop, move(context, op.results, op.regions[2].blocks[1].arguments) })
end

maps["scf.condition"] = function(op, render, context)
  local carried = op:ancestor("Operation").regions[2].blocks[1].arguments
  return join("\n", {
    move(context, carried, slice(op.operands, 2)),
    ("if (!%s) break;"):format(render(op.operands[1])),
  })
end

maps["scf.yield"] = function(op, _, context)
  local owner = op:ancestor "Operation"
  local arguments = owner.regions[1].blocks[1].arguments
  local targets = owner.type == "scf.for" and slice(arguments, 2)
    or owner.type == "scf.while" and arguments
  return move(context, targets or owner.results, op.operands)
end

function maps.Operation(op)
  local hint = op.type:find "^basicpy%." and "; run mlir.lower-basicpy first" or ""
  return native.fail(("the C target has no map for %s%s"):format(op.type, hint), op)
end

return ir.mapset(maps, { name = "c", extension = ".c" })
