--- Prints the lines that match, with a matcher compiled for the pattern.
--- irhost --script grep.lua --arg pattern='^[A-Z].*a,' --arg file=cities.csv

local ir = require "irhost"

local matches = require("regex").compile(ir.args.pattern, "c")
for line in io.lines(ir.args.file) do
  if matches(line) then
    print(line)
  end
end
