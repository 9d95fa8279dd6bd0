--- Turns the steps of the command line into passes and targets.

local environment = require "irhost.environment"
local passes = require "irhost.pass"

local M = {}

---@class ir.Step
---@field kind "script"|"pass"|"eval"|"rule"|"find"|"emit"|"repl"|"list-passes"|"schema"|"definitions"
---@field text string
---@field replacement? string

---@class ir.Plan
---@field passes ir.Pass[]
---@field targets ir.MapSet[]
---@field language? ir.Language that a compiler among the steps reads

---@param value any
---@param name "map-set"|"compiler"
---@return boolean
function M.is_a(value, name)
  local meta = getmetatable(value)
  return type(meta) == "table" and meta.__name == name
end

--- Adds what a script returned: a visitor, a function, a pass, a map-set, a compiler, or a list.
---@param plan ir.Plan
---@param value any
---@param name string
local function add(plan, value, name)
  if type(value) == "function" then
    add(plan, passes.new { run = value }, name)
  elseif passes.is_pass(value) then
    value.name = value.name or name
    plan.passes[#plan.passes + 1] = value
  elseif M.is_a(value, "compiler") then
    plan.language = value.language
    table.move(value.passes, 1, #value.passes, #plan.passes + 1, plan.passes)
    for key, target in pairs(value.targets) do
      target.extension = target.extension or ("." .. key)
      add(plan, target, name)
    end
  elseif M.is_a(value, "map-set") then
    plan.targets[#plan.targets + 1] = value
  elseif type(value) == "table" and value[1] == nil then
    add(plan, passes.new { visit = value }, name)
  elseif type(value) == "table" then
    for key, item in pairs(value) do
      if math.type(key) ~= "integer" then
        error(("%s returns a list that also has the key '%s'"):format(name, key), 0)
      end
      add(plan, item, name)
    end
  elseif value ~= nil then
    local expected = "a visitor, a function, a pass, a map-set, a compiler or a list of them"
    error(("%s returns a %s; expected %s"):format(name, type(value), expected), 0)
  end
end

--- What a step gives, and what to call that.
---@alias ir.Loader fun(step: ir.Step): any, string

--- By kind of step. The rest are in irhost/tools.lua.
---@type table<string, ir.Loader>
local LOADERS = {}

function LOADERS.script(step)
  return environment.run_file(step.text), step.text
end

function LOADERS.pass(step)
  return require("irhost.bundled").load("pass", step.text), step.text
end

function LOADERS.eval(step)
  local chunk, failure = load('local ir = require "irhost"; ' .. step.text, "=-e", "t")
  return (chunk or error(failure, 0))(), "-e"
end

function LOADERS.rule(step)
  return passes.new { rules = { { step.text, step.replacement } } }, "--rule"
end

---@param plan ir.Plan
---@return ir.Plan
local function ordered(plan)
  for _, pass in ipairs(plan.passes) do
    if pass.after or pass.before or pass.requires or (pass.phase and plan.passes[2]) then
      plan.passes = require("irhost.schedule").order(plan.passes)
      break
    end
  end
  return plan
end

--- The plan for a value that a script could return.
---@param value any
---@param name string
---@return ir.Plan
function M.plan(value, name)
  local plan = { passes = {}, targets = {} }
  add(plan, value, name)
  return ordered(plan)
end

--- Runs each step's script in the current environment, and gives what they return as it comes.
---@param steps ir.Step[]
---@return ir.Plan
function M.gather(steps)
  local plan = { passes = {}, targets = {} }
  for _, step in ipairs(steps) do
    add(plan, (LOADERS[step.kind] or require("irhost.tools")[step.kind])(step))
  end
  return plan
end

--- The same, with the passes that those require, and in the order in which all must run.
---@param steps ir.Step[]
---@param only? number keeps just this one of the passes that the steps give
---@return ir.Plan
function M.load(steps, only)
  local plan = M.gather(steps)
  if only then
    local pass = plan.passes[only]
    local language = plan.language or pass.language --[[@as ir.Language?]]
    plan = { passes = { pass }, targets = {}, language = language }
  end
  return ordered(plan)
end

return M
