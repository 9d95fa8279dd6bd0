--- Blocks and variables, in SSA form. A block where paths join gets an argument for a variable when that
--- is first read in it; `finish` finds what each path passes, and drops the arguments that never differ.
---
--- A search for a variable leaps up the dominator tree, over the blocks that cannot have changed it.
--- Blocks are numbered as they are entered, so those between a block and one that dominates it have
--- the numbers between theirs, unless a loop leads back.

local ir = require "irhost"
local types = require "mlir.lib.basicpy.types"

local mlir = ir.language "mlir"

local M = {}

--- Where in the Python an operation comes from.
---@class import.Place
---@field loc string
---@field at ir.Node

--- A variable's value and its assignment. A boolean becomes a constant where it is needed.
---@class import.Definition
---@field value any a Value or a boolean; nil if it is unbound
---@field place? import.Place

---@class import.Block
---@field block mlir.Block
---@field from import.Block[]
---@field is_loop? boolean more paths will lead here
---@field number integer
---@field loop? import.Block the head of the innermost loop that it is in
---@field dominator? import.Block the nearest
---@field depth integer how many it has
---@field leap import.Block one of them, so chosen that any is reached in logarithmic time
---@field variables table<string, import.Definition?>
---@field bound table<string, boolean?> whether every path here has assigned a variable, if that is known
---@field arguments { name: string, value: mlir.Value, passed: import.Definition[] }[]
---@field exit? { place: import.Place, condition: mlir.Value?, targets: import.Block[] }

---@class import.Flow
---@field region ir.Node
---@field current import.Block? nil where nothing can run
---@field blocks import.Block[]
---@field loop import.Block? the head of the innermost loop that is being imported
---@field bound_in table<string, integer[]?> the blocks that assign a variable or check it, in order
---@field open { block: import.Block, argument: table }[] arguments whose paths are still to be read
local Flow = {}
Flow.__index = Flow

local UNBOUND = {}

---@param block? mlir.Block
---@return import.Block
function M.block(block)
  return { block = block or mlir.block(), from = {}, variables = {}, bound = {}, arguments = {} }
end

---@param entry mlir.Block
---@return import.Flow
function M.new(entry)
  local first = M.block(entry)
  first.number, first.depth, first.leap = 1, 0, first
  return setmetatable(
    { region = entry.parent, current = first, blocks = { first }, open = {}, bound_in = {} },
    Flow
  )
end

--- The farthest dominator of a block whose number is at least `first`; or else the block itself.
---@param block import.Block
---@param first integer
---@return import.Block
local function climb(block, first)
  while block.dominator and block.dominator.number >= first do
    block = block.leap.number >= first and block.leap or block.dominator --[[@as import.Block]]
  end
  return block
end

---@param blocks import.Block[]
---@return import.Block
local function common_dominator(blocks)
  local common = blocks[1]
  for _, other in ipairs(blocks) do
    while other ~= common do
      if other.number < common.number then
        common, other = other, common
      end
      other = climb(other, common.number + 1).dominator --[[@as import.Block]]
    end
  end
  return common
end

--- Whether every path here has been through a block.
---@param block import.Block
---@return boolean
function Flow:has_passed(block)
  return climb(self.current --[[@as import.Block]], block.number) == block
end

--- Ends the current block: with a condition, by a branch to one of two.
---@param place import.Place
---@param targets import.Block[]
---@param condition? mlir.Value
function Flow:leave(place, targets, condition)
  local current = self.current
  if current then
    current.exit, self.current = { place = place, targets = targets, condition = condition }, nil
    for _, target in ipairs(targets) do
      table.insert(target.from, current)
    end
  end
end

