--- Map-sets: a template or a function for each type of node, which together turn a tree into text.

local keys = require "irhost.keys"
local languages = require "irhost.language"
local native = require "irhost.native"
local operators = require "irhost.operators"

local M = {}

--- Renders a node, a list (joined by `separator`, or a newline) or a plain value.
---@alias ir.Render fun(value: any, separator?: string, context?: table): string
--- `inherited()` gives what the extended set would have made of the node.
---@alias ir.MapFunction fun(node: any, render: ir.Render, context: table, inherited: fun(): string): string|number

---@class ir.MapSetOptions
---@field name? string
---@field extension? string of the file that `-o FOLDER` writes
---@field extends? ir.MapSet|ir.Language|string
---@field precedence? ir.OperatorLevel[] loosest first
---@field context? table what names stand for unless `render` is given another value

---@class ir.MapSet
---@field name? string
---@field extension? string
---@field extends? ir.MapSet
---@field context? table
---@field maps table<string, string|ir.MapFunction>
---@field handle userdata
local MapSet = { __name = "map-set" }
MapSet.__index = MapSet

local OPTIONS = {
  name = "string",
  extension = "string",
  extends = "table or string",
  precedence = "table",
  context = "table",
}

--- How many renderings are under way. In one, a line end inside a literal is `native.kept_line_end`.
local under_way = 0
local ENDS_RENDERING = setmetatable({}, {
  __close = function()
    under_way = under_way - 1
  end,
})

--- `ir.filter(name, value)`
---@param name string
---@param value any
---@return string
function M.filter(name, value)
  local text, is_quoted = native.filter(value, name)
  return is_quoted and under_way > 0 and text:gsub("\n", native.kept_line_end) or text
end

--- `context`, over the defaults of a set and of those that it extends.
---@param set ir.MapSet?
---@param context table
---@return table
local function with_defaults(set, context)
  local merged
  while set do
    for _, source in ipairs(set.context and { context, set.context } or {}) do
      merged = merged or setmetatable({}, { __index = context })
      for key, value in next, source do
        if merged[key] == nil then
          merged[key] = value
        end
      end
    end
    set = set.extends
  end
  return merged or context
end

---@param set ir.MapSet
---@param context table
---@param calling? ir.Node the node whose function is running
---@return ir.Render
local function renderer(set, context, calling)
  local render, run
  local calling_set -- that has that function

  local function inherited()
    return run(calling --[[@as ir.Node]], calling_set)
  end

  ---@param node ir.Node
  ---@param overridden? ir.MapSet
  ---@return string
  function run(node, overridden)
    local outer, outer_set = calling, calling_set
    local rendering = overridden and native.rendering(set.handle, node, overridden.handle)
      or native.rendering(set.handle, node, nil, calling)
    local result, key, depth = native.render(rendering, context)
    while key do
      local owner = set
      for _ = 1, depth do
        owner = owner.extends --[[@as ir.MapSet]]
      end
      calling, calling_set = result, owner
      local text = owner.maps[key](result, render, context, inherited)
      if type(text) == "number" then
        text = native.filter(text)
      elseif type(text) ~= "string" then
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
      return renderer(set, with_defaults(set, other_context), calling)(value, separator)
    elseif kind == "node" then
      return run(value)
    elseif kind == "string" then
      return value
    elseif kind ~= "list" and kind ~= "table" then
      return kind == "null" and "" or native.filter(value)
    end
    local texts = {}
    for index, item in ipairs(value) do
      texts[index] = render(item, separator)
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
  if getmetatable(self) ~= MapSet then
    native.fail "render is a method: write set:render(node)"
  elseif native.kind_of(node) == "node" then
    node = native.prepare_rendering(self.handle, node)
  end
  under_way = under_way + 1
  local _ <close> = ENDS_RENDERING
  local text = renderer(self, with_defaults(self, context or {}))(node)
  local is_done = under_way == 1 and text:find(native.kept_line_end, 1, true)
  return is_done and text:gsub(native.kept_line_end, "\n") or text
end

---@param value any
---@return boolean
function M.is_mapset(value)
  return getmetatable(value) == MapSet
end

--- `ir.mapset(maps, options)`
---@param maps table<string, string|ir.MapFunction>
---@param options? ir.MapSetOptions
---@return ir.MapSet
function M.new(maps, options)
  options = options or {}
  keys.check(options, OPTIONS, "a map-set")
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
    context = options.context,
    maps = {},
  }
  for level, each in ipairs(operators.read(options.precedence or {})) do
    for _, entry in ipairs(each.entries) do
      native.add_operator(set.handle, level, each.fixity, entry.type, entry.symbol)
    end
  end
  for key, map in next, maps do
    set.maps[key] = map
  end
  return setmetatable(set, MapSet)
end

return M
