--- Infers the types of imported Python, and lowers it to func, arith, cf and math. The result gives
--- Python's answer or traps. A function whose parameters are all annotated keeps its name and is
--- public; a call with other types goes to a private copy.

local inference = require "mlir.lib.basicpy.inference"
local ir = require "irhost"
local lowerings = require "mlir.lib.basicpy.lowering"
local types = require "mlir.lib.basicpy.types"

local mlir = ir.language "mlir"
local describe, refuse = types.describe, types.refuse

--- Finds the instances of `functions`, and gives each function's name to its first.
---@param found basicpy.Inference
---@param functions mlir.Operation[]
---@return table<mlir.Operation, basicpy.Instance?> declared those with the annotated types
local function infer(found, functions)
  local declared, named = {}, {}
  for _, func in ipairs(functions) do
    local inputs = func:signature()
    declared[func] = not table.concat(inputs):find "Unknown" and found:instance(func, inputs) or nil
  end
  found:settle(1)
  for _, instance in ipairs(found.instances) do
    named[instance.func] = declared[instance.func] or named[instance.func] or instance
  end
  for _, func in ipairs(functions) do
    local name = func:attribute "sym_name"
    local instance = named[func]
      or refuse(func, ("nothing calls %s(), so its parameters need annotations"):format(name))
    instance.symbol = name
  end
  return declared
end

--- Checks an instance against its annotations, and says whether it can be called from outside.
---@param instance basicpy.Instance
---@return boolean
local function is_exported(instance)
  local wanted = select(2, instance.func:signature())[1] or types.NONE
  local place = instance.origins.result or instance.func
  if wanted ~= types.UNKNOWN and wanted ~= instance.result then
    refuse(
      place,
      ("the function is declared to return %s, but returns %s"):format(
        describe(wanted),
        describe(instance.result)
      )
    )
  end
  local has_strings = (table.concat(instance.inputs) .. instance.result):find "StrType"
  if has_strings and not instance.is_called then
    refuse(place, "a string cannot enter or leave the lowered program")
  end
  return not has_strings
end

--- Declares the functions of the C library that are called, and refuses one that a function would hide.
---@param lowering basicpy.Lowering
---@param anchor mlir.Operation
local function link_library(lowering, anchor)
  for name, use in pairs(lowering.library) do
    local own = lowering.inference:sibling(anchor, name)
    if own and own.regions[1].blocks[1] then
      refuse(
        own,
        ("this function would take the place of C's %s(); rename it"):format(name),
        use.op,
        "which is needed here"
      )
    elseif use.arity and not own then
      local inputs = { types.FLOAT, use.arity == 2 and types.FLOAT or nil }
      anchor:insert_before((mlir.func(name, inputs, { types.FLOAT }, { external = true })))
    end
  end
end

--- Lowers the functions of one module.
---@param list ir.Node a Block or a File
local function lower(list)
  local found, functions, taken, lowered = inference.new(), {}, {}, {}
  list:foreach("func.func", function(func)
    taken[func:attribute "sym_name"] = true
    functions[#functions + 1] = found:is_python(func --[[@as mlir.Operation]]) and func or nil
  end)
  local declared, lowering = infer(found, functions), lowerings.new(found, taken)
  for _, instance in ipairs(found.instances) do
    local is_public = declared[instance.func] == instance and is_exported(instance)
    local original = instance.site and instance.site:ancestor "func.func" or instance.func
    lowered[original] = lowered[original] or {}
    table.insert(lowered[original], lowering:lower(instance, not is_public))
  end
  if functions[1] then
    lowering.library.abort = { op = functions[1] }
    lowering.library.puts = lowering.library.abort
    link_library(lowering, functions[1])
  end
  for _, func in ipairs(functions) do
    func:insert_before(lowered[func])
    func:remove()
    for _, each in ipairs(lowered[func]) do
      mlir.share(each)
      mlir.sweep(each)
    end
  end
end

return ir.pass {
  description = "infers the types of imported Python, and lowers it to func, arith, cf and math",
  language = "mlir",
  run = function(root)
    local lists = {}
    for func in root:find "func.func" do
      lists[func.parent] = true
    end
    for list in pairs(lists) do
      types.attempt(lower, list)
    end
  end,
  tests = {
    {
      [[
func.func @f(%x: f64) -> !basicpy.UnknownType {
  %0 = "basicpy.binary_expr"(%x, %x) {operation = "Mult"} : (f64, f64) -> !basicpy.UnknownType
  return %0 : !basicpy.UnknownType
}
]],
      "func.func @f(%x: f64) -> f64 {\n  %0 = arith.mulf %x, %x : f64\n  return %0 : f64\n}\n",
    },
  },
}
