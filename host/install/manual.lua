--- Makes the man page from `irhost --help` and `--list-passes`. The build runs it.

local ir = require "irhost"

---@param option string
---@return string
local function ask(option)
  local pipe = assert(io.popen(("'%s' %s"):format(ir.args.irhost:gsub("'", "'\\''"), option)))
  local text = pipe:read "a"
  assert(pipe:close())
  return text
end

local page = assert(io.open(ir.args.output, "w"))

--- Writes a line for roff, with each value as plain text.
---@param format string
---@param ... string
local function add(format, ...)
  local values = { ... }
  for index, value in ipairs(values) do
    values[index] = "\\&"
      .. value:gsub("[\\%-']", { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq" })
  end
  assert(page:write(format:format(table.unpack(values)), "\n"))
end

local usage, about, options, status =
  ask("--help"):match "^Usage: ([^\n]*)\n(.-)\n\n(.*)\n\nExit status: (.*)\n$"

add('.TH IRHOST 1 "" "%s"', ask("--version"):match "%S+ %S+")
add ".SH NAME\nirhost \\- run compiler passes written in Lua"
add(".SH SYNOPSIS\n%s\n.SH DESCRIPTION\n%s\n.SH OPTIONS", usage, about)
for line in options:gmatch "[^\n]+" do
  local option, help = line:match "^ +(%-.-)  +(.*)$"
  add(option and ".TP\n.B %s\n%s" or ".SS %s", option or line, help)
end
add ".SH BUNDLED PASSES"
for name, description in ask("--list-passes"):gmatch "(%S+) +([^\n]*)" do
  add(".TP\n.B %s\n%s", name, description)
end
add(".SH EXIT STATUS\n%s", status)
add ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nunless it is empty, turns colour off"
add ".TP\n.B XDG_STATE_HOME\nholds irhost/history, the lines typed at \\-\\-repl"
add ".SH SEE ALSO\nThe manual and the examples, in share/doc/irhost. Start with tutorial.md."
assert(page:close())
