local ir = require "irhost"
local t = require "harness"

local names = ir.mapset {
  Program = "{body}",
  ExpressionStatement = "{expression}",
  Identifier = "{name}{mark?}",
}
local fallback = ir.mapset({ UnknownNode = "?" }, { extends = names })

local function summary(result)
  local lines = {}
  for index, each in ipairs(result.diagnostics) do
    local span = each.span
    lines[index] = ("%s %s %s %d-%d"):format(each.stage, each.step, each.level, span.from, span.to)
  end
  return table.concat(lines, "; ")
end

t.case("passes run once, and then each target", function()
  local compiler = ir.compiler {
    language = "javascript",
    passes = { ir.pass { rules = { { "a", "b" } } } },
    targets = {
      plain = names,
      loud = ir.mapset({ Identifier = "{super|upper}" }, { extends = names }),
    },
  }
  local result = compiler:compile("a; c", { context = { mark = "!" } })
  t.equal(result.ok, true)
  t.equal(result.outputs.plain .. result.outputs.loud, "b!\nc!B!\nC!")
  t.equal(result.root:text(), "b; c")
end)

t.case("each stage's errors are in the result", function()
  local function refuse(node)
    return node.name == "bad" and node:error "no" or node.name == "worse" and error "raised" or nil
  end
  local compiler = ir.compiler {
    language = "javascript",
    passes = { ir.pass { name = "check", visit = { Identifier = refuse } } },
    targets = { names = names },
  }
  for source, expected in pairs {
    ["a +* b"] = "parse nil error 3-4",
    ["a; bad"] = "pass check error 3-6",
    ["a; worse"] = "pass check error 3-8",
    ["a; 12"] = "mapping names error 3-5",
  } do
    local result = compiler:compile(source)
    t.equal(summary(result), expected)
    t.equal(result.ok or next(result.outputs), nil)
  end
  t.equal(
    tostring(compiler:compile("\n bad", { name = "x.js" }).diagnostics[1]),
    "x.js:2:2: error: no"
  )
  t.equal(compiler:compile("a").output, "a")
end)

t.case("repeats are dropped, but not from one text to the next", function()
  local spec = { language = "javascript", targets = { a = fallback, b = fallback } }
  local warn = {
    Literal = function(node)
      node:warn "w"
    end,
  }
  spec.passes = { ir.pass { name = "p", visit = warn }, ir.pass { name = "q", visit = warn } }
  for _ = 1, 2 do
    t.equal(summary(ir.compiler(spec):compile "1"), "pass p warning 0-1; mapping a warning 0-1")
  end
  spec.deduplicate = false
  t.contains(summary(ir.compiler(spec):compile "1"), "pass q warning")
end)

t.case("several --emit", function()
  local files = {
    ["a.lua"] = 'return require("irhost").mapset { N = "a{x}" }',
    ["b.lua"] = 'return require("irhost").mapset({ N = "b{x}" }, { extension = "txt" })',
    ["in.json"] = '{"type": "N", "x": 1}',
  }
  local commands = "irhost --emit a.lua --emit b.lua in.json -o out/; cat out/in.a out/in.txt"
  t.equal(t.output(commands, files), "a1\nb1\n")
end)

t.case("a wrong compiler is refused", function()
  t.fails(function()
    ir.compiler { language = "javascript", targets = { a = {} } }
  end, "target 'a' must be a map-set")
  t.fails(function()
    ir.compiler { targets = {} }
  end, "needs a language")
end)
