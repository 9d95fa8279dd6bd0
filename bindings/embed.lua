--- Compiles the modules of passes-lua into OUTPUT.bin, and lists them in OUTPUT.c, for library.c.
--- The build runs it. A file that is not Lua becomes a module that returns its text.
--- Usage: lua embed.lua OUTPUT FOLDER FILE...

local output, folder = arg[1], arg[2]

--- What every run loads. These come first, to be found at once and to share their pages, and have no
--- debug information, which would double the time of loading them.
local FIRST =
  { "pipeline", "environment", "file", "init", "keys", "language", "pass", "steps", "traverse" }

local paths, is_first = {}, {}
for index, name in ipairs(FIRST) do
  paths[index] = ("irhost/%s.lua"):format(name)
  is_first[paths[index]] = true
end
for index = 3, #arg do
  paths[#paths + 1] = not is_first[arg[index]] and arg[index] or nil
end

local codes, rows, offset = {}, {}, 0
for _, path in ipairs(paths) do
  local file = assert(io.open(folder .. "/" .. path, "rb"))
  local text = file:read "a"
  text = path:find "%.lua$" and text or ("return %q"):format(text)
  local code = string.dump(assert(load(text, "@" .. path, "t")), is_first[path])
  file:close()
  codes[#codes + 1] = code
  local name = path:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  rows[#rows + 1] = ('    {"%s", code + %d, %d},\n'):format(name, offset, #code)
  offset = offset + #code
end

local SOURCE = [[
#include "host.h"
static const unsigned char code[] = {
#embed "%s.bin"
};
const LhModule lh_modules[] = {
%s    {},
};
]]

---@param path string
---@param text string
local function write(path, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

write(output .. ".bin", table.concat(codes))
write(output .. ".c", SOURCE:format(output, table.concat(rows)))
