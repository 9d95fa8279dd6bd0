--- Runs one job, staged or not, and prints its answer and the seconds that one pass over the file takes.

local ir = require "irhost"
local stage = require "irhost.stage"
local unstaged = require "unstaged"

local query = dofile(ir.args.examples .. "/query.lua")
local regex = dofile(ir.args.examples .. "/regex.lua")

local PATTERN = "[a-m]+q.*th,[1-4]+9$"

local function plan(library)
  local north = library.where(library.scan { "name", "region", "people" }, "region", "eq", "north")
  return library.total(library.where(north, "people", "gt", 1000), "people")
end

local function run_plan(library, text)
  local answer
  plan(library)(text, function(record)
    answer = record.count + record.sum
  end)
  return answer
end

--- Each is a function of the file's text.
local jobs = { staged = {}, unstaged = {} }

function jobs.staged.query(text)
  return run_plan(query, text)
end

function jobs.unstaged.query(text)
  return run_plan(unstaged, text)
end

function jobs.staged.matcher(text)
  local count, start = stage.var(0), stage.var(1)
  stage.While(function()
    return text:has(start:get())
  end, function()
    local at = stage.var(start:get())
    stage.While(function()
      return text:byte(at:get()):ne(10)
    end, function()
      at:set(at:get() + 1)
    end)
    stage.If(regex.matches(PATTERN, text:sub(start:get(), at:get() - 1)), function()
      count:set(count:get() + 1)
    end)
    start:set(at:get() + 1)
  end)
  return count:get()
end

function jobs.unstaged.matcher(text)
  local count, items = 0, regex.parse(PATTERN)
  for line in text:gmatch "(.-)\n" do
    count = count + (unstaged.matches(items, line) and 1 or 0)
  end
  return count
end

local file <close> = assert(io.open(ir.args.file, "rb"))
local text, job, passes = file:read "a", jobs[ir.args.way][ir.args.job], 1
if ir.args.way == "staged" then
  job, passes = stage.compile(stage.func("job", { "string" }, job), "c"), 10
end
local start, answer = os.clock(), nil
for _ = 1, passes do
  answer = job(text)
end
print(answer, (os.clock() - start) / passes)
