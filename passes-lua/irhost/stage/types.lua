--- The types of staged values: what each is in MLIR, and the methods and operators that it has.

local keys = require "irhost.keys"
local native = require "irhost.native"

local M = {}

---@class stage.Type
---@field name string
---@field mlir string
---@field methods table<string, function> operators too, under the names of their metamethods
---@field element? stage.Type of an array
---@field like? stage.Type that it is stored as
---@field targets? table<string, string> its name in each target. Only a script's own type has this
local Type = { __name = "staged type" }

---@type table<string, stage.Type>
local BUILT_IN = {}

--- What every value can do, and what every array can.
---@type table<string, function>, table<string, function>
M.common_methods, M.array_methods = {}, {}
setmetatable(M.array_methods, { __index = M.common_methods })

---@param name string
---@param mlir string
---@param element? stage.Type
---@return stage.Type
local function built_in(name, mlir, element)
  local methods = element and M.array_methods or setmetatable({}, { __index = M.common_methods })
  BUILT_IN[name] =
    setmetatable({ name = name, mlir = mlir, methods = methods, element = element }, Type)
  return BUILT_IN[name]
end

M.i64 = built_in("i64", "i64")
M.f64 = built_in("f64", "f64")
M.bool = built_in("bool", "i1")
M.string = built_in("string", "memref<?xi8>")
for _, element in ipairs { M.i64, M.f64, M.bool } do
  built_in(element.name .. "[]", ("memref<?x%s>"):format(element.mlir), element)
end

--- The type that a script names.
---@param given stage.Type|string
---@return stage.Type
function M.named(given)
  return getmetatable(given) == Type and given --[[@as stage.Type]]
    or BUILT_IN[given]
    or native.fail(
      ("there is no type '%s': expected i64, f64, bool, string, i64[], f64[], bool[] or a stage.type"):format(
        given
      )
    )
end

--- The types that a script names with one name or a list of them.
---@param given any
---@return stage.Type[]
function M.list(given)
  local list = {}
  local is_list = type(given) == "table" and getmetatable(given) ~= Type
  for index, each in ipairs(is_list and given or { given }) do
    list[index] = M.named(each)
  end
  return list
end

---@param list stage.Type[]
---@return string[]
function M.in_mlir(list)
  local names = {}
  for index, each in ipairs(list) do
    names[index] = each.mlir
  end
  return names
end

--- For a message: `i64, f64`, or `nothing`.
---@param list stage.Type[]
---@return string
function M.describe(list)
  local names = {}
  for index, each in ipairs(list) do
    names[index] = each.name
  end
  return names[1] and table.concat(names, ", ") or "nothing"
end

--- The built-in type that values of a type are stored as, or else the type itself.
---@param tpe stage.Type
---@return stage.Type
function M.stored(tpe)
  return tpe.like and M.stored(tpe.like) or tpe
end

local KEYS = { name = "string", like = "string or table", methods = "table", targets = "table" }

--- `stage.type { name = "Vector", like = "f64[]", methods = { __mul = scale } }`
---@param spec { name: string, like?: stage.Type|string, methods?: table, targets?: table<string, string> }
---@return stage.Type
function M.new(spec)
  keys.check(spec, KEYS, "a type")
  if not (spec.name or ""):find "^[%a_][%w_]*$" then
    native.fail "a type needs a name, of letters, digits and _"
  end
  local like, targets = spec.like and M.named(spec.like), spec.targets or {}
  return setmetatable({
    name = spec.name,
    mlir = like and like.mlir or targets.mlir or "!dsl." .. spec.name,
    like = like,
    element = like and like.element,
    targets = targets,
    methods = setmetatable(
      spec.methods or {},
      { __index = like and like.methods or M.common_methods }
    ),
  }, Type)
end

return M
