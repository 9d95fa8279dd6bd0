--- Removes blocks that cannot be reached, unused operations that at most read or allocate, and stores
--- that nothing can read: to private memory that is never read, or that is stored to again first.
--- What may trap, and what is not declared, stays.

local graph = require "mlir.lib.graph"
local ir = require "irhost"
local mlir = ir.language "mlir"

---@param resources any[]
---@param memory mlir.Value
---@return boolean
local function are_all(resources, memory)
  for _, resource in ipairs(resources) do
    if resource ~= memory then
      return false
    end
  end
  return true
end

--- Whether all that an operation does is to write `memory`.
---@param op mlir.Operation
---@param memory mlir.Value
---@return boolean
local function only_writes(op, memory)
  local effects = op:effects()
  return #op.results == 0
    and #effects.write > 0
    and not (effects.global or effects.trap)
    and are_all(effects.write, memory)
end

---@param store mlir.Operation
---@return string
local function address_of(store)
  local parts = {}
  for index = 2, #store.operands do
    parts[index - 1] = ("%p"):format(store.operands[index])
  end
  return table.concat(parts, " ")
end

--- Removes each store that a later one in its block overwrites, with no other use of the memory between.
---@param memory mlir.Value
---@param holders mlir.Operation[] the operations of a block that use it, in order
local function remove_overwritten(memory, holders)
  local pending = {}
  for _, op in ipairs(holders) do
    if op:has "store" and only_writes(op, memory) then
      local address = address_of(op)
      if pending[address] then
        pending[address]:remove()
      end
      pending[address] = op
    else
      pending = {}
    end
  end
end

--- For each block, its operations that are or hold one of `users`, in order.
---@param users mlir.Operation[]
---@param rank table<mlir.Operation, integer>
---@return table<mlir.Block, mlir.Operation[]>
local function holders_by_block(users, rank)
  local holders, seen = {}, {}
  for _, user in ipairs(users) do
    local op = user --[[@as ir.Node?]]
    while op and rank[op] and op.parent and not seen[op] do
      holders[op.parent] = holders[op.parent] or {}
      table.insert(holders[op.parent], op)
      seen[op], op = true, op:ancestor "Operation"
    end
  end
  for _, list in next, holders do
    table.sort(list, function(a, b)
      return rank[a] < rank[b]
    end)
  end
  return holders
end

--- Removes the stores to memory that nothing reads. It goes backwards and removes what dies with them,
--- as that may be the last to read other memory.
---@param operations mlir.Operation[] in order
---@param private mlir.Value[]
---@return boolean changed
local function remove_unread(operations, private)
  local readers_for, changed = {}, false
  for _, memory in ipairs(private) do
    local readers = {}
    for _, user in ipairs(memory.users) do
      if only_writes(user, memory) then
        readers_for[user] = readers
      else
        readers[#readers + 1] = user
      end
    end
  end
  for index = #operations, 1, -1 do
    local op = operations[index]
    local readers = readers_for[op]
    while readers and readers[1] and not readers[#readers].parent do
      readers[#readers] = nil
    end
    if op.parent and (readers and not readers[1] or not op.regions[1] and op:is_dead()) then
      op:remove()
      changed = true
    end
  end
  return changed
end

---@param root ir.Node
---@return boolean may_be_more
local function remove_dead_memory(root)
  local operations, private, rank = {}, {}, {}
  for op in root:find "Operation" do
    operations[#operations + 1], rank[op] = op, #operations + 1
    local memory = op:has "allocate" and op.result
    private[#private + 1] = memory and memory:is_private() and memory or nil
  end
  for _, memory in ipairs(private) do
    for _, holders in pairs(holders_by_block(memory.users, rank)) do
      remove_overwritten(memory, holders)
    end
  end
  return private[1] ~= nil and remove_unread(operations, private)
end

local TRAP = [[
func.func @f(%c: i1) {
  cf.assert %c, "stays"
  return
}
]]

return ir.pass {
  description = "removes unused operations, unreachable blocks and dead stores",
  language = "mlir",
  run = function(root)
    for region in root:find "Region" do
      if region.blocks[2] and not region.parent:has "graph" then
        graph.remove_unreachable(region)
      end
    end
    mlir.sweep(root)
    repeat
      local may_be_more = remove_dead_memory(root)
    until mlir.sweep(root) == 0 and not may_be_more
  end,
  tests = {
    {
      [[
func.func @f(%x: i64) {
  %m = memref.alloca() : memref<i64>
  %y = arith.addi %x, %x : i64
  memref.store %y, %m[] : memref<i64>
  return
}
]],
      "func.func @f(%x: i64) {\n  return\n}\n",
    },
    { TRAP, TRAP },
  },
}
