--- Moves operations that give the same result on each turn out of loops, innermost first: those of
--- `scf`, any declared as `loop`, and loops of blocks that are entered from one place.
--- Only what is safe to run when the loop would not have run it is moved.

local graph = require "mlir.lib.graph"
local ir = require "irhost"
local mlir = ir.language "mlir"

---@class mlir.Loop
---@field holds fun(node: ir.Node): boolean
---@field effects mlir.Effects[]
---@field is_steady? table<any, boolean?> what is known so far of each piece of memory

--- Whether the loop may write to memory that is not private, under any name.
---@param memory mlir.Value
---@param loop mlir.Loop
---@return boolean
local function may_change_shared(memory, loop)
  for _, effects in ipairs(loop.effects) do
    for _, written in
      ipairs(effects.write --[[@as any[] ]])
    do
      if type(written) ~= "string" and mlir.may_alias(written, memory) then
        return true
      end
    end
    if effects.global then
      return true
    end
  end
  return false
end

--- A variable on the stack, which nothing in the loop changes.
---@param op mlir.Operation
---@param loop mlir.Loop
---@return boolean
local function is_steady_variable(op, loop)
  local memory = op.operands[1]
  if #op.operands > 1 or memory.parent.type ~= "memref.alloca" then
    return false
  elseif not loop.is_steady then
    loop.is_steady = {}
    for _, effects in ipairs(loop.effects) do
      for _, written in
        ipairs(effects.write --[[@as any[] ]])
      do
        loop.is_steady[written] = false
      end
    end
  end
  if loop.is_steady[memory] == nil then
    loop.is_steady[memory] = memory:is_private() or not may_change_shared(memory, loop)
  end
  return loop.is_steady[memory]
end

---@param op mlir.Operation
---@param loop mlir.Loop
---@return boolean
local function is_safe(op, loop)
  if op:has "terminator" then
    return false
  elseif op.type == "memref.load" then
    return is_steady_variable(op, loop)
  elseif op:has "partial" and op.type:find "^arith%." then
    local divisor = op.operands[2].constant
    return math.type(divisor) == "integer" and divisor ~= 0 and divisor ~= -1
  end
  return op:is_pure()
end

---@param op mlir.Operation
---@param loop mlir.Loop
---@return boolean
local function is_invariant(op, loop)
  for _, operand in ipairs(op.operands) do
    if loop.holds(operand) then
      return false
    end
  end
  if not is_safe(op, loop) then
    return false
  end
  for inner in op.regions[1] and op:find "Operation" or next, {} do
    for _, operand in ipairs(inner.operands) do
      if loop.holds(operand) and not graph.is_within(operand, op) then
        return false
      end
    end
  end
  return true
end

---@param blocks mlir.Block[] each after those that dominate it
---@param loop mlir.Loop
---@param place mlir.Operation
local function hoist(blocks, loop, place)
  for _, block in ipairs(blocks) do
    block:foreach("Operation", function(op)
      if
        is_invariant(op --[[@as mlir.Operation]], loop)
      then
        op:move_before(place)
      end
    end)
  end
end

local visitor = {}

---@param op mlir.Operation
function visitor.Operation(op)
  if not op:has "loop" or op:has "terminator" or op:has "isolated" then
    return
  end
  local function holds(node)
    return graph.is_within(node, op)
  end
  for _, region in ipairs(op.regions) do
    hoist(region:reachable(), { holds = holds, effects = { op:effects() } }, op)
  end
end

--- The blocks of the loop that `header` starts, and the one branch that enters it; or nil.
---@param header mlir.Block
---@param rank table<mlir.Block, integer?>
---@param depths integer[]
---@return mlir.Block[]?, mlir.Operation?
local function natural_loop(header, rank, depths)
  local first = rank[header] --[[@as integer]]
  local blocks, seen, entries, is_loop = { header }, { [header] = true }, {}, false
  local last = first -- of those that the header dominates
  local function is_dominated(block)
    while last < rank[block] and depths[last + 1] > depths[first] do
      last = last + 1
    end
    return rank[block] >= first and rank[block] <= last
  end
  for _, block in ipairs(blocks) do
    for _, branch in ipairs(block.users) do
      local from = branch.parent --[[@as mlir.Block]]
      if rank[from] and not is_dominated(from) then
        entries[#entries + 1] = branch
      elseif rank[from] then
        is_loop = true
        blocks[#blocks + 1], seen[from] = not seen[from] and from or nil, true
      end
    end
  end
  table.sort(blocks, function(a, b)
    return rank[a] < rank[b]
  end)
  return is_loop and #entries == 1 and blocks or nil, entries[1]
end

---@param region ir.Node
function visitor.Region(region)
  if not region.blocks[2] or region.parent:has "graph" then
    return
  end
  local order, depths = region:reachable()
  local rank = {}
  for index, block in ipairs(order) do
    rank[block] = index
  end
  for index = #order, 2, -1 do
    local blocks, entry = natural_loop(order[index], rank, depths)
    if blocks and entry then
      local inside, effects = {}, {}
      for _, block in ipairs(blocks) do
        inside[block] = true
        block:foreach("Operation", function(op)
          effects[#effects + 1] = not op:is_pure() and op:effects() or nil
        end)
      end
      local function holds(node)
        while node and node.parent ~= region do
          node = node.parent
        end
        return inside[node or region]
      end
      hoist(blocks, { holds = holds, effects = effects }, entry)
    end
  end
end

return ir.pass {
  description = "moves pure work that does not change out of loops",
  language = "mlir",
  run = function(root)
    root:walk(visitor)
  end,
  tests = {
    {
      [[
func.func @f(%n: index, %x: i64, %m: memref<?xi64>) {
  scf.for %i = %n to %n step %n {
    // twice x
    %y = arith.addi %x, %x : i64
    %z = arith.divsi %y, %x : i64
    memref.store %z, %m[%i] : memref<?xi64>
  }
  return
}
]],
      [[
func.func @f(%n: index, %x: i64, %m: memref<?xi64>) {
  // twice x
  %y = arith.addi %x, %x : i64
  scf.for %i = %n to %n step %n {
    %z = arith.divsi %y, %x : i64
    memref.store %z, %m[%i] : memref<?xi64>
  }
  return
}
]],
    },
  },
}
