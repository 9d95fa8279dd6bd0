--- FIRRTL's operations in Verilog. Each is written as the right side of an assignment to an unsigned
--- wire of the result's width, so Verilog extends or cuts it just as FIRRTL does.

--- A name or a literal.
---@class firrtl.Operand
---@field bits string as an unsigned value
---@field value string signed if its type is
---@field width integer

---@type table<string, fun(a: firrtl.Operand, b: firrtl.Operand|integer, low: integer): string>
local M = {}

local BINARY = {
  add = "+",
  sub = "-",
  mul = "*",
  div = "/",
  rem = "%",
  lt = "<",
  leq = "<=",
  gt = ">",
  geq = ">=",
  eq = "==",
  neq = "!=",
  ["and"] = "&",
  ["or"] = "|",
  xor = "^",
  dshl = "<<",
  dshlw = "<<",
  dshr = ">>>",
}

for name, symbol in pairs(BINARY) do
  M[name] = function(a, b)
    return ("%s %s %s"):format(a.value, symbol, b.value)
  end
end

for _, name in ipairs {
  "pad",
  "cvt",
  "tail",
  "asUInt",
  "asSInt",
  "asClock",
  "asReset",
  "asAsyncReset",
} do
  M[name] = function(a)
    return a.value
  end
end

for name, symbol in pairs { neg = "-", ["not"] = "~", orr = "|", xorr = "^" } do
  M[name] = function(a)
    return symbol .. a.value
  end
end

function M.andr(a)
  return a.width == 0 and "1'h1" or "&" .. a.bits
end

function M.shl(a, count)
  return ("%s << %d"):format(a.value, count)
end

function M.shr(a, count)
  return ("%s >>> %d"):format(a.value, math.min(count --[[@as integer]], a.width))
end

function M.bits(a, _, low)
  return ("%s >> %d"):format(a.bits, low)
end

function M.head(a, count)
  return ("%s >> %d"):format(a.bits, a.width - count)
end

return M
