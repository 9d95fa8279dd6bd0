local t = require "harness"

local TINY = '"$ROOT"/examples/tiny/'

t.case("the three targets print the same", function()
  local result = t.output(([[
    irhost --script %scompiler.lua %sprimes.tiny -o out/
    cc -o program out/primes.c && ./program > c.txt
    lua5.4 out/primes.lua | cmp - c.txt
    node out/primes.js | cmp - c.txt
    cat c.txt]]):format(TINY, TINY))
  local numbers = "2 3 5 7 13 17 19 21 -3 -1 -3 420 1 "
  t.equal(result, "primes below 2 * (3 + 7), with 100% \\certainty??!\n" .. numbers:gsub(" ", "\n"))
end)

t.case("folding keeps the rest of the file", function()
  local source = "fn main() {  # c\n  print  x * (2 - 5) + 0;\n  print 1 / 0 - (7 / -2);\n}"
  local commands = ("irhost --language %sgrammar.lua --script %sfold.lua a.tiny"):format(TINY, TINY)
  local expected = "fn main() {  # c\n  print  x * (-3);\n  print 1 / 0 - (-3);\n}"
  t.equal(t.output(commands, { ["a.tiny"] = source }), expected)
end)

t.case("each file of a folder is checked, and a wrong one gives no output", function()
  local result =
    t.shell(("irhost --script %scompiler.lua -j 2 src -o out/ || ls out"):format(TINY), {
      ["src/a.tiny"] = "fn main() { print 1; }",
      ["src/b.tiny"] = "fn main() {\n  if 1 { let a = 1; }\n  main(a);\n}",
      ["src/c.TINY"] = "\u{FEFF}fn main() { # c\r\n}\r\n",
      ["src/other.js"] = "a",
    })
  t.equal(result.out, "a.c\na.js\na.lua\nc.c\nc.js\nc.lua\n")
  t.contains(result.err, "b.tiny:3:8: error: a is not declared", "main takes 0 arguments")
end)
