--- Compiles the modules of passes-lua into one C file, for library.c. The build runs it.
--- A file that is not Lua becomes a module that returns its text.
--- Usage: lua embed.lua OUTPUT.c FOLDER FILE...

local output, folder = arg[1], arg[2]
local arrays, rows = {}, {}

for index = 3, #arg do
  local path = arg[index]
  local file = assert(io.open(folder .. "/" .. path, "rb"))
  local text = file:read "a"
  text = path:find "%.lua$" and text or ("return %q"):format(text)
  local code = string.dump(assert(load(text, "@" .. path, "t")))
  file:close()
  local bytes = code:gsub(".", function(byte)
    return byte:byte() .. ","
  end)
  local name = path:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  arrays[#arrays + 1] = ("static const unsigned char code%d[] = {%s};\n"):format(index, bytes)
  rows[#rows + 1] = ('    {"%s", code%d, sizeof code%d},\n'):format(name, index, index)
end

local file = assert(io.open(output, "wb"))
assert(file:write('#include "host.h"\n', table.concat(arrays)))
assert(file:write("const LhModule lh_modules[] = {\n", table.concat(rows), "    {0},\n};\n"))
assert(file:close())
