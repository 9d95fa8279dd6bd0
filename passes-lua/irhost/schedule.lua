--- Puts passes in order: as they were given, but for what `after`, `before`, `requires` and `phase`
--- demand. A bundled pass that is required and was not given is added.

local bundled = require "irhost.bundled"
local native = require "irhost.native"

local M = {}

---@param given ir.Pass[]
---@return ir.Pass[]
function M.order(given)
  ---@type table<string, ir.Pass[]>, table<ir.Pass, ir.Pass[]>
  local named, earlier = {}, {}
  ---@param pass ir.Pass
  local function enrol(pass)
    earlier[pass] = {}
    for _, each in ipairs { pass, table.unpack(pass.members or {}) } do
      named[each.name] = named[each.name] or {}
      table.insert(named[each.name], pass)
    end
  end

  ---@param pass ir.Pass
  ---@param key "after"|"before"|"requires"
  ---@param name string
  ---@return ir.Pass[]
  local function find(pass, key, name)
    if not named[name] and not bundled.find("pass", name) then
      local known = bundled.names "pass"
      for each in pairs(named) do
        known[#known + 1] = each
      end
      local hint = native.suggest(name, known)
      error(
        ("%s has '%s' in `%s`, but there is no such pass%s"):format(pass.name, name, key, hint),
        0
      )
    end
    return named[name] or {}
  end

  local all = {}
  for index, pass in ipairs(given) do
    all[index] = pass
    enrol(pass)
  end
  for _, pass in ipairs(all) do -- which grows
    for _, name in ipairs(pass.requires or {}) do
      if not find(pass, "requires", name)[1] then
        all[#all + 1] = bundled.load("pass", name)
        enrol(all[#all])
      end
    end
  end
  for _, pass in ipairs(all) do
    for _, key in ipairs { "requires", "after", "before" } do
      for _, name in ipairs(pass[key] or {}) do
        for _, other in ipairs(find(pass, key, name)) do
          table.insert(
            earlier[key == "before" and other or pass],
            key == "before" and pass or other
          )
        end
      end
    end
  end

  ---@param pass ir.Pass
  ---@param other ir.Pass
  ---@param seen table<ir.Pass, boolean>
  ---@return boolean
  local function must_follow(pass, other, seen)
    seen[pass] = true
    for _, each in ipairs(earlier[pass]) do
      if each == other or (not seen[each] and must_follow(each, other, seen)) then
        return true
      end
    end
    return false
  end

  -- Checks go before optimisations, unless one says that it comes after.
  for _, pass in ipairs(all) do
    for _, other in ipairs(pass.phase == "optimise" and all or {}) do
      if other.phase == "check" and not must_follow(other, pass, {}) then
        table.insert(earlier[pass], other)
      end
    end
  end

  local ordered, placed, path = {}, {}, {}
  ---@param pass ir.Pass
  local function place(pass)
    path[#path + 1] = pass.name
    if placed[pass] == false then
      error("these passes each wait for the next: " .. table.concat(path, ", "), 0)
    end
    placed[pass] = false
    for _, other in ipairs(earlier[pass]) do
      if not placed[other] then
        place(other)
      end
    end
    path[#path] = nil
    placed[pass], ordered[#ordered + 1] = true, pass
  end

  -- A pass that is given twice runs twice.
  local was_given = {}
  for _, pass in ipairs(given) do
    if was_given[pass] or not placed[pass] then
      place(pass)
    end
    was_given[pass] = true
  end
  return ordered
end

return M
