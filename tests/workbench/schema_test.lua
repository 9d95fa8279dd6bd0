local native = require "irhost.native"
local t = require "harness"

t.case("--schema prints a type, or the types of a category", function()
  t.equal(
    t.output "irhost --schema javascript IfStatement",
    "IfStatement (Statement)\n  test: Expression\n  consequent: Statement\n  alternate?: Statement\n"
  )
  t.contains(t.output "irhost --schema javascript Loop", "WhileStatement (", "ForOfStatement (")
end)

t.case("a misspelt name gets the nearest", function()
  t.contains(t.shell("irhost --schema javascript IfStatment").err, "did you mean 'IfStatement'")
  t.contains(t.shell("irhost --schema javascrpt").err, "did you mean 'javascript'")
end)

for _, name in ipairs(native.language_names()) do
  t.case(name .. " has a class for each type that --schema lists", function()
    local definitions = t.output(("irhost --definitions d && cat d/%s.d.lua"):format(name))
    local count, schema = 0, require("irhost.schema").of(require("irhost").language(name))
    for each in ("\n" .. t.output("irhost --schema " .. name)):gmatch "\n(%a[%w_]*)%f[\n]" do
      assert(
        schema[each].reference or definitions:find("\n%-%-%-@class %w+%." .. each .. ":"),
        each
      )
      count = count + 1
    end
    assert(count > 0)
  end)
end
