--- Folds constants, applies identities that hold bit for bit, and resolves branches whose way is known.
--- `x + 0.0` and `x * 0.0` are left alone: they differ from `x` and `0.0` for -0.0 and NaN.

local folds = require "mlir.lib.folds"
local graph = require "mlir.lib.graph"
local ir = require "irhost"
local slice = require("mlir.lib.lists").slice

local mlir = ir.language "mlir"

local rules = {}

---@param pattern mlir.Pattern
---@param replacement string|fun(captures: ir.Captures, builder: mlir.Builder, op: mlir.Operation): any
local function rule(pattern, replacement)
  rules[#rules + 1] = { pattern, replacement }
end

--- A replacement by a number, for a result that is no vector or tensor.
---@param number integer
---@return function
local function gives(number)
  return function(_, builder, op)
    local tpe = op.result.tpe
    return graph.width_of(tpe) and builder:constant(number, tpe)
  end
end

---@param _ ir.Captures
---@param builder mlir.Builder
---@param op mlir.Operation
local function fold(_, builder, op)
  local operands = op.operands
  local value = folds.fold(op, operands[1], operands[2])
  return value ~= nil and builder:constant(value, op.result.tpe)
end

local CONSTANT = { "arith.constant" }
for name, known in pairs(folds.known) do
  rule({ name, CONSTANT, known.arity == 2 and CONSTANT or nil }, fold)
end

--- The operand that leaves the other as it is.
-- stylua: ignore
local NEUTRAL = {
  addi = 0, subi = 0, ori = 0, xori = 0, shli = 0, shrsi = 0, shrui = 0, andi = -1,
  muli = 1, divsi = 1, divui = 1, floordivsi = 1, ceildivsi = 1,
  addf = -0.0, subf = 0.0, mulf = 1.0, divf = 1.0,
}

for name, neutral in pairs(NEUTRAL) do
  rule({ "arith." .. name, "$X", neutral }, "$X")
end
for _, name in ipairs { "andi", "ori", "minsi", "maxsi", "minui", "maxui" } do
  rule({ "arith." .. name, "$X", "$X" }, "$X")
end
rule({ "arith.andi", "$X", true }, "$X")
rule({ "arith.ori", "$X", false }, "$X")
rule({ "arith.xori", "$X", false }, "$X")
rule({ "arith.andi", "$_", false }, gives(0))
rule({ "arith.ori", "$_", true }, gives(1))
rule({ "arith.muli", "$_", 0 }, gives(0))
rule({ "arith.andi", "$_", 0 }, gives(0))
rule({ "arith.remsi", "$_", 1 }, gives(0))
rule({ "arith.remui", "$_", 1 }, gives(0))
rule({ "arith.subi", "$X", "$X" }, gives(0))
rule({ "arith.xori", "$X", "$X" }, gives(0))
rule({ "arith.subi", { "arith.addi", "$X", "$Y" }, "$Y" }, "$X")
rule({ "arith.addi", { "arith.subi", "$X", "$Y" }, "$Y" }, "$X")
rule({ "arith.xori", { "arith.xori", "$X", true }, true }, "$X")
rule({ "arith.negf", { "arith.negf", "$X" } }, "$X")
rule({ "arith.select", true, "$X", "$_" }, "$X")
rule({ "arith.select", false, "$_", "$X" }, "$X")
rule({ "arith.select", "$_", "$X", "$X" }, "$X")
rule({ "arith.select", "$X", true, false }, "$X")

for result, predicates in pairs { [0] = "ne slt sgt ult ugt", [1] = "eq sle sge ule uge" } do
  for predicate in predicates:gmatch "%S+" do
    rule({ "arith.cmpi", "$X", "$X", predicate = predicate }, gives(result))
  end
end

-- `(x + a) + b` becomes `x + (a + b)`. If that sum were not folded, the rule might apply to it for ever.
for _, name in ipairs { "arith.addi", "arith.muli", "arith.andi", "arith.ori", "arith.xori" } do
  local a, b = { "arith.constant", as = "$A" }, { "arith.constant", as = "$B" }
  rule({ name, { name, "$X", a }, b }, function(captures, builder, op)
    local value = folds.fold(op, captures.A.result, captures.B.result)
    return value ~= nil
      and builder:value(name, { captures.X, builder:constant(value, op.result.tpe) })
  end)
end

rule({ "cf.assert", true }, function()
  return {}
end)

--- Moves what a region does in front of its operation, and gives what it yields.
---@param op mlir.Operation
---@param region ir.Node
---@param builder mlir.Builder
---@return mlir.Value[]
local function inline(op, region, builder)
  local block = region.blocks[1]
  if not block then
    return {}
  end
  while block.operations[2] do
    table.insert(builder.made, block.operations[1])
    block.operations[1]:move_before(op)
  end
  return slice(block.terminator.operands, 1)
end

rules["scf.if"] = function(op, builder)
  local condition = op.operands[1].constant
  return condition ~= nil and inline(op, op.regions[condition and 1 or 2], builder)
end

rules["scf.for"] = function(op)
  local from, to = op.operands[1].constant, op.operands[2].constant
  local never_runs = op.operands[1] == op.operands[2]
    or math.type(from) and math.type(to) and from >= to
  return never_runs and slice(op.operands, 4)
end

rules["cf.cond_br"] = function(op)
  local condition, ranges = op.operands[1].constant, graph.branch_operands(op)
  if condition == nil or not ranges then
    return nil
  end
  local way = condition and 1 or 2
  return mlir.op("cf.br", {
    operands = slice(op.operands, ranges[way][1], ranges[way][2]),
    successors = { op.successors[way] },
  })
end

--- Joins to `block` each block that only it leads to, and says whether there was one.
---@param block mlir.Block
---@param is_join table<mlir.Block, boolean?> those that are known to have several ways in
---@return boolean
local function merge_successors(block, is_join)
  local has_merged = false
  while true do
    local branch = block.terminator
    local target = branch and branch.type == "cf.br" and branch.successors[1]
    if not target or target == block then
      return has_merged
    elseif is_join[target] or #target.uses > 1 then
      is_join[target] = true
      return has_merged
    end
    for index, argument in ipairs(target.arguments) do
      argument:replace_all_uses(branch.operands[index])
    end
    branch:remove()
    while target.operations[1] do
      target.operations[1]:move_to(block)
    end
    target:remove()
    has_merged = true
  end
end

---@param root ir.Node
---@return boolean changed
local function simplify_regions(root)
  local changed = false
  for region in root:find "Region" do
    if region.blocks[2] and not region.parent:has "graph" then
      changed = graph.remove_unreachable(region) or changed
      local is_join = {}
      for _, block in ipairs(region:reachable()) do
        changed = block.parent and merge_successors(block, is_join) or changed
      end
    end
  end
  return changed
end

--- Where one branch that is resolved makes the next one's condition known, each would take a round
--- over the whole program. This follows such a chain down a region, one block at a time.
---@param region ir.Node
local function follow_constants(region)
  if not region.blocks[2] or region.parent:has "graph" then
    return
  end
  local ways_in, passed = {}, {} -- by block: how many may be taken; what one that can be passes
  for _, block in ipairs(region.blocks) do
    ways_in[block] = #block.uses
  end
  ---@param block mlir.Block
  ---@param change integer
  local function count_ways(block, change)
    for _, target in ipairs(block.terminator and block.terminator.successors or {}) do
      ways_in[target] = ways_in[target] + change
    end
  end
  for _, block in ipairs(region.blocks) do
    if passed[block] or not block:prev() then
      for index, value in ipairs(ways_in[block] == 1 and passed[block] or {}) do
        if value.constant ~= nil then
          block.arguments[index]:replace_all_uses(value)
        end
      end
      count_ways(block, -1)
      mlir.rewrite(block, rules)
      count_ways(block, 1)
      local branch = block.terminator
      for index, range in ipairs(branch and graph.branch_operands(branch) or {}) do
        passed[branch.successors[index]] = slice(branch.operands, range[1], range[2])
      end
    elseif ways_in[block] == 0 then
      count_ways(block, -1)
    end
  end
end

--- Most programs have settled after this many rounds, each of which is cheaper than that.
local PLAIN_ROUNDS = 3

local SIGNED_ZERO = [[
func.func @f(%x: f64) -> f64 {
  %zero = arith.constant 0.0 : f64
  %y = arith.addf %x, %zero : f64
  return %y : f64
}
]]

return ir.pass {
  description = "folds constants, identities and known branches",
  language = "mlir",
  run = function(root)
    simplify_regions(root)
    local round = 0
    repeat
      round = round + 1
      if round > PLAIN_ROUNDS then
        root:walk { Region = follow_constants }
      end
      mlir.rewrite(root, rules)
    until not simplify_regions(root)
    mlir.sweep(root)
  end,
  tests = {
    {
      [[
func.func @f(%x: i8) -> i8 {
  %a = arith.constant 127 : i8
  %b = arith.addi %a, %a : i8
  %c = arith.subi %x, %x : i8
  %d = arith.addi %c, %b : i8
  return %d : i8
}
]],
      "func.func @f(%x: i8) -> i8 {\n  %0 = arith.constant -2 : i8\n  return %0 : i8\n}\n",
    },
    { SIGNED_ZERO, SIGNED_ZERO },
  },
}
