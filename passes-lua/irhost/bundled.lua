--- The bundled passes, which are the modules `LANGUAGE.NAME`, and targets, `targets.NAME`.

local native = require "irhost.native"

local M = {}

--- As users write them.
---@param what "pass"|"target"
---@return string[]
function M.names(what)
  local names = {}
  for _, module in ipairs(native.bundled()) do
    local folder, name = module:gsub("_", "-"):match "^([^.]+)%.([^.]+)$"
    if what == "target" and folder == "targets" then
      names[#names + 1] = name
    elseif what == "pass" and folder and folder ~= "irhost" and folder ~= "targets" then
      names[#names + 1] = folder .. "." .. name
    end
  end
  return names
end

--- The modules that were found. Looking loads one, and steps are looked for again for each file.
---@type table<string, boolean>
local exists = {}

---@param what "pass"|"target"
---@param name string
---@return string? module
function M.find(what, name)
  local module = (what == "target" and "targets." or "") .. name:gsub("-", "_")
  local folder = module:match "^([^.]+)%.[^.]+$"
  local is_one = folder and folder ~= "irhost" and (folder == "targets") == (what == "target")
  if not is_one or name:find "_" then
    return nil
  end
  exists[module] = exists[module] or native.find_bundled(module) ~= nil
  return exists[module] and module or nil
end

---@param what "pass"|"target"
---@param name string
---@return any
function M.load(what, name)
  local module = M.find(what, name)
  if not module then
    native.fail(
      ("there is no bundled %s '%s'%s"):format(what, name, native.suggest(name, M.names(what)))
    )
  end
  local value = require(module --[[@as string]])
  value.name = value.name or name
  return value
end

return M
