--- The C target's maps for `memref`.

local units = require "mlir.lib.c.unit"

---@type table<string, ir.MapFunction>
local maps = {}

--- The C for a memref's first element's address, and for each of its sizes.
---@param unit c.Unit
---@param memory mlir.Value
---@return string, string[]
local function parts(unit, memory)
  local name, sizes = unit:name(memory), units.shape(memory.tpe) or {}
  local data = name
  for index, size in ipairs(sizes) do
    if size == "?" then
      data, sizes[index] = name .. ".data", ("%s.size[%d]"):format(name, index - 1)
    end
  end
  return data, sizes
end

---@param sizes string[]
---@return string
local function count(sizes)
  return sizes[1] and "(size_t)" .. table.concat(sizes, " * ") or "1"
end

--- The element that the operands from `first` on name.
---@param unit c.Unit
---@param op mlir.Operation
---@param first integer
---@return string
local function element(unit, op, first)
  local data, sizes = parts(unit, op.operands[first])
  local offset = "0"
  for index, size in ipairs(sizes) do
    local position = unit:name(op.operands[first + index])
    offset = index == 1 and position or ("(%s) * %s + %s"):format(offset, size, position)
  end
  return ("%s[%s]"):format(data, offset)
end

---@param unit c.Unit
---@param op mlir.Operation
---@param call string
---@return string
local function allocate(unit, op, call)
  local data, sizes = parts(unit, op.result)
  local lines, given = {}, 0
  for index, size in ipairs(data:find "%." and units.shape(op.result.tpe) or {}) do
    given = given + (size == "?" and 1 or 0)
    lines[index] = ("%s.size[%d] = %s;"):format(
      unit:name(op.result),
      index - 1,
      size == "?" and unit:name(op.operands[given]) or size
    )
  end
  lines[#lines + 1] = call:gsub("%u+", { DATA = data, COUNT = count(sizes) })
  return table.concat(lines, "\n")
end

maps["memref.alloc"] = function(op, _, context)
  return allocate(
    units.of(context),
    op,
    'DATA = calloc(COUNT + 1, sizeof *DATA);\nif (!DATA) IRHOST_TRAP("out of memory");'
  )
end

--- Private memory of a known size is a variable, even in a loop.
maps["memref.alloca"] = function(op, _, context)
  local unit, sizes, tpe = units.of(context), units.shape(op.result.tpe)
  if not sizes or op.operands[1] or unit.names[op.result] or not op.result:is_private() then
    return allocate(unit, op, "DATA = __builtin_alloca(COUNT * sizeof *DATA);")
  end
  table.insert(
    unit.declarations,
    ("%s %s[%s];"):format(unit:type(tpe, op), unit:introduce(op.result), count(sizes))
  )
  return ""
end

maps["memref.dealloc"] = function(op, _, context)
  return ("free(%s);"):format((parts(units.of(context), op.operands[1])))
end

maps["memref.load"] = function(op, _, context)
  local unit = units.of(context)
  return ("%s = %s;"):format(unit:name(op.result), element(unit, op, 1))
end

maps["memref.store"] = function(op, _, context)
  local unit = units.of(context)
  return ("%s = %s;"):format(element(unit, op, 2), unit:name(op.operands[1]))
end

maps["memref.copy"] = function(op, _, context)
  local unit = units.of(context)
  local from, sizes = parts(unit, op.operands[1])
  return ("memmove(%s, %s, %s * sizeof *%s);"):format(
    parts(unit, op.operands[2]),
    from,
    count(sizes),
    from
  )
end

maps["memref.dim"] = function(op, _, context)
  local unit = units.of(context)
  local _, sizes = parts(unit, op.operands[1])
  local index = op.operands[2].constant
  return ("%s = %s;"):format(
    unit:name(op.result),
    index and sizes[index + 1]
      or ("(int64_t[]){%s}[%s]"):format(table.concat(sizes, ", "), unit:name(op.operands[2]))
  )
end

return maps
