--- The scripts of examples/staging.

local t = require "harness"

local function run(arguments)
  return t.output('cd "$ROOT/examples/staging"; irhost --script ' .. arguments)
end

t.case("the log line survives, and one scaling folds away", function()
  local text = run "double.lua"
  t.contains(text, 'println("Hello!")', "x0.map(x => x * 2.0)", "Hello!\n2.0\t5.0\n")
  assert(not text:find "1%.0")
end)

t.case("the DSLs lower to the other targets", function()
  for _, target in ipairs { "c", "lua", "javascript", "mlir" } do
    t.contains(run("double.lua --arg target=" .. target), "algebra_scale", "log_line")
  end
end)

t.case("the tenth power takes four products", function()
  local text = run "power.lua"
  t.equal(select(2, text:gsub("%*", "")), 4)
  t.contains(text, "\n1024.0\n")
end)

t.case("grep", function()
  t.equal(
    run "grep.lua --arg pattern='^[A-Z].*a,' --arg file=cities.csv",
    "Alda,north,5200\nCorva,south,12000\n"
  )
end)

t.case("the matcher agrees with Lua's patterns", function()
  local regex = dofile(t.root .. "/examples/staging/regex.lua")
  math.randomseed(1)
  for _, pattern in ipairs { "", "ab", "^a*b$", "a.?c", "[a-b]+c+$", "^.*ab?a.*c", "c[ac]*b" } do
    local matches = regex.compile(pattern, "lua")
    for _ = 1, 200 do
      local text = ("x"):rep(math.random(0, 6)):gsub("x", function()
        return string.char(math.random(97, 99))
      end)
      t.equal(matches(text), text:find(pattern) ~= nil)
    end
  end
end)

t.case("queries, whatever the line ends", function()
  local expected = "Alda\t5200\nEskel\t31000\n3\t48200\n"
  t.equal(run "cities.lua --arg file=cities.csv", expected)
  t.equal(run "cities.lua --arg file=<(sed 's/$/\\r/' cities.csv | head -c -2)", expected)
end)
