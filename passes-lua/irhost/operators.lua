--- Tables of operator precedence, which grammars and map-sets write in the same way.

local keys = require "irhost.keys"
local native = require "irhost.native"

local M = {}

--- `{ left = "Binary", "+", "-" }`. One of the keys names the types of node, separated by spaces.
--- With no operators listed, all nodes of those types are meant.
---@class ir.OperatorLevel
---@field left? string
---@field right? string
---@field none? string
---@field prefix? string
---@field postfix? string
---@field [integer] string

---@class ir.Operators
---@field fixity string
---@field entries { type: string, symbol: string? }[]

local KEYS = { "string" }
for fixity in ("left right none prefix postfix"):gmatch "%a+" do
  KEYS[fixity] = "string"
end

---@param levels ir.OperatorLevel[]
---@return ir.Operators[]
function M.read(levels)
  local result = {}
  keys.check(levels, { "table" }, "a table of operators")
  for index, level in ipairs(levels) do
    keys.check(level, KEYS, "a level of operators")
    local fixities, entries = {}, {}
    for key in pairs(level) do
      fixities[#fixities + 1] = type(key) == "string" and key or nil
    end
    for name in (#fixities == 1 and level[fixities[1]] or ""):gmatch "%S+" do
      for position = 1, math.max(#level, 1) do
        entries[#entries + 1] = { type = name, symbol = level[position] }
      end
    end
    if #entries == 0 then
      local wanted = "its type under one of left, right, none, prefix and postfix"
      native.fail(("level %d of the operators must name %s"):format(index, wanted))
    end
    result[index] = { fixity = fixities[1], entries = entries }
  end
  return result
end

return M
