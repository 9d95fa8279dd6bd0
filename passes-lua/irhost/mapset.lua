--- Map-sets: a template or a function for each type of node, which together turn a tree into text.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

--- Renders a node, a list (joined by `separator`, or a newline) or a plain value.
---@alias ir.Render fun(value: any, separator?: string, context?: table): string
--- `inherited()` gives what the extended set would have made of the node.
---@alias ir.MapFunction fun(node: any, render: ir.Render, context: table, inherited: fun(): string): string|number

---@class ir.MapSetOptions
---@field name? string
---@field extension? string of the file that `-o FOLDER` writes
---@field extends? ir.MapSet|ir.Language|string

---@class ir.MapSet
---@field name? string
---@field extension? string
---@field extends? ir.MapSet
---@field maps table<string, string|ir.MapFunction>
---@field handle userdata
local MapSet = { __name = "map-set" }
MapSet.__index = MapSet

local OPTIONS = { "name", "extension", "extends" }

---@param set ir.MapSet
---@param context table
---@return ir.Render
local function renderer(set, context)
  local render, run
  -- The node whose function is running, and the set that has that function.
  local calling, calling_set

  local function inherited()
    return run(calling, calling_set)
  end

  ---@param node ir.Node
  ---@param overridden? ir.MapSet
  ---@return string
  function run(node, overridden)
    local rendering = native.rendering(set.handle, node, overridden and overridden.handle)
    local result, key, depth = native.render(rendering, context)
    local outer, outer_set = calling, calling_set
    while key do
      local owner = set
      for _ = 1, depth do
        owner = owner.extends --[[@as ir.MapSet]]
      end
      calling, calling_set = result, owner
      local text = owner.maps[key](result, render, context, inherited)
      if type(text) ~= "string" and type(text) ~= "number" then
        native.fail(("the map for %s returns a %s, not text"):format(key, type(text)), result)
      end
      result, key, depth = native.render(rendering, context, text)
    end
    calling, calling_set = outer, outer_set
    return result
  end

  function render(value, separator, other_context)
    local kind = native.kind_of(value) or type(value)
    if other_context then
      return renderer(set, other_context)(value, separator)
    elseif kind == "node" then
      return run(value)
    elseif kind ~= "list" and kind ~= "table" then
      return value == nil and "" or tostring(value)
    end
    local texts = {}
    for index, item in ipairs(value) do
      texts[index] = render(item)
    end
    return table.concat(texts, separator or "\n")
  end

  return render
end

--- The text for a node. A placeholder that is no field is looked up in `context`.
---@param node ir.Node
---@param context? table
---@return string
function MapSet:render(node, context)
  if native.kind_of(node) == "node" then
    native.prepare_rendering(self.handle, node)
  end
  return renderer(self, context or {})(node)
end

--- `ir.mapset(maps, options)`
---@param maps table<string, string|ir.MapFunction>
---@param options? ir.MapSetOptions
---@return ir.MapSet
function M.new(maps, options)
  options = options or {}
  for key in pairs(options) do
    if not (" " .. table.concat(OPTIONS, " ") .. " "):find(" " .. key .. " ", 1, true) then
      native.fail(("a map-set has no option '%s'%s"):format(key, native.suggest(key, OPTIONS)))
    end
  end
  local base = options.extends
  if type(base) == "string" then
    base = languages.named(base)
  elseif base and getmetatable(base) ~= MapSet and not languages.is_language(base) then
    native.fail "a map-set extends a map-set or a language"
  end
  local set = {
    name = options.name,
    extension = options.extension and options.extension:gsub("^%.?", ".", 1),
    extends = getmetatable(base) == MapSet and base or nil,
    handle = native.mapset(maps, options.name, base and base.handle),
    maps = {},
  }
  for key, map in next, maps do
    set.maps[key] = map
  end
  return setmetatable(set, MapSet)
end

return M
