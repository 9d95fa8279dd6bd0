--- Plain data as text, which is how `file:collect` carries it from one worker to another.

local native = require "irhost.native"

local M = {}

local DEEPEST = 50

---@param value any
---@param depth integer
---@param out string[]
local function encode(value, depth, out)
  local kind = native.kind_of(value) or type(value)
  if kind == "table" then
    if depth == DEEPEST then
      native.fail(("file:collect takes no cycles, and at most %d levels of tables"):format(DEEPEST))
    end
    out[#out + 1] = "{"
    for key, item in next, value do
      out[#out + 1] = "["
      encode(key, depth + 1, out)
      out[#out + 1] = "]="
      encode(item, depth + 1, out)
      out[#out + 1] = ","
    end
    out[#out + 1] = "}"
  elseif kind == "string" or kind == "number" or kind == "boolean" then
    out[#out + 1] = ("%q"):format(value)
  elseif kind == "null" then
    out[#out + 1] = "null"
  else
    native.fail("file:collect takes strings, numbers, booleans and tables of them, not a " .. kind)
  end
end

---@param value any
---@return string
function M.encode(value)
  local out = { "return " }
  encode(value, 0, out)
  return table.concat(out)
end

---@param code string
---@return any
function M.decode(code)
  return assert(load(code, "=(collected)", "t", { null = native.null }))()
end

--- Keeps a copy of plain data for a `report`.
---@param collector integer
---@param value any
function M.collect(collector, value)
  native.collect(string.pack("I4s4", collector, M.encode(value)))
end

--- Sorts all that was collected, by collector.
---@param collected string
---@return table<integer, any[]>
function M.unpack(collected)
  local values, at = {}, 1
  while at <= #collected do
    local collector, code
    collector, code, at = string.unpack("I4s4", collected, at)
    values[collector] = values[collector] or {}
    table.insert(values[collector], M.decode(code))
  end
  return values
end

return M
