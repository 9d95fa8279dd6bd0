--- The module that scripts require: `local ir = require "irhost"`. See docs/lua.md.

local native = require "irhost.native"
local traverse = require "irhost.traverse"

---@class ir
---@field args table<string, string> what `--arg KEY=VALUE` gave
---@field compiler fun(spec: ir.CompilerSpec): ir.Compiler
---@field grammar fun(spec: ir.GrammarSpec): ir.Language
---@field filter fun(name: string, value: any): string
---@field fixpoint fun(spec: table): ir.Pass
---@field mapset fun(maps: table<string, string|ir.MapFunction>, options?: ir.MapSetOptions): ir.MapSet
local M = {
  args = {},
  null = native.null,
  skip = traverse.skip,
  stop = traverse.stop,
  language = require("irhost.language").named,
  pass = require("irhost.pass").new,
}

--- Functions whose module, `irhost.NAME`, is loaded when they are first used. Each is its `new`.
local LAZY = {
  "compiler",
  "filter",
  "fixpoint",
  "grammar",
  "mapset",
}

--- What a value is to irhost.
---@param value any
---@return "node"|"list"|"null"|nil
function M.kind_of(value)
  return (native.kind_of(value))
end

return setmetatable(M, {
  __members = LAZY,
  __index = function(_, name)
    local known = {}
    for _, lazy in ipairs(LAZY) do
      if lazy == name then
        M[name] = require("irhost." .. name).new
        return M[name]
      end
      known[#known + 1] = lazy
    end
    for key in pairs(M) do
      known[#known + 1] = key
    end
    native.fail(("irhost has no '%s'%s"):format(name, native.suggest(tostring(name), known)))
  end,
})
