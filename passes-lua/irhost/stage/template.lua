--- Text with holes. `$1` is the first of a list of texts, and `$2.result` the one under that key. A text
--- of several lines takes its hole's indentation, and is never expanded again.

local M = {}

---@param template string
---@param texts table<integer|string, string?>
---@return string
function M.fill(template, texts)
  local indent = ""
  local function hole(position, suffix)
    local named = suffix ~= "" and texts[position .. suffix]
    local text = named or texts[tonumber(position)]
    return text
      and (indent == "" and text or text:gsub("\n([^\n])", "\n" .. indent .. "%1"))
        .. (named and "" or suffix)
  end
  if not template:find("\n", 1, true) then
    return (template:gsub("%$(%d+)(%.?%w*)", hole))
  end
  local lines = {}
  for line in template:gmatch "[^\n]+" do
    indent = line:match "^ *"
    local filled = line:gsub("%$(%d+)(%.?%w*)", hole)
    lines[#lines + 1] = filled ~= indent and filled or nil
  end
  return table.concat(lines, "\n")
end

--- The helpers that `code` names, and those that they name. A helper comes after those that it uses.
---@param helpers string[] each is named by the first `irhost_NAME` that has `(` or `=` after it
---@param code string
---@return string[]
function M.helpers_for(helpers, code)
  local named, needed = {}, {}
  local function note(text)
    for name in text:gmatch "irhost_[%w_]+" do
      named[name] = true
    end
  end
  note(code)
  for index = #helpers, 1, -1 do
    if named[helpers[index]:match "(irhost_[%w_]+) ?[(=]"] then
      table.insert(needed, 1, helpers[index])
      note(helpers[index])
    end
  end
  return needed
end

return M
