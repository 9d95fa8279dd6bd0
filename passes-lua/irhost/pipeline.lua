--- What the driver calls: see host/driver/pipeline.h.
---
--- The steps are loaded once on trial, to learn what they apply to. With one input that is also the
--- run; with several, they are loaded afresh for each file, unless they hold no Lua to run.

local environment = require "irhost.environment"
local ir = require "irhost"
local languages = require "irhost.language"
local native = require "irhost.native"
local passes = require "irhost.pass"
local steps = require "irhost.steps"
local traverse = require "irhost.traverse"

local M = {}

---@type { steps: ir.Step[], arguments: string[], language: string? }
local options
---@type ir.Plan
local trial
local is_pure = true
--- By language: for each pass, why it does not apply, or false.
---@type table<ir.Language, (string|false)[]>
local refusals = {}
local current_pass = 0

---@class ir.File
---@field path string
---@field language string
---@field root ir.Node
local File = {}
File.__index = File

--- Keeps a copy of plain data for the `report` of the running pass.
---@param value any
function File.collect(_, value)
  native.collect(string.pack("I4s4", current_pass, require("irhost.plain").encode(value)))
end

---@return ir.Plan
local function load_steps()
  environment.renew()
  ir.args = {}
  for _, argument in ipairs(options.arguments) do
    local key, value = argument:match "^(.-)=(.*)$"
    ir.args[key] = value
  end
  return steps.load(options.steps)
end

---@param given table
---@return boolean is_readonly
---@return boolean emits
---@return userdata? own_language
function M.open(given)
  options = given
  local own_language
  if options.language and options.language:find "%.lua$" then
    environment.renew()
    own_language = environment.run_file(options.language)
    if not languages.is_language(own_language) then
      error(("--language %s: this does not return a language"):format(options.language), 0)
    end
  end
  trial = load_steps()
  local is_readonly = #trial.passes > 0
  is_pure = #trial.targets == 0
  for _, pass in ipairs(trial.passes) do
    is_readonly = is_readonly and pass.readonly == true
    is_pure = is_pure and passes.is_pure(pass)
  end
  return is_readonly, #trial.targets > 0, own_language and own_language.handle
end

--- Finds which passes apply to a language, and has files sifted if they only look for patterns.
---@param language ir.Language
---@return (string|false)[]
local function try_language(language)
  local reasons, needed = {}, #trial.passes > 0 and #trial.targets == 0 and {}
  for index, pass in ipairs(trial.passes) do
    local applies, result = pcall(passes.prepare, pass, language)
    reasons[index] = not applies and ("%s: %s"):format(pass.name, result)
    if applies and needed then
      needed = result and table.move(result, 1, #result, #needed + 1, needed)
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
    elseif every and pass.run and not pass.readonly then
      return nil
    end
  end
  return not every and reasons[1] or nil
end

---@param root ir.Node
---@param path string
---@param handle userdata
---@param afresh boolean
function M.run(root, path, handle, afresh)
  local language = languages.of(handle)
  local plan = afresh and not is_pure and load_steps() or trial
  local file = setmetatable({ path = path, language = language.name, root = root }, File)
  traverse.file = file
  for index, pass in ipairs(plan.passes) do
    if file.language ~= language.name then
      passes.prepare(pass, languages.named(file.language))
      pass.compiled = {} -- it was made for this file only
    elseif refusals[language][index] and not afresh then
      error(refusals[language][index], 0)
    end
    if file.language ~= language.name or not refusals[language][index] then
      current_pass = index
      passes.run(pass, file)
    end
    if native.begin_pass(false) > 0 then
      return
    end
  end
  for _, target in ipairs(plan.targets) do
    native.emit(target.extension or ".txt", target:render(file.root))
  end
end

---@param collected string
---@param afresh boolean
function M.report(collected, afresh)
  local values = {}
  for index, pass in ipairs(trial.passes) do
    values[index] = pass.report and {}
  end
  if not next(values) then
    return
  end
  local at = 1
  while at <= #collected do
    local index, code
    index, code, at = string.unpack("I4s4", collected, at)
    if values[index] then
      table.insert(values[index], require("irhost.plain").decode(code))
    end
  end
  for index, pass in ipairs((afresh and load_steps() or trial).passes) do
    if pass.report then
      pass.report(values[index] or {})
    end
  end
end

return M
