--- Staged programs as MLIR that other tools read. Strings and `print` become `memref` operations and
--- calls to three functions that the runner supplies. A script's operation with no `lower` stays as it is.

local ir = require "irhost"

local mlir = ir.language "mlir"

local STRING = "memref<?xi8>"

--- The module that is being lowered.
---@class stage.Module
---@field block mlir.Block
---@field symbols table<string, string?> of the strings and the outside functions that it has so far
---@field count integer

---@param b mlir.Builder
---@param text string
---@param module stage.Module
---@return mlir.Value
local function constant(b, text, module)
  local tpe, key = ("memref<%dxi8>"):format(#text), '"' .. text
  if not module.symbols[key] then
    module.count = module.count + 1
    module.symbols[key] = "irhost_string_" .. module.count
    local bytes = text:gsub(".", function(byte)
      return ("%02X"):format(byte:byte())
    end)
    mlir.builder(module.block):op("memref.global", {
      attributes = {
        sym_name = module.symbols[key],
        sym_visibility = "private",
        constant = mlir.attr "unit",
        type = mlir.attr(tpe),
        initial_value = mlir.attr(
          ("dense<%s> : tensor<%dxi8>"):format(text == "" and "" or '"0x' .. bytes .. '"', #text)
        ),
      },
    })
  end
  local global = b:value("memref.get_global", {}, tpe, { name = mlir.symbol(module.symbols[key]) })
  return b:value("memref.cast", { global }, STRING)
end

---@param b mlir.Builder
---@param name string
---@param argument mlir.Value
---@param results string[]
---@param module stage.Module
---@return mlir.Value
local function call(b, name, argument, results, module)
  if not module.symbols[name] then
    module.symbols[name] = name
    module.block.operations:append(
      (mlir.func(name, { argument.tpe }, results, { external = true }))
    )
  end
  return b:op(
    "func.call",
    { operands = { argument }, types = results, attributes = { callee = name } }
  ).result
end

---@param b mlir.Builder
---@param value mlir.Value
---@param module stage.Module
---@return mlir.Value
local function format(b, value, module)
  return value.tpe == STRING and value
    or call(b, "irhost_format_" .. value.tpe, value, { STRING }, module)
end

---@param b mlir.Builder
---@param value mlir.Value
---@return mlir.Value
local function index(b, value)
  return b:value("arith.index_cast", { value }, "index")
end

--- Each gives what replaces an operation.
---@type table<string, fun(b: mlir.Builder, op: mlir.Operation, module: stage.Module): any>
local LOWERINGS = {}

LOWERINGS["stage.string"] = function(b, op, module)
  return constant(b, op:attribute "value", module)
end

LOWERINGS["stage.format"] = function(b, op, module)
  return format(b, op.operands[1], module)
end

LOWERINGS["stage.byte"] = function(b, op)
  local byte = b:value("memref.load", { op.operands[1], index(b, op.operands[2]) }, "i8")
  return b:value("arith.extui", { byte }, "i64")
end

LOWERINGS["stage.slice"] = function(b, op)
  local size = b:value("arith.subi", { op.operands[3], op.operands[2] })
  return b:value("memref.view", { op.operands[1], index(b, op.operands[2]), index(b, size) })
end

LOWERINGS["stage.concat"] = function(b, op)
  local zero, first, second = b:constant(0, "index"), op.operands[1], op.operands[2]
  local middle = b:value("memref.dim", { first, zero }, "index")
  local rest = b:value("memref.dim", { second, zero }, "index")
  local whole = b:value("memref.alloc", { b:value("arith.addi", { middle, rest }) }, STRING)
  b:op("memref.copy", { operands = { first, b:value("memref.view", { whole, zero, middle }) } })
  b:op("memref.copy", { operands = { second, b:value("memref.view", { whole, middle, rest }) } })
  return whole
end

LOWERINGS["stage.print"] = function(b, op, module)
  for position, operand in ipairs(op.operands) do
    if position > 1 then
      call(b, "irhost_write", constant(b, "\t", module), {}, module)
    end
    call(b, "irhost_write", format(b, operand, module), {}, module)
  end
  call(b, "irhost_write", constant(b, "\n", module), {}, module)
  return {}
end

---@type stage.Hooks
local hooks = { keeps_unknown = true }

function hooks.prepare(root)
  local module, visitor = { block = root.body[1].regions[1].blocks[1], symbols = {}, count = 0 }, {}
  for name, lowering in pairs(LOWERINGS) do
    visitor[name] = function(op)
      return lowering(mlir.builder(op), op, module)
    end
  end
  root:walk(visitor)
end

return ir.mapset({
  File = function(root)
    return root:text()
  end,
}, { name = "mlir", extension = ".mlir", context = { stage = hooks } })
