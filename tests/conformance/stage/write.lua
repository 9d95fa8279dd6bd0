--- For the seeds `first` to `last`, writes into `folder` the logs of plain Lua and of `stage.compile`,
--- and the programs for the other targets.

local ir = require "irhost"
local stage = require "irhost.stage"

local programs = dofile(ir.args.programs)
local first, last = math.tointeger(ir.args.first), math.tointeger(ir.args.last)

local function write(name, text)
  local file <close> = assert(io.open(ir.args.folder .. "/" .. name, "wb"))
  assert(file:write(text))
end

write("direct.log", programs.log(programs.run_directly, first, last))
local run = programs.staged(first, last)
for target in ir.args.targets:gmatch "%S+" do
  if target == "lua" or target == "c" then
    write(target .. ".log", programs.log(stage.compile(run, target), first, last))
  else
    write("run." .. target, stage.emit(run, target))
  end
end
