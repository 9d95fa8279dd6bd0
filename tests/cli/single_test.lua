local t = require "harness"

t.case("the example greets", function()
  local out = t.output 'irhost --script "$ROOT/examples/hello_world.lua" "$ROOT/examples/hello.js"'
  t.contains(out, 'var total = 0; // so far\n    print("Hello World!");\n    for (var i')
end)

t.case("bytes come back", function()
  for _, text in ipairs {
    "",
    '\u{FEFF}// caf\xE9\r\nvar a = "🧭";\r\n\r\n\tlet b',
    "a\rb\u{2028}c\u{A0}",
  } do
    t.equal(t.transform("JS", text), text)
  end
end)

t.case("new lines end as the file's do", function()
  t.equal(
    t.transform("js", "\u{FEFF}var a\r\n", "--pass", "javascript.hello-world"),
    '\u{FEFF}var a\r\nprint("Hello World!");\r\n'
  )
end)

t.case("standard input needs a language", function()
  t.equal(t.output "echo 'a  ;' | irhost --language javascript --format compact -", "a;\n")
  t.contains(t.shell("irhost -").err, "give --language")
end)

-- stylua: ignore
for _, row in ipairs {
  { "irhost --scirpt x", 2, "did you mean 'script'" },
  { "irhost --format nice a.js", 2, "keep|pretty|compact" },
  { "irhost --write --dump json a.js", 2, "do not go together" },
  { "irhost --script none.lua a.js", 2, "none.lua" },
  { "irhost -e 'return 1' a.js", 2, "returns a number" },
  { "irhost -e 'return ir.pass { vist = {} }' a.js", 2, "did you mean 'visit'" },
  { "irhost --pass javascript.hello a.js", 2, "no bundled pass" },
  { "irhost --rule 'f($A)' 'g($B)' none.js", 2, "$B" },
  { "irhost --rule 'f($$$A)' 'g($A)' a.js", 2, "binds $$$A" },
  { "irhost --rule '$$$A.b' '' a.js", 2, "not in a list" },
  { "irhost none.js", 1, "none.js: error: cannot open it" },
  { "printf 'a;\\n\\tb c' > b.js; irhost b.js", 1, "b.js:2:4: error: expected ';', found 'c'\n  \tb c\n  \t  ^\n" },
  { "iconv -t UTF-16 a.js > b.js; irhost b.js", 1, "UTF-16" },
  { "head -c 4000 \"$(command -v irhost)\" > b.js; irhost b.js", 1, "binary" },
  { "truncate -s 2G b.js; irhost b.js", 1, "the limit is 1 GiB" },
  { "irhost a.js > /dev/full", 1, "cannot write to standard output" },
  { "irhost -e 'return { Literal = function(n) n:error \"no\" end }' a.js", 1, "a.js:1:3: error: no" },
  { "irhost -e 'return { Literal = function(n) return n.xyz end }' a.js", 1, "a.js:1:3: error: -e:1: Literal has no field" },
  { "irhost -e 'return ir.pass { readonly = true, rules = { { \"1\", \"2\" } } }' a.js", 1, "readonly" },
  { "irhost -e 'local function f() return 1 + f() end return f' a.js", 1, "stack overflow" },
} do
  t.case(row[1], function()
    local run = t.shell(row[1], { ["a.js"] = "f(1);\n" })
    t.contains(run.err, row[3])
    t.equal(run.out .. run.status, tostring(row[2]))
  end)
end

t.case("print goes where the program does not", function()
  local files, step =
    { ["a.js"] = "a;\n" }, [[irhost -e 'print(1) return function() io.write(2, "\n") end' ]]
  local both = t.shell(step .. "a.js", files)
  t.equal(both.out .. "|" .. both.err, "a;\n|1\n2\n")
  t.equal(t.output(step .. "-q a.js", files), "1\n2\n")
  t.equal(t.output(step), "1\n")
end)

t.case("a script finds modules beside it, and its arguments", function()
  local files = {
    ["lib/main.lua"] = 'print((require "part"), require("irhost").args.k)',
    ["lib/part.lua"] = 'return "found"',
  }
  t.equal(t.output("irhost --script lib/main.lua --arg k=a=b", files), "found\ta=b\n")
end)

