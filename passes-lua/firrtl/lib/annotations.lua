--- The separate annotation file of the bundled passes: `--arg annotations=FILE` names it, and
--- `--arg annotations-out=FILE` says where it goes with its targets renamed.

local ir = require "irhost"
local fir = ir.language "firrtl"

local M = {}

---@return string?
local function read()
  if not ir.args.annotations then
    return nil
  end
  local file <close> = assert(io.open(ir.args.annotations, "rb"))
  local text = assert(file:read "a")
  if text:find("\0", 1, true) then
    error(ir.args.annotations .. " is not UTF-8 text", 0)
  end
  return text
end

--- The declarations that an annotation names, such as DontTouch. No pass may take these away.
---@param circuit ir.Node
---@return table<ir.Node, true>
function M.pinned(circuit)
  return fir.annotated(circuit, read())
end

--- Writes the file, if one was given, with all renames so far.
---@param circuit ir.Node
function M.write(circuit)
  local text, path = read(), ir.args["annotations-out"]
  if not text then
    return
  elseif not path or path == ir.args.annotations then
    error("give --arg annotations-out=FILE, a second file for the renamed annotations", 0)
  end
  text = fir.retarget(circuit, text)
  local file = assert(io.open(path, "wb"))
  assert(file:write(text))
  assert(file:close())
end

return M
