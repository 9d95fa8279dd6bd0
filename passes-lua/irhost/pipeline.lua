--- What the driver calls: see host/driver/pipeline.h.
---
--- The steps are loaded once on trial, to learn what they apply to. With one input that is also the
--- run; with several, they are loaded afresh for each file, unless they hold no Lua to run.

local environment = require "irhost.environment"
local files = require "irhost.file"
local ir = require "irhost"
local languages = require "irhost.language"
local native = require "irhost.native"
local passes = require "irhost.pass"
local steps = require "irhost.steps"
local traverse = require "irhost.traverse"

local M = {}

local TIMES = 0 -- the collector of --time-passes

---@class ir.Options
---@field steps ir.Step[]
---@field language string?
---@field notes_files boolean whether the driver wants to know what is read
---@field settings table<string, string[]> for each option that only Lua reads, the values it was given
local options
---@type ir.Plan
local trial
local is_pure = true
--- By language: for each pass, why it does not apply, or false.
---@type table<ir.Language, (string|false)[]>
local refusals = {}

--- A file that is being worked on, and the steps as they were loaded for it.
---@alias ir.Work { file: ir.File, language: ir.Language, plan: ir.Plan }
---@type ir.Work[]
local works = {}

---@return ir.Plan
local function load_steps()
  environment.renew()
  ir.args = {}
  for _, argument in ipairs(options.settings.arg or {}) do
    local key, value = argument:match "^(.-)=(.*)$"
    ir.args[key] = value
  end
  if options.settings.test then
    return require("irhost.test").plan(options)
  end
  local only = options.settings.only
  return steps.load(options.steps, only and tonumber(only[1]))
end

---@return ir.Language?
local function load_own_language()
  if not (options.language and options.language:find "%.lua$") then
    return nil
  end
  environment.renew()
  local language = environment.run_file(options.language)
  if not languages.is_language(language) then
    error(("--language %s: this does not return a language"):format(options.language), 0)
  end
  return language
end

local function observe_passes()
  local settings = options.settings
  if
    settings["print-after"]
    or settings["time-passes"]
    or settings["verify-each"]
    or settings.explain
  then
    require("irhost.observe").check(settings, trial)
    passes.observer = require("irhost.observe").new(settings, function(time)
      require("irhost.plain").collect(TIMES, time)
    end)
  end
end

---@param given ir.Options
---@return boolean is_readonly
---@return boolean emits
---@return boolean wants_all
---@return userdata? own_language
function M.open(given)
  options = given
  collectgarbage "restart"
  collectgarbage("step", -1024) -- kilobytes of credit, which spare a small run any collection
  if options.notes_files then
    require("irhost.depends").note_reads()
  end
  local own_language = load_own_language()
  for _, path in ipairs(options.settings.externs or {}) do
    require("irhost.externs").add(path)
  end
  trial = load_steps()
  -- A built-in language is known by its extensions.
  if
    not options.language
    and trial.language
    and not pcall(native.language, trial.language.name)
  then
    own_language = trial.language
  end
  observe_passes()
  local is_readonly, wants_all = #trial.passes > 0, false
  is_pure = #trial.targets == 0
  for _, pass in ipairs(trial.passes) do
    is_readonly = is_readonly and pass.readonly == true
    is_pure = is_pure and passes.is_pure(pass)
    wants_all = wants_all or pass.whole_program ~= nil
  end
  return is_readonly, #trial.targets > 0, wants_all, own_language and own_language.handle
end

--- Finds which passes apply to a language, and has files sifted if they only look for patterns.
---@param language ir.Language
---@return (string|false)[]
local function try_language(language)
  local reasons, needed =
    {}, #trial.passes > 0 and #trial.targets == 0 and not passes.observer and {}
  for index, pass in ipairs(trial.passes) do
    local applies, result = pcall(passes.prepare, pass, language, true)
    reasons[index] = not applies and ("%s: %s"):format(pass.name, result)
    if applies and needed then
      needed = result and table.move(result, 1, #result, #needed + 1, needed) or false
    end
  end
  if needed then
    native.sift(language.handle, needed)
  end
  return reasons
end

--- Why the steps do not apply to a language, or nil if they do.
---@param handle userdata
---@param every boolean whether each step must apply, or only one
---@return string?
function M.prepare(handle, every)
  local language = languages.of(handle)
  refusals[language] = refusals[language] or try_language(language)
  local reasons = refusals[language]
  -- Only the first pass is sure to meet this language: a `run` may return a root of another.
  for index, pass in ipairs(trial.passes) do
    if (reasons[index] ~= false) == every then
      return reasons[index] or nil
    elseif every and pass.run and not pass.readonly and not pass.members then
      return nil
    end
  end
  return not every and reasons[1] or nil
end

---@param work ir.Work
local function enter(work)
  traverse.file = work.file
  native.enter(work.file.root)
end

--- Whether a pass is to run on a file. In a folder, one that does not apply is passed over.
---@param work ir.Work
---@param index integer
---@param afresh boolean
---@return boolean
local function applies(work, index, afresh)
  local refusal = refusals[work.language][index]
  if work.file.language ~= work.language.name then
    passes.prepare(work.plan.passes[index], languages.named(work.file.language))
    return true
  elseif refusal and not afresh then
    error(refusal, 0)
  end
  return not refusal
end

--- Runs each pass on each of some files: one, unless a pass wants the whole program.
---@param given { path: string, language: userdata, root: ir.Node }[]
---@param afresh boolean
function M.run(given, afresh)
  works = {}
  for index, each in ipairs(given) do
    local language = languages.of(each.language)
    native.enter(each.root)
    local plan = afresh and not is_pure and load_steps() or trial
    works[index] =
      { file = files.new(each.path, language, each.root), language = language, plan = plan }
  end
  if options.settings.explain then
    require("irhost.explain").add_stage("input", works[1].file)
  end
  for index, pass in ipairs(works[1] and works[1].plan.passes or {}) do
    local taken, right = {}, true
    files.collector = index
    for _, work in ipairs(works) do
      enter(work)
      if applies(work, index, afresh) then
        taken[#taken + 1] = work.file
        right = passes.run(work.plan.passes[index], work.file)
      end
    end
    if pass.whole_program and right then
      native.begin_pass(pass.readonly)
      local start = native.clock()
      pass.whole_program(taken)
      if options.settings.explain then
        require("irhost.explain").add_stage(pass.name, works[1].file, native.clock() - start)
      end
    end
    if native.begin_pass(false) > 0 then
      return
    end
  end
end

--- Makes one of those files the current one, and renders it through each target.
---@param index integer
function M.finish(index)
  local work = works[index]
  enter(work)
  for _, target in ipairs(work.plan.targets) do
    local start, text = native.clock(), target:render(work.file.root)
    native.emit(target.extension or ".txt", text)
    if options.settings.explain then
      require("irhost.explain").add_output(target, text, native.clock() - start)
    end
  end
end

---@param collected string
---@param afresh boolean
function M.report(collected, afresh)
  local page = options.settings.explain
  if page then
    require("irhost.explain").write(page[#page])
  end
  local values = collected ~= "" and require("irhost.plain").unpack(collected) or {}
  local plan
  for index, pass in ipairs(trial.passes) do
    if pass.report then
      plan = plan or afresh and load_steps() or trial
      plan.passes[index].report(values[index] or {})
    end
  end
  if options.settings["time-passes"] then
    require("irhost.observe").report(values[TIMES] or {})
  end
end

return M