--- Goes on in `block`, and says whether anything leads there.
---@param block import.Block
---@return boolean
function Flow:enter(block)
  if not block.from[1] then
    return false
  end
  local above = common_dominator(block.from)
  local is_even = above.depth - above.leap.depth == above.leap.depth - above.leap.leap.depth
  block.dominator, block.leap = above, is_even and above.leap.leap or above
  block.number, block.depth, block.loop = #self.blocks + 1, above.depth + 1, self.loop
  self.region.blocks:append(block.block)
  self.current, self.blocks[#self.blocks + 1] = block, block
  return true
end

--- Notes that a variable has a value from here on.
---@param name string
function Flow:bind(name)
  local current = self.current --[[@as import.Block]]
  current.bound[name], self.bound_in[name] = true, self.bound_in[name] or {}
  table.insert(self.bound_in[name], current.number)
end

--- The variable `NAME?` says whether NAME is bound.
---@param name string
---@param value mlir.Value
---@param place import.Place
function Flow:write(name, value, place)
  local current = self.current --[[@as import.Block]]
  current.variables[name], current.variables[name .. "?"] =
    { value = value, place = place }, { value = true }
  self:bind(name)
end

--- The farthest dominator at whose start a variable is still what it is at the start of `block`.
---@param block import.Block
---@param name string
---@return import.Block
function Flow:unchanged_since(block, name)
  local numbers = self.bound_in[name:match "^[^?]*"] or {}
  local low, high = 0, #numbers
  while low < high do
    local middle = (low + high + 1) // 2
    if numbers[middle] < block.number then
      low = middle
    else
      high = middle - 1
    end
  end
  return climb(block, math.max((numbers[low] or 0) + 1, block.loop and block.loop.number or 1))
end

--- Whether every path here has assigned a variable. The way into a loop decides that for its head.
---@param name string
---@return boolean
function Flow:is_bound(name)
  local pending = { assert(self.current) }
  while pending[1] do
    local count, block = #pending, pending[#pending]
    if block.bound[name] == nil then
      local top = self:unchanged_since(block, name)
      local ways = top ~= block and { top } or block.is_loop and { block.from[1] } or block.from
      local is_bound = ways[1] ~= nil
      for _, from in ipairs(ways) do
        pending[#pending + 1] = from.bound[name] == nil and from or nil
        is_bound = is_bound and from.bound[name] ~= false
      end
      if #pending == count then
        block.bound[name] = is_bound
      end
    else
      pending[count] = nil
    end
  end
  return self.current.bound[name] == true
end

---@param block import.Block
---@param name string
---@return import.Definition
function Flow:add_argument(block, name)
  local value = mlir.Value { tpe = name:find "%?$" and types.BOOL or types.UNKNOWN }
  value.name = name:find "^[%a_][%w_]*$" and ("%s.%d"):format(name, #self.open) or nil
  block.block.arguments:append(value)
  table.insert(block.arguments, { name = name, value = value, passed = {} })
  table.insert(self.open, { block = block, argument = block.arguments[#block.arguments] })
  return { value = value }
end

--- A variable at the end of a block, as far as that has come.
---@param block import.Block
---@param name string
---@return import.Definition
function Flow:find(block, name)
  local passed = {}
  while not block.variables[name] do
    local top = self:unchanged_since(block, name)
    passed[#passed + 1] = block
    if top ~= block then
      block = top
    elseif block.from[2] or block.is_loop then
      block.variables[name] = self:add_argument(block, name)
    elseif block.from[1] then
      block = block.from[1]
    else
      block.variables[name] = name:find "%?$" and { value = false } or UNBOUND
    end
  end
  for _, each in ipairs(passed) do
    each.variables[name] = block.variables[name]
  end
  return block.variables[name]
end

--- The value of a variable here; nil if no path has assigned it.
---@param name string
---@return any
function Flow:read(name)
  return self:find(self.current --[[@as import.Block]], name).value
end

---@param definition import.Definition
---@param replaced table<mlir.Value, import.Definition?>
---@return import.Definition
local function latest(definition, replaced)
  while replaced[definition.value] do
    definition = replaced[definition.value] --[[@as import.Definition]]
  end
  return definition
end

--- The one value that an argument is passed besides itself; or nil.
---@param argument table
---@param replaced table<mlir.Value, import.Definition?>
---@return import.Definition?
local function only_source(argument, replaced)
  local only
  for index, passed in ipairs(argument.passed) do
    passed = latest(passed, replaced)
    argument.passed[index] = passed
    if passed.value ~= argument.value then
      if only and only.value ~= passed.value then
        return nil
      end
      only = passed
    end
  end
  return only and ir.kind_of(only.value) and only
end

---@return table<mlir.Value, import.Definition?> replacements
function Flow:drop_idle_arguments()
  local replaced = {}
  repeat
    local changed = false
    for _, open in ipairs(self.open) do
      local value = open.argument.value
      local only = not replaced[value] and only_source(open.argument, replaced)
      if only then
        value:replace_all_uses(only.value)
        value:remove()
        replaced[value], changed = only, true
      end
    end
  until not changed
  return replaced
end

--- What a path passes for an argument. A cast keeps the place of the assignment, for messages.
---@param builder mlir.Builder
---@param passed import.Definition
---@param tpe string
---@return mlir.Value
local function pass(builder, passed, tpe)
  local value, place = passed.value, passed.place
  if value == nil then
    return builder:value("basicpy.unbound", {}, tpe)
  elseif type(value) == "boolean" then
    return builder:constant(value)
  elseif not place then
    return value
  end
  return builder:op(
    "basicpy.unknown_cast",
    { operands = { value }, types = { tpe }, loc = place.loc, at = place.at }
  ).result
end

--- Gives each block its branch.
function Flow:finish()
  for _, open in ipairs(self.open) do
    for index, from in ipairs(open.block.from) do
      open.argument.passed[index] = self:find(from, open.argument.name)
    end
  end
  local replaced = self:drop_idle_arguments()
  local turns = {}
  for _, block in ipairs(self.blocks) do
    for index, from in ipairs(block.from) do
      turns[from] = turns[from] or {}
      turns[from][block] = index
    end
  end

  for _, block in ipairs(self.blocks) do
    local exit = block.exit
    if exit then
      local builder, successors = mlir.builder(block.block), {}
      local operands = { exit.condition and latest({ value = exit.condition }, replaced).value }
      builder.loc, builder.at = exit.place.loc, exit.place.at
      for index, target in ipairs(exit.targets) do
        successors[index] = target.block
        for _, argument in ipairs(target.arguments) do
          if not replaced[argument.value] then
            table.insert(
              operands,
              pass(
                builder,
                latest(argument.passed[turns[block][target]], replaced),
                argument.value.tpe
              )
            )
          end
        end
      end
      builder:op(
        exit.condition and "cf.cond_br" or "cf.br",
        { operands = operands, successors = successors }
      )
    end
  end
end

return M
