--- `node:walk`, `node:map` and `node:foreach`. They call their callbacks from Lua, which allows far
--- deeper recursion than a call from C would.

local native = require "irhost.native"

local apply, children = native.apply, native.children

local M = {
  skip = setmetatable({}, { __name = "ir.skip" }),
  stop = setmetatable({}, { __name = "ir.stop" }),
  ---@type ir.File?
  file = nil, -- that is being worked on
}

local SKIP, STOP = M.skip, M.stop
local methods = native.node_methods

--- Runs a visitor on a node and all under it.
---@param root ir.Node
---@param visitor ir.Visitor
---@return ir.Node root
function methods.walk(root, visitor)
  local file = M.file
  local step, state = native.walk(root, visitor, file)
  for handler, node, given in step, state do
    local result = given or handler(node, file)
    if result and result ~= node then
      if result == STOP then
        break
      elseif result == SKIP then
        native.skip(state)
      else
        apply(node, result, handler)
      end
    end
  end
  return root
end

--- Whether only records, which are no `Node`s, stand between a child and a node.
---@param child ir.Node
---@param node ir.Node
---@return boolean
local function is_under(child, node)
  return child:ancestor "Node" == (node:is "Node" and node or node:ancestor "Node")
    and child:field() ~= nil
end

--- Replaces each direct child of a category by what `f` returns for it.
---@param node ir.Node
---@param category string
---@param f ir.Handler
---@return ir.Node node
function methods.map(node, category, f)
  local list = children(node, category)
  for index = 1, list and #list or 0 do
    local child = list[index]
    -- An earlier call may have removed it.
    local result = (index == 1 or child.parent == node or is_under(child, node)) and f(child)
    if result == STOP then
      break
    elseif result and result ~= child and result ~= SKIP then
      apply(child, result, f)
    end
  end
  return node
end

--- Calls `f` on each direct child of a category.
---@param node ir.Node
---@param category string
---@param f fun(child: ir.Node): any
function methods.foreach(node, category, f)
  local list = children(node, category)
  for index = 1, list and #list or 0 do
    if f(list[index]) == STOP then
      break
    end
  end
end

--- The control-flow graph of the function that a node is or is in, or else of the top level.
---@param node ir.Node
---@return ir.Cfg
function methods.cfg(node)
  return require("irhost.cfg").of(node)
end

return M
