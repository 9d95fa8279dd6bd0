--- For `--watch` and `--depfile`: tells the driver of each file that Lua reads or looks for.

local native = require "irhost.native"

local M = {}

--- Wraps a function whose first argument is a path, and whose second may be a mode of `io.open`.
---@param owner table
---@param name string
local function wrap(owner, name)
  local plain = owner[name]
  owner[name] = function(path, ...)
    if type(path) == "string" and (name ~= "open" or (... or "r"):find "^rb?$") then
      native.depend(path)
    end
    return plain(path, ...)
  end
end

function M.note_reads()
  wrap(_G, "loadfile")
  wrap(_G, "dofile")
  wrap(io, "open")
  wrap(io, "lines")
  wrap(io, "input")
  -- A module that is missing now may be the next file to be saved.
  local search = package.searchpath
  function package.searchpath(...) -- luacheck: ignore 122
    local path, tried = search(...)
    for each in (tried or ""):gmatch "no file '([^\n]*)'" do
      native.depend(each)
    end
    return path, tried
  end
end

return M
