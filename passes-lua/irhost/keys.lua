--- Checks the table of options that a function is given.

local native = require "irhost.native"

local M = {}

--- Fails unless each key of `given` is one of `types`, which names the Lua types that it takes.
--- Numbered items pass if `types` has a first one.
---@param given any
---@param types table<string|integer, string>
---@param owner string such as "a map-set"
function M.check(given, types, owner)
  if type(given) ~= "table" then
    native.fail(("%s takes a table, not a %s"):format(owner, type(given)))
  end
  for key, value in pairs(given) do
    local wanted = types[math.type(key) == "integer" and 1 or key]
    if not wanted then
      local known = {}
      for name in pairs(types) do
        known[#known + 1] = type(name) == "string" and name or nil
      end
      native.fail(("%s has no key '%s'%s"):format(owner, key, native.suggest(tostring(key), known)))
    elseif not wanted:find(type(value), 1, true) then
      native.fail(("%s's '%s' must be a %s, not a %s"):format(owner, key, wanted, type(value)))
    end
  end
end

return M
