--- `--explain`: keeps the program as each pass leaves it, and writes a page. All that comes from the
--- input is in the page as one piece of JSON, which page.js shows.

local ir = require "irhost"
local languages = require "irhost.language"
local native = require "irhost.native"
local schemas = require "irhost.schema"

local M = {}

local MOST_NODES, WIDEST_VALUE = 20000, 60

--- A stage that changed nothing has no text.
---@class ir.Stage
---@field name string
---@field seconds? number
---@field text? string
---@field diff? string
---@field nodes? any[][] parents first: { parent, field, type, values, line, column, end line, end column }
---@field graphs? table[]
---@field note? string

---@type ir.Stage[]
local stages = {}
local last_text

---@param value any
---@return string
local function json(value)
  if type(value) ~= "table" then
    return type(value) == "string" and native.quote(value) or tostring(value)
  end
  local parts, is_list = {}, value[1] ~= nil or next(value) == nil
  for key, item in pairs(value) do
    parts[#parts + 1] = (is_list and "" or native.quote(key) .. ":") .. json(item)
  end
  return (is_list and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

--- A node's plain fields, as `name=value`.
---@param node ir.Node
---@param own ir.SchemaType?
---@return string
local function values_of(node, own)
  local parts = {}
  for _, field in ipairs(own and own.fields or {}) do
    local value = field.kind ~= "child"
      and field.kind ~= "list"
      and not field.derived
      and node:get(field.name)
    if value then
      local text = type(value) == "string" and native.quote(value) or tostring(value)
      local cut = utf8.offset(text, WIDEST_VALUE + 1)
      parts[#parts + 1] = ("%s=%s"):format(
        field.name,
        cut and text:sub(1, cut - 1) .. "…" or text
      )
    end
  end
  return table.concat(parts, " ")
end

--- Each block lists the outermost of its nodes. Nodes and blocks are numbered from 0.
---@param unit ir.Node
---@param number_of table<ir.Node, integer>
---@return table
local function graph_of(unit, number_of)
  local blocks = {}
  for index, block in ipairs(unit:cfg().blocks) do
    local is_here, nodes, successors = {}, {}, {}
    for _, node in ipairs(block.nodes) do
      is_here[node] = true
    end
    for _, node in ipairs(block.nodes) do
      nodes[#nodes + 1] = not is_here[node.parent] and number_of[node] or nil
    end
    for at, successor in ipairs(block.successors) do
      successors[at] = successor.id - 1
    end
    blocks[index] = { nodes = nodes, successors = successors, reachable = block.reachable }
  end
  return { node = number_of[unit], blocks = blocks }
end

--- The text is parsed again, so that new nodes have places too.
---@param stage ir.Stage
---@param file ir.File
local function add_tree(stage, file)
  local language = languages.named(file.language)
  local root, schema = language.parse(stage.text, file.path), schemas.of(language)
  local nodes, graphs, number_of, units = {}, {}, {}, {}
  local function enter(node)
    if #nodes == MOST_NODES then
      stage.note = ("The tree is cut short at %d nodes."):format(MOST_NODES)
      return ir.stop
    end
    local parent, at = node.parent, node:location() or {}
    while parent and not number_of[parent] do
      parent = parent.parent
    end
    local values = values_of(node, schema[node.type])
    number_of[node], units[#units + 1] = #nodes, native.has_flow(node) and node or nil
    nodes[#nodes + 1] = { number_of[parent] or -1, node:field() or "", node.type, values }
    table.move({ at.line, at.column, at.end_line, at.end_column }, 1, 4, 5, nodes[#nodes])
  end
  root:walk { Node = { enter = enter } }
  for index, unit in ipairs(units) do
    graphs[index] = graph_of(unit, number_of)
  end
  stage.nodes, stage.graphs = nodes, graphs
end

---@param name string
---@param file ir.File
---@param seconds? number
function M.add_stage(name, file, seconds)
  local stage = { name = name, seconds = seconds }
  stages[#stages + 1] = stage
  local _, failure = pcall(function()
    local text = native.file_text(file.root)
    if text ~= last_text then
      stage.diff = last_text and native.diff(last_text, text):match "\n(@@.*)"
      stage.text, last_text = text, text
      add_tree(stage, file)
    end
  end)
  stage.note = stage.note or failure and "There is no tree to show: " .. failure
end

---@param target ir.MapSet
---@param text string
---@param seconds number
function M.add_output(target, text, seconds)
  local name = "emit " .. (target.name or target.extension or "")
  stages[#stages + 1] = { name = name, text = text, seconds = seconds }
end

---@param page string the file to write
function M.write(page)
  local path, text, records = native.explained()
  local data = ('{"path":%s,"stages":%s,"diagnostics":[%s]}'):format(
    json(path),
    json(stages[1] and stages or { { name = "input", text = text } }),
    records:gsub("\n(.)", ",%1")
  )
  local parts = {
    STYLE = require "irhost.explain.page.css",
    SCRIPT = require "irhost.explain.page.js",
    DATA = data:gsub("<", "\\u003c"), -- so that nothing in it can end its element
  }
  native.write_file(page, (require("irhost.explain.page.html"):gsub("{{(%u+)}}", parts)))
end

return M
