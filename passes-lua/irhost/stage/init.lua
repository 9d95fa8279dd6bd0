--- Staging: Lua that runs to build a program, which is an MLIR tree. See docs/staging.md.

local control = require "irhost.stage.control"
local funcs = require "irhost.stage.func"
local memory = require "irhost.stage.memory"
local native = require "irhost.native"
local ops = require "irhost.stage.op"
local program = require "irhost.stage.program"
local strings = require "irhost.stage.strings"
local types = require "irhost.stage.types"
local values = require "irhost.stage.value"

---@class stage
local M = {
  func = funcs.new,
  type = types.new,
  op = ops.new,
  reify = ops.reify,
  reflect = ops.reflect,
  lift = values.lift,
  cast = values.cast,
  is_staged = values.is_value,
  var = memory.var,
  array = memory.array,
  If = control.If,
  And = control.And,
  Or = control.Or,
  While = control.While,
  For = control.For,
  assert = control.assert,
  print = strings.print,
  tostring = strings.tostring,
  target = program.target,
  compile = require("irhost.stage.compile").compile,
}

--- The optimised text of a function and all that it calls.
---@param func stage.Func
---@param target "c"|"lua"|"javascript"|"scala"|"mlir"|ir.MapSet
---@return string
function M.emit(func, target)
  return (program.render(func, target, {}))
end

--- Lua drops a spare argument, which would make `n:min(4, 1)` a wrong program.
---@param functions table<string, function>
local function refuse_spare_arguments(functions)
  for name, call in next, functions do
    local info = debug.getinfo(call, "u")
    if not info.isvararg and not name:find "^__" then
      functions[name] = function(...)
        if not rawequal(select(info.nparams + 1, ...), nil) then
          native.fail("too many arguments for the staged " .. name)
        end
        return call(...)
      end
    end
  end
end

for _, tpe in ipairs { types.i64, types.f64, types.bool, types.string } do
  refuse_spare_arguments(tpe.methods)
end
refuse_spare_arguments(M)

return setmetatable(M, {
  __index = function(_, name)
    local known = {}
    for key in pairs(M) do
      known[#known + 1] = key
    end
    native.fail(("irhost.stage has no '%s'%s"):format(name, native.suggest(tostring(name), known)))
  end,
})
