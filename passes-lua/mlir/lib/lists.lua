--- Two things that passes and targets do with lists.

local M = {}

--- A table of the items from `first` to `last`, or to the end. Edits to the list leave it as it is.
---@param list any a table or a list of a node
---@param first integer
---@param last? integer
---@return any[]
function M.slice(list, first, last)
  return table.move(list, first, last or #list, 1, {})
end

--- Joins the texts that are not empty.
---@param separator string
---@param texts string[]
---@return string
function M.join(separator, texts)
  local kept = {}
  for _, text in ipairs(texts) do
    kept[#kept + 1] = text ~= "" and text or nil
  end
  return table.concat(kept, separator)
end

return M
