--- The separate annotation file of the bundled passes: `--arg annotations=FILE` names it, and
--- `--arg annotations-out=FILE` says where it goes with its targets renamed.

local ir = require "irhost"
local side_file = require "firrtl.lib.side_file"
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

---@param files ir.File[]
local function write(files)
  if not ir.args["annotations-out"] then
    error("give --arg annotations-out=FILE, a second file for the renamed annotations", 0)
  elseif files[2] then
    local text = "--arg annotations is the file of one circuit, but here are %s and %s"
    error(text:format(files[1].path, files[2].path), 0)
  elseif files[1] then
    side_file.check("annotations-out", files)
    side_file.write("annotations-out", fir.retarget(files[1].root, read() or ""))
  end
end

--- A pass's `whole_program` that writes the file with all renames so far; nil if no file was given.
---@return fun(files: ir.File[])?
function M.writer()
  return ir.args.annotations and write or nil
end

return M
