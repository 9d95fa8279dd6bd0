--- The verifier's rules that tie one operation to another: terminators, calls and symbols. Dominance,
--- and the types that a format demands, are checked in C first.

local graph = require "mlir.lib.graph"
local native = require "irhost.native"

local core = native.mlir()

local M = {}

---@param values any a list of values
---@param first? integer
---@param last? integer
---@return string[]
local function types_of(values, first, last)
  local types = {}
  for index = first or 1, last or #values do
    types[#types + 1] = values[index].tpe
  end
  return types
end

--- What is wrong if `found` are not the types `wanted`; or nil.
---@param found string[]
---@param wanted string[]
---@param what string
---@param where string
---@return string?
local function mismatch(found, wanted, what, where)
  local differs = #found ~= #wanted
  for index = 1, differs and 0 or #found do
    differs = differs or core.types_differ(found[index], wanted[index])
  end
  return differs
      and ("%s (%s), but %s (%s)"):format(
        what,
        table.concat(found, ", "),
        where,
        table.concat(wanted, ", ")
      )
    or nil
end

---@alias mlir.Symbols fun(op: mlir.Operation, name: string): mlir.Operation?

--- Each gives what is wrong with an operation, or nil.
---@type table<string, fun(op: mlir.Operation, symbols: mlir.Symbols): string?>
local RULES = {}

RULES["func.func"] = function(op, symbols)
  local entry, name = op.regions[1] and op.regions[1].blocks[1], op:attribute "sym_name"
  if not name or not op.attributes.function_type then
    return "needs a sym_name and a function_type"
  elseif symbols(op, name) ~= op then
    return ("defines @%s a second time"):format(name)
  end
  return entry
    and mismatch(types_of(entry.arguments), (op:signature()), "has the arguments", "its type takes")
end

RULES["func.return"] = function(op)
  local func = op:ancestor "Operation"
  if not func or func.type ~= "func.func" then
    return "must lie directly in a func.func"
  end
  return mismatch(
    types_of(op.operands),
    select(2, func:signature()),
    "returns",
    "its function gives"
  )
end

RULES["func.call"] = function(op, symbols)
  local name = op:attribute "callee"
  local callee = name and symbols(op, name)
  if not callee or callee.type ~= "func.func" then
    return ("calls @%s, which is no function here"):format(name)
  end
  local inputs, results = callee:signature()
  return mismatch(types_of(op.operands), inputs, "passes", "@" .. name .. " takes")
    or mismatch(types_of(op.results), results, "expects", "@" .. name .. " gives")
end

RULES["scf.yield"] = function(op)
  local owner = op:ancestor "Operation"
  if owner and owner.type == "scf.while" then
    return mismatch(types_of(op.operands), types_of(owner.operands), "yields", "the loop carries")
  end
  return owner
    and mismatch(types_of(op.operands), types_of(owner.results), "yields", owner.type .. " gives")
end

RULES["scf.condition"] = function(op)
  local owner = op:ancestor "Operation"
  return owner
    and mismatch(
      types_of(op.operands, 2),
      types_of(owner.results),
      "passes on",
      owner.type .. " gives"
    )
end

---@param op mlir.Operation
---@return string?
local function check_branch(op)
  local ranges = graph.branch_operands(op) or {}
  if #ranges ~= #op.successors then
    return "has the wrong number of successors"
  end
  for index, range in ipairs(ranges) do
    local found, block = types_of(op.operands, range[1], range[2]), op.successors[index]
    local fault = mismatch(found, types_of(block.arguments), "passes", "its successor takes")
    if fault then
      return fault
    end
  end
end

RULES["cf.br"], RULES["cf.cond_br"], RULES["cf.switch"] = check_branch, check_branch, check_branch

--- An operation that is not declared may be a terminator, or need none.
---@param op mlir.Operation
---@return string?
local function check_terminators(op)
  if op:has "terminator" and op:next() then
    return "must be the last operation of its block"
  elseif op:has "graph" or op.type == "scf.forall.in_parallel" then
    return nil
  end
  for _, region in ipairs(op.regions) do
    for _, block in ipairs(region.blocks) do
      local last = block.terminator
      if not last or not (last:has "terminator" or last:has "graph") then
        return "has a block that does not end in a terminator"
      end
    end
  end
end

--- Finds the first operation with a `sym_name`, in the nearest list around `op` that has one.
---@return mlir.Symbols
local function symbol_finder()
  local tables = {}
  return function(op, name)
    local list = op.parent
    while list do
      if not tables[list] then
        local found = {}
        tables[list] = found
        list:foreach("Operation", function(each)
          local own = each:attribute "sym_name"
          found[own or ""] = found[own or ""] or each
        end)
      end
      if tables[list][name] or list:is "Operation" and list.type == "builtin.module" then
        return tables[list][name]
      end
      list = list.parent
    end
  end
end

--- Reports what is wrong under a File or an operation, and says whether all is right.
---@param root ir.Node
---@return boolean
function M.verify(root)
  if not core.verify(root) then
    return false
  end
  local symbols, is_right = symbol_finder(), true
  for op in root:find "Operation" do
    ---@cast op mlir.Operation
    local rule = RULES[op.type]
    local fault = check_terminators(op) or rule and rule(op, symbols)
    if fault then
      op:error(("%s %s"):format(op.type, fault))
      is_right = false
    end
  end
  return is_right
end

return M
