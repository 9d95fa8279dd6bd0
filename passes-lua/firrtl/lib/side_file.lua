--- The files that passes write beside the circuit, each named by an `--arg`.

local ir = require "irhost"
local native = require "irhost.native"

local M = {}

--- Fails if the file is one that was read.
---@param argument string
---@param files ir.File[]
function M.check(argument, files)
  local inputs = { ir.args.annotations }
  for _, file in ipairs(files) do
    inputs[#inputs + 1] = file.path
  end
  for _, read in ipairs(inputs) do
    if native.same_file(ir.args[argument], read) then
      error(("--arg %s would overwrite %s, which is an input"):format(argument, read), 0)
    end
  end
end

---@param argument string
---@param text string
function M.write(argument, text)
  local file = assert(io.open(ir.args[argument], "wb"))
  assert(file:write(text))
  assert(file:close())
end

return M
