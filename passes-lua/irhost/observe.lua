--- `--print-after`, `--time-passes`, `--verify-each` and `--explain`: what is done around each pass.

local languages = require "irhost.language"
local native = require "irhost.native"

local M = {}

---@param pass ir.Pass
---@param file ir.File
local function verify(pass, file)
  local right, failure = pcall(native.verify, file.root)
  if right then
    right, failure = pcall(languages.named(file.language).parse, file.root:text(), file.path)
  end
  if not right then
    native.fail(("after %s, the tree is wrong: %s"):format(pass.name, failure))
  end
end

--- An observer for irhost/pass.lua. Times are given to `collect`.
---@param settings table<string, string[]>
---@param collect fun(value: any)
---@return fun(pass: ir.Pass, file: ir.File, run: fun(pass: ir.Pass, file: ir.File))
function M.new(settings, collect)
  local printed = {}
  for _, name in ipairs(settings["print-after"] or {}) do
    printed[name] = true
  end
  return function(pass, file, run)
    local start = native.clock()
    run(pass, file)
    local time = native.clock() - start
    if pass.members then
      return
    end
    if settings["time-passes"] then
      collect { pass.name, time }
    end
    if settings.explain then
      require("irhost.explain").add_stage(pass.name, file, time)
    end
    if settings["verify-each"] then
      verify(pass, file)
    end
    if printed.all or printed[pass.name] then
      native.log(
        ("--- %s after %s\n%s\n"):format(file.path, pass.name, file.root:text():gsub("\n$", ""))
      )
    end
  end
end

--- Fails if `--print-after` names a pass that will not run.
---@param settings table<string, string[]>
---@param plan ir.Plan
function M.check(settings, plan)
  local names, is_known = {}, { all = true }
  for _, pass in ipairs(plan.passes) do
    for _, each in ipairs(pass.members or { pass }) do
      names[#names + 1], is_known[each.name] = each.name, true
    end
  end
  for _, name in ipairs(settings["print-after"] or {}) do
    if not is_known[name] then
      error(("--print-after: no pass is named '%s'%s"):format(name, native.suggest(name, names)), 0)
    end
  end
end

---@param times [string, number][]
function M.report(times)
  local names, totals, runs = {}, {}, {}
  for _, time in ipairs(times) do
    local name = time[1]
    names[#names + 1] = not totals[name] and name or nil
    totals[name], runs[name] = (totals[name] or 0) + time[2], (runs[name] or 0) + 1
  end
  native.log(("%10s %8s  %s\n"):format("CPU ms", "runs", "pass"))
  for _, name in ipairs(names) do
    native.log(("%10.2f %8d  %s\n"):format(totals[name] * 1000, runs[name], name))
  end
end

return M
