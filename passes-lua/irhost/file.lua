--- The `file` that passes are given.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {
  --- The number of the running pass, whose `report` gets what is collected.
  collector = 0,
  ---@type { path: string, text: string, language: ir.Language }[]
  externs = {},
}

--- Keeps a copy of plain data for a `report`.
---@param collector integer
---@param value any
function M.collect(collector, value)
  native.collect(string.pack("I4s4", collector, require("irhost.plain").encode(value)))
end

--- Sorts all that was collected, by collector.
---@param collected string
---@return table<integer, any[]>
function M.unpack(collected)
  local values, at = {}, 1
  while at <= #collected do
    local collector, code
    collector, code, at = string.unpack("I4s4", collected, at)
    values[collector] = values[collector] or {}
    table.insert(values[collector], require("irhost.plain").decode(code))
  end
  return values
end

--- Reads a file of `--externs`, and fails now if it does not parse.
---@param path string
function M.add_externs(path)
  local handle, failure = io.open(path, "rb")
  local text = handle and handle:read "a"
    or error("--externs " .. (failure or path .. ": cannot read it"), 0)
  handle:close() ---@diagnostic disable-line: need-check-nil
  local language = languages.of(
    native.language_for(path) or error(("--externs %s: its language is not known"):format(path), 0)
  )
  language.parse(text, path)
  M.externs[#M.externs + 1] = { path = path, text = text, language = language }
end

---@class ir.File
---@field path string
---@field language string
---@field root ir.Node
---@field externs ir.Node[] the roots of the `--externs` files of its language or a dialect of it
---@field collect fun(self: ir.File, value: any)
local File = { __name = "file", __members = { "path", "language", "root", "externs", "collect" } }

local function collect(_, value)
  M.collect(M.collector, value)
end

function File.__index(file, key)
  if key == "collect" then
    return collect
  elseif key ~= "externs" then
    native.fail(("a file has no '%s'%s"):format(key, native.suggest(tostring(key), File.__members)))
  end
  local own = languages.named(file.language)
  file.externs = {}
  for _, each in ipairs(M.externs) do
    if (each.language.base or each.language.name) == (own.base or own.name) then
      table.insert(file.externs, native.parse(each.language.handle, each.text, each.path))
    end
  end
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
