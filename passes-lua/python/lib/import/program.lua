--- Imports some functions, and all that they call, into one MLIR module.

local ir = require "irhost"
local operations = require "mlir.lib.basicpy.operations"
local statements = require "python.lib.import.statements"
local types = require "mlir.lib.basicpy.types"

local mlir = ir.language "mlir"

local M = {}

---@class import.Parameter
---@field name string
---@field node ir.Node
---@field kind "posonlyargs"|"args"|"kwonlyargs"
---@field default? ir.Node

---@class import.Header
---@field parameters import.Parameter[]
---@field inputs string[]
---@field result string

---@class import.Program
---@field wanted import.Source[]
---@field headers table<import.Source, import.Header?>
---@field is_prelude? boolean it is the lowering's own Python, which may call any operation
---@field knows fun(builtin: string): boolean
local Program = {}
Program.__index = Program

local ANNOTATIONS =
  { int = types.INT, float = types.FLOAT, bool = types.BOOL, str = types.STR, None = types.NONE }

---@param annotation ir.Node?
---@return string
local function type_of(annotation)
  if not annotation then
    return types.UNKNOWN
  end
  local is_quoted = annotation:is "Constant" and type(annotation.value) == "string"
  return ANNOTATIONS[is_quoted and annotation.value or annotation:text()]
    or types.refuse(
      annotation,
      "only int, float, bool, str and None can be imported as annotations"
    )
end

---@param source import.Source
---@return import.Parameter[]
local function parameters_of(source)
  local list, parameters = source.node.args, {}
  if list.vararg or list.kwarg then
    types.refuse(list.vararg or list.kwarg, "a function with * or ** parameters cannot be imported")
  end
  local required = #list.posonlyargs + #list.args - #list.defaults
  for _, kind in ipairs { "posonlyargs", "args", "kwonlyargs" } do
    for index, node in ipairs(list[kind]) do
      local default = kind == "kwonlyargs" and list.kw_defaults[index]
        or list.defaults[#parameters + 1 - required]
      if source.is_live then
        default = (source.globals.names["__default_" .. node.arg] or {}).value
      end
      table.insert(parameters, {
        name = node.arg,
        node = node,
        kind = kind,
        default = default ~= ir.null and default or nil,
      })
    end
  end
  return parameters
end

--- What a caller needs to know of a function. Asking has the function imported.
---@param source import.Source
---@return import.Header
function Program:header(source)
  local node = source.node
  if not self.headers[source] then
    if node:is "AsyncFunctionDef" or node.decorator_list[1] and not source.is_live then
      types.refuse(
        node.decorator_list[1] or node,
        "a function that is async or decorated cannot be imported"
      )
    end
    local header =
      { parameters = parameters_of(source), inputs = {}, result = type_of(node.returns) }
    for index, parameter in ipairs(header.parameters) do
      header.inputs[index] = type_of(parameter.node.annotation)
    end
    self.headers[source], self.wanted[#self.wanted + 1] = header, source
  end
  return self.headers[source]
end

--- An MLIR file; or nil, when what stood in the way has been reported.
---@param sources import.Source[]
---@param is_prelude? boolean
---@return ir.Node?
function M.import(sources, is_prelude)
  local program = setmetatable({ wanted = {}, headers = {}, is_prelude = is_prelude }, Program)
  function program.knows(builtin)
    return is_prelude or operations.is_public(builtin)
  end
  local functions, is_whole = {}, true
  for _, source in ipairs(sources) do
    is_whole = types.attempt(program.header, program, source) and is_whole
  end
  for _, source in ipairs(program.wanted) do
    is_whole = types.attempt(function()
      functions[#functions + 1] = statements.import(program, source)
    end) and is_whole
  end
  return is_whole and mlir.module(functions) or nil
end

return M
