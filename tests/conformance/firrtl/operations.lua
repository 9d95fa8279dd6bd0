--- Writes a circuit that does each operation on random literals twice: behind a DontTouch, and where
--- it can be folded. Simulated after folding, it prints each case in which the two differ.

local ir = require "irhost"
local fir = ir.language "firrtl"

math.randomseed(4)
local WIDTHS = { 0, 1, 2, 3, 7, 8, 31, 32, 33, 63, 64, 65, 100 }
local BINARY = "add sub mul div rem lt leq gt geq eq neq and or xor cat"
local UNARY = "asUInt asSInt cvt neg not andr orr xorr"

local function literal(kind, width, is_odd)
  local bits, bias = { "0" }, ({ 0.05, 0.5, 0.95 })[math.random(3)]
  for index = 1, width do
    bits[#bits + 1] = (math.random() < bias or is_odd and index == width) and "1" or "0"
  end
  local text = ("UInt<%d>(0b%s)"):format(width, table.concat(bits))
  return kind == "SInt" and "asSInt(" .. text .. ")" or text
end

local lines, annotations, count = {}, {}, 0

local function case(format, a, b)
  count = count + 1
  local kept_a, kept_b = "a" .. count, "b" .. count
  for name, value in pairs { [kept_a] = a, [kept_b] = b or a } do
    lines[#lines + 1] = ("node %s = %s"):format(name, value)
    annotations[#annotations + 1] = ('{"class":"firrtl.transforms.DontTouchAnnotation","target":"~|Top>%s"}'):format(
      name
    )
  end
  local folded = format:format(a, b)
  lines[#lines + 1] = ('printf(clock, neq(%s, %s), "differs: %s\\n")'):format(
    format:format(kept_a, kept_b),
    folded,
    folded
  )
end

for _ = 1, 60 do
  local kind = math.random(2) == 1 and "UInt" or "SInt"
  local width, other = WIDTHS[math.random(#WIDTHS)], WIDTHS[math.random(2, #WIDTHS)]
  for op in BINARY:gmatch "%S+" do
    case(op .. "(%s, %s)", literal(kind, width), literal(kind, other, op == "div" or op == "rem"))
  end
  for op in UNARY:gmatch "%S+" do
    case(op .. "(%s)", literal(kind, width))
  end
  for op, most in pairs { pad = 110, shl = 70, shr = 110, head = width, tail = width } do
    case(("%s(%%s, %d)"):format(op, math.random(0, most)), literal(kind, width))
  end
  local high = math.random(0, other - 1)
  case(("bits(%%s, %d, %d)"):format(high, math.random(0, high)), literal(kind, other))
  case("dshl(%s, %s)", literal(kind, width), literal("UInt", math.random(6)))
  case("dshr(%s, %s)", literal(kind, width), literal("UInt", math.random(8)))
  case(
    ("mux(UInt(%d), %%s, %%s)"):format(math.random(0, 1)),
    literal(kind, width),
    literal(kind, other)
  )
end

local text = ([[
FIRRTL version 4.0.0
circuit Top :%%[[%s]%s
  public module Top :
    input clock : Clock
    %s
    printf(clock, UInt(1), "%d operations\n")
]]):format(table.concat(annotations, ",\n"), "]", table.concat(lines, "\n    "), count)
io.write(fir.parse(text):text(), "\n")
