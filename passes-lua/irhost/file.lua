--- The `file` that passes are given.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {
  --- The number of the running pass, whose `report` gets what is collected.
  collector = 0,
}

---@class ir.File
---@field path string
---@field language string
---@field root ir.Node
---@field externs ir.Node[] the roots of the `--externs` files of its language or a dialect of it
---@field collect fun(self: ir.File, value: any)
local File = { __name = "file", __members = { "path", "language", "root", "externs", "collect" } }

local function collect(_, value)
  require("irhost.plain").collect(M.collector, value)
end

function File.__index(file, key)
  if key == "collect" then
    return collect
  elseif key ~= "externs" then
    native.fail(("a file has no '%s'%s"):format(key, native.suggest(tostring(key), File.__members)))
  end
  file.externs = require("irhost.externs").parse(languages.named(file.language))
  return file.externs
end

---@param path string
---@param language ir.Language
---@param root ir.Node
---@return ir.File
function M.new(path, language, root)
  return setmetatable({ path = path, language = language.name, root = root }, File)
end

return M
