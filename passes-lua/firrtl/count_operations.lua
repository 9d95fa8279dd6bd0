--- Prints how often each module has each primitive operation and `mux`. A module is counted once,
--- however many instances it has.

local ir = require "irhost"

local counts = {}

---@param name string
local function count(name)
  counts[name] = (counts[name] or 0) + 1
end

local visitor = {}

---@param operation ir.Node
function visitor.DoPrim(operation)
  count(operation.op)
end

function visitor.Mux()
  count "mux"
end

---@param module ir.Node
function visitor.Module(module)
  local total, parts = 0, {}
  for name, times in pairs(counts) do
    total = total + times
    parts[#parts + 1] = ("%s %d"):format(name, times)
  end
  print(
    ("%s: %d%s"):format(
      module.name,
      total,
      total > 0 and " (" .. table.concat(parts, ", ") .. ")" or ""
    )
  )
  counts = {}
end

return ir.pass {
  description = "counts the operations in each module",
  language = "firrtl",
  readonly = true,
  visit = visitor,
  tests = {
    {
      require "firrtl.lib.sample" "connect o, mux(c, not(a), xor(a, not(a)))",
      "Top: 4 (mux 1, not 2, xor 1)\n",
    },
  },
}
