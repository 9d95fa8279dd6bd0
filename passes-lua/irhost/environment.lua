--- The globals that scripts run in: new for each file, and the same from run to run.

local native = require "irhost.native"

local M = {}

local kind_of = native.kind_of
--- Lua's own. An error about a call names the field that it was made through.
local plain = {
  pairs = pairs,
  insert = table.insert,
  remove = table.remove,
  sort = table.sort,
  move = table.move,
}

--- `pairs`, in order: numbers, strings, nodes, and then anything else.
---@param subject any
---@return function, any, any
local function ordered_pairs(subject)
  if kind_of(subject) == "list" then
    return ipairs(subject)
  end
  local meta = getmetatable(subject)
  if type(subject) ~= "table" or (type(meta) == "table" and meta.__pairs) then
    if kind_of(subject) then
      native.fail("pairs takes a table or a list, not a " .. kind_of(subject))
    end
    return plain.pairs(subject)
  end
  local keys, strings, others, order = {}, {}, nil, nil
  for key in next, subject do
    local kind = type(key)
    if kind == "number" then
      keys[#keys + 1] = key
    elseif kind == "string" then
      strings[#strings + 1] = key
    else
      others, order = others or {}, order or {}
      others[#others + 1] = key
      order[key] = select(2, kind_of(key))
        or key == false and 2 ^ 50
        or key == true and 2 ^ 51
        or 2 ^ 52
    end
  end
  plain.sort(keys)
  plain.sort(strings)
  plain.move(strings, 1, #strings, #keys + 1, keys)
  if others and order then
    plain.sort(others, function(a, b)
      return order[a] < order[b]
    end)
    plain.move(others, 1, #others, #keys + 1, keys)
  end
  local at, count = 0, #keys
  return function()
    while at < count do
      at = at + 1
      local value = rawget(subject, keys[at])
      if value ~= nil then
        return keys[at], value
      end
    end
  end,
    subject,
    nil
end

--- Lua's own table functions shift items one by one, which on a list would copy every subtree.
local function teach_table_about_lists()
  local lists = native.list_methods

  function table.insert(list, ...) -- luacheck: ignore 122
    if type(list) == "userdata" then
      return lists.insert(list, ...)
    end
    return plain.insert(list, ...)
  end

  function table.remove(list, ...) -- luacheck: ignore 122
    if type(list) == "userdata" then
      return lists.remove(list, ...)
    end
    return plain.remove(list, ...)
  end

  ---@param list any
  ---@param change fun(items: any[])
  local function splice(list, change)
    local items = plain.move(list, 1, #list, 1, {})
    change(items)
    native.set_list(list, items)
    return list
  end

  function table.sort(list, less) -- luacheck: ignore 122
    if kind_of(list) ~= "list" then
      return plain.sort(list, less)
    end
    splice(list, function(items)
      plain.sort(items, less)
    end)
  end

  function table.move(source, from, to, at, target) -- luacheck: ignore 122
    if kind_of(target or source) ~= "list" then
      return plain.move(source, from, to, at, target)
    end
    return splice(target or source, function(items)
      plain.move(source, from, to, at, items)
    end)
  end
end

--- Files are compiled once, from text only, and given the current globals each time.
---@type table<string, string>
local compiled = {}
--- The folders of the scripts so far, where `require` looks first.
local search_path = ""

---@param path string
---@return function
local function load_file(path)
  if compiled[path] then
    return assert(load(compiled[path], nil, "b"))
  end
  local chunk, failure = loadfile(path, "t")
  if not chunk then
    error(failure, 0)
  end
  compiled[path] = string.dump(chunk)
  return chunk
end

---@param name string
---@return function|string loader
---@return string? path
local function find_file(name)
  local path, failure = package.searchpath(name, search_path .. package.path)
  if not path then
    return failure --[[@as string]]
  end
  return load_file(path), path
end

--- Runs a script, whose `require` then finds modules beside it.
---@param path string
---@return any
function M.run_file(path)
  local folder = path:match "^(.*)/" or "."
  local own = ("%s/?.lua;%s/?/init.lua;"):format(folder, folder)
  if search_path:sub(1, #own) ~= own then
    search_path = own .. search_path
  end
  return (load_file(path)())
end

local lasting = {}

--- Forgets all that scripts have done: their globals, their modules and their random numbers.
function M.renew()
  for name in next, package.loaded do
    if not lasting[name] and not tostring(name):find "^irhost%f[.\0]" then
      package.loaded[name] = nil
    end
  end
  local globals = {}
  for name, value in next, _G do
    globals[name] = value
  end
  globals._G, package.loaded._G = globals, globals
  native.set_globals(globals)
  search_path = ""
  math.randomseed(0)
  io.output(native.output)
end

for name in next, package.loaded do
  lasting[name] = true
end
_G.pairs, _G.print, io.stdout = ordered_pairs, native.print, native.output -- luacheck: ignore 122
table.insert(package.searchers, 3, find_file)
teach_table_about_lists()

return M
