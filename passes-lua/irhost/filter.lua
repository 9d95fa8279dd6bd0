--- The filters of templates, for maps that are functions.

local native = require "irhost.native"

local M = {}

--- `ir.filter("c", text)` is what `{text|c}` gives.
---@param name string
---@param value any
---@return string
function M.new(name, value)
  return (native.filter(value, name))
end

return M
