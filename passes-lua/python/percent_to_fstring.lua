--- Rewrites `"%s: %r" % (a, b)` as `f"{a!s}: {b!r}"`, where that gives the same string.
---
--- `%s` keeps its `!s`, since `format(x)` need not be `str(x)`. Left alone are a lone operand that
--- may be a tuple, numeric formats of what may not be an `int`, operands that could change what an
--- earlier one shows, and what an f-string could not hold before Python 3.12.

local ir = require "irhost"
local py = ir.language "python"

local CONVERSIONS = { s = ("s"):byte(), r = ("r"):byte(), a = ("a"):byte() }
local NO_TUPLE = { Constant = true, List = true, ListComp = true, Set = true, SetComp = true }
local EFFECTS = { "Call", "Await", "Yield", "YieldFrom", "NamedExpr" }

---@param node ir.Node
---@return boolean
local function is_string(node)
  return node:is "Constant" and type(node.value) == "string" and node.kind ~= "bytes"
end

---@param node ir.Node
---@param name string
---@return boolean
local function calls_builtin(node, name)
  return node:is "Call" and node.func.id == name and not node.func:binding()
end

---@param node ir.Node
---@return boolean
local function is_int(node)
  return calls_builtin(node, "len") or node:is "Constant" and math.type(node.value) == "integer"
end

---@param right ir.Node
---@return ir.Node[]?
local function operands_of(right)
  if right:is "Tuple" then
    return { table.unpack(right.elts) }
  end
  local is_one = NO_TUPLE[right.type]
    or is_int(right)
    or calls_builtin(right, "str")
    or calls_builtin(right, "repr")
  return is_one and { right } or nil
end

--- `%` evaluates every operand before it shows the first.
---@param operand ir.Node
---@param is_first boolean
---@return boolean
local function may_move(operand, is_first)
  local text = operand:text()
  if
    operand:is "Starred"
    or text:find "[\\\r\n#]"
    or (text:find "'" and text:find '"')
    or operand:find "JoinedStr"()
  then
    return false
  end
  for _, effect in ipairs(is_first and {} or EFFECTS) do
    for node in operand:find(effect) do
      if not calls_builtin(node, "len") then
        return false
      end
    end
  end
  return true
end

--- The replacement field for one `%[-][width][.precision]letter`.
---@param operand ir.Node
---@param flags string
---@param precision string
---@param letter string
---@return ir.Node?
local function field_for(operand, flags, precision, letter)
  local left, width = flags:match "^(%-?)([1-9]%d*)$"
  local is_plain_int = letter == "d" and precision == "" and is_int(operand)
  if
    (flags ~= "" and not width)
    or precision == "."
    or not (CONVERSIONS[letter] or is_plain_int)
  then
    return nil
  end
  local spec = (width and (left == "" and ">" or "<") .. width or "") .. precision
  local shows_itself = letter == "s" and (is_string(operand) or is_int(operand) and precision == "")
  return py.FormattedValue {
    value = operand,
    conversion = not shows_itself and CONVERSIONS[letter] or -1,
    format_spec = spec ~= "" and py.JoinedStr { values = { py.Constant { value = spec } } } or nil,
  }
end

---@param format string
---@param operands ir.Node[]
---@return ir.Node[]?
local function pieces_of(format, operands)
  local pieces, used, done = {}, 0, 1
  for text, flags, precision, letter, after in format:gmatch "([^%%]*)%%([-%d]*)(%.?%d*)(.?)()" do
    local is_percent = flags .. precision .. letter == "%"
    pieces[#pieces + 1], done = py.Constant { value = is_percent and text .. "%" or text }, after
    if not is_percent then
      used = used + 1
      local operand = operands[used]
      local field = operand
        and may_move(operand, used == 1)
        and field_for(operand, flags, precision, letter)
      if not field then
        return nil
      end
      pieces[#pieces + 1] = field
    end
  end
  pieces[#pieces + 1] = py.Constant { value = format:sub(done) }
  return used > 0 and used == #operands and pieces or nil
end

---@param node ir.Node
---@return ir.Node?
local function convert(node)
  local left = node.left
  if
    node.op ~= "Mod"
    or not is_string(left)
    or node:ancestor "JoinedStr"
    or node:comments("all")[1]
  then
    return nil
  end
  -- Strings that are joined over several lines would become one long line.
  local quote = left.raw:match "^%a?(''')" or left.raw:match '^%a?(""")'
  local operands = (quote or not left.raw:find "[\r\n]") and operands_of(node.right)
  local pieces = operands and pieces_of(left.value, operands)
  if not pieces then
    return nil
  end
  local result = py.expr("f" .. (quote or left.raw:match "['\"]"):rep(2))
  result.values = pieces
  return result
end

---@param text string
---@return string[]
local function unchanged(text)
  return { text, text }
end

return ir.pass {
  description = "rewrites % formatting as f-strings, where the result is the same",
  language = "python",
  visit = { BinOp = convert },
  tests = {
    { 'x = "%s: %r" % (a, b.c)\n', 'x = f"{a!s}: {b.c!r}"\n' },
    {
      "x = '%-5s|%3.2r|{%d%%}' % (f(a), d['k'], len(b))\n",
      "x = f'{f(a)!s:<5}|{d[\"k\"]!r:>3.2}|{{{len(b)}%}}'\n",
    },
    { 'x = "%s" % (d["a\tb"],)\n', "x = f\"{d['a\tb']!s}\"\n" },
    { 'x = "%d items" % len(a)\n', 'x = f"{len(a)} items"\n' },
    { 'x = """%s\n""" % (lambda: 1,)\n', 'x = f"""{(lambda: 1)!s}\n"""\n' },
    unchanged 'x = "%s" % maybe_tuple\n',
    unchanged 'x = "%d %.2f" % (a, b)\n',
    unchanged 'x = "%s %s" % (stack, stack.pop())\n',
    unchanged 'x = "%s %s" % (a,)\ny = "%s" % (a, b)\nz = "%s" % (*a,)\n',
    unchanged 'x = "%(a)s" % {"a": 1}\ny = b"%s" % (a,)\nz = "%s%" % (a,)\n',
    unchanged 'x = "%s" % ("\\n".join(a),)\n',
    unchanged 'def len(x): ...\nx = "%d" % len(a)\n',
  },
}
