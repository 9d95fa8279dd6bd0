--- examples/tiny/grammar.lua in LPeg, with a table for each node.
local lpeg = require "lpeg"
local P, R, S, V, C, Cc, Cf, Cg, Ct =
  lpeg.P, lpeg.R, lpeg.S, lpeg.V, lpeg.C, lpeg.Cc, lpeg.Cf, lpeg.Cg, lpeg.Ct

local skip = (S " \t\r\n" ^ 1 + "#" * (1 - S "\r\n") ^ 0) ^ 0
local letter = R("az", "AZ", "__")
local tail = letter + R "09"
local keywords = P(false)
for word in ("fn let if else while return say print or and not"):gmatch "%a+" do
  keywords = keywords + word
end
local word = -(keywords * -tail) * C(letter * tail ^ 0) * skip

local function token(text)
  return P(text) * skip
end

local function keyword(text)
  return P(text) * -tail * skip
end

local function node(name, pattern)
  return Ct(Cc(name) * pattern)
end

local function list(item)
  return token "(" * Ct((item * (token "," * item) ^ 0) ^ -1) * token ")"
end

local function level(name, operator, operand, count)
  return Cf(operand * Cg(C(operator) * skip * operand) ^ count, function(left, symbol, right)
    return { name, left, symbol, right }
  end)
end

local E = V "Expression"
local grammar = P {
  skip * Ct(V "Function" ^ 0) * -1,
  Function = node("Function", keyword "fn" * word * list(node("Parameter", word)) * V "Block"),
  Block = node("Block", token "{" * V "Statement" ^ 0 * token "}"),
  If = node("If", keyword "if" * E * V "Block" * (keyword "else" * (V "Block" + V "If")) ^ -1),
  Statement = node("Let", keyword "let" * word * token "=" * E * token ";")
    + V "If"
    + node("While", keyword "while" * E * V "Block")
    + node("Return", keyword "return" * E * token ";")
    + node("Say", keyword "say" * C('"' * (1 - S '"\r\n') ^ 0 * '"') * skip * token ";")
    + node("Print", keyword "print" * E * token ";")
    + node("Assign", word * token "=" * E * token ";")
    + node("Evaluate", E * token ";"),
  Expression = level("Logical", "or" * -tail, V "And", 0),
  And = level("Logical", "and" * -tail, V "Compare", 0),
  Compare = level("Compare", S "=!<>" * "=" + S "<>", V "Sum", -1),
  Sum = level("Binary", S "+-", V "Product", 0),
  Product = level("Binary", S "*/%", V "Unary", 0),
  Unary = node("Unary", C("-" + "not" * -tail) * skip * V "Unary") + node(
    "Number",
    C(R "09" ^ 1) * skip
  ) + node("Call", word * list(E)) + node("Name", word) + token "(" * E * token ")",
}

lpeg.setmaxstack(10000)
collectgarbage "stop" -- all that it builds is kept
print(#assert(grammar:match(assert(io.open(arg[1], "rb")):read "a")))
os.exit(0)