t.case("rules take conditions and functions, and point out what does not fit", function()
  local code = [[return ir.pass { rules = {
    { "f($X)", "one($X)", where = function(c) return c.X.value == 1 end },
    { "f($X)", function(c) return c.X.value == 2 and "two($X)" or c.X.value == 3 and c.X end },
    { "g()", "" } } }]]
  local run = t.shell(
    "irhost -e " .. t.quote(code) .. " a.js",
    { ["a.js"] = "[f(1), f(2), f(3), f(4), g()];" }
  )
  t.equal(run.out, "[one(1), two(2), 3, f(4), g()];")
  t.contains(run.err, "a.js:1:26: warning: not rewritten")
end)

t.case("a capture that does not fit is never cut down to a part that does", function()
  local run = t.shell("irhost --rule 'inc($X)' '$X++' a.js", { ["a.js"] = "inc(a); inc(f());" })
  t.equal(run.out, "a++; inc(f());")
  t.contains(run.err, "a.js:1:9: warning: not rewritten")
end)

t.case("matches and trees are listed", function()
  t.equal(t.transform("js", "// f(0)\nif (a) f(1,\n2);", "--find", "f($$$)"), "in.js:2:8: f(1,\n")
  t.equal(
    t.transform("js", "a", "--dump", "tree"),
    'Program 1:1 sourceType="script"\n  body: ExpressionStatement 1:1\n    expression: Identifier 1:1 name="a"\n'
  )
  t.contains(
    t.transform("js", "é", "--dump", "json"),
    '{"type": "Identifier", "fields": {"name": "é"}, "span": [0, 2]}'
  )
end)

t.case("repeated diagnostics are dropped", function()
  local command =
    [[irhost -q -e 'return { Program = function(n) n:warn "w"; n:warn "w" end }' a.js 2>&1 ]]
  t.equal(t.output(command .. "| grep -c warning", { ["a.js"] = "a" }), "1\n")
  t.equal(t.output(command .. "--all-diagnostics | grep -c warning", { ["a.js"] = "a" }), "2\n")
end)

t.case("help and version", function()
  t.contains(
    t.output "irhost --help; irhost --version",
    "--rule FROM TO",
    "Exit status",
    "irhost 0."
  )
end)

t.case("at the end of a run, finalisers are called and files are closed", function()
  local script = [[
    KEPT = setmetatable({}, { __gc = function() io.stderr:write "finalised" end })
    PIPE = io.popen("sleep 0.1; cat > late.txt", "w"):write "piped"
  ]]
  local result =
    t.shell("irhost -q -s s.lua a.js; cat late.txt", { ["s.lua"] = script, ["a.js"] = "a;" })
  t.equal(result.err .. " " .. result.out, "finalised piped")
end)

t.case("an error inside the library names the script, and not the library", function()
  local files =
    { ["a.js"] = "a;", ["s.lua"] = "return function(root)\n  root:map 'Statement'\nend" }
  t.equal(
    t.shell("irhost -s s.lua a.js", files).err,
    "a.js: error: s.lua:2: attempt to call a nil value\n"
  )
  t.contains(t.shell("irhost -e 'table.insert(nil, 1)'").err, "bad argument #1 to 'insert'", "-e:1")
end)

t.case("each function of the maths library is the right one", function()
  local code = [[
    local x = tonumber "0.5"
    for _, name in ipairs { "acos", "asin", "cos", "exp", "log", "sin", "sqrt", "tan" } do
      io.write(("%.3f "):format(math[name](x)))
    end
    print(("%.3f %.3f %.3f %.3f %.3f"):format(
      math.log(x, 2), math.log(x, 10), math.atan(x, 2), 1.75 % x, x ^ 3))
  ]]
  t.equal(
    t.shell("irhost -e " .. t.quote(code)).out,
    "1.047 0.524 0.878 1.649 -0.693 0.479 0.707 0.546 -1.000 -0.301 0.245 0.250 0.125\n"
  )
end)
