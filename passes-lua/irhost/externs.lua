--- The files of `--externs`.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

---@type { path: string, text: string, language: ir.Language }[]
local externs = {}

--- Reads one, and fails now if it does not parse.
---@param path string
function M.add(path)
  local handle, failure = io.open(path, "rb")
  local text = handle and handle:read "a"
    or error("--externs " .. (failure or path .. ": cannot read it"), 0)
  handle:close() ---@diagnostic disable-line: need-check-nil
  local language = languages.of(
    native.language_for(path) or error(("--externs %s: its language is not known"):format(path), 0)
  )
  language.parse(text, path)
  externs[#externs + 1] = { path = path, text = text, language = language }
end

--- A root for each one of this language or a dialect of it.
---@param own ir.Language
---@return ir.Node[]
function M.parse(own)
  local roots = {}
  for _, each in ipairs(externs) do
    if (each.language.base or each.language.name) == (own.base or own.name) then
      table.insert(roots, native.parse(each.language.handle, each.text, each.path))
    end
  end
  return roots
end

return M
