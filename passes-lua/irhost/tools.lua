--- The steps that transform nothing, such as `--find` and `--emit`, by kind: see irhost/steps.lua.

local environment = require "irhost.environment"
local passes = require "irhost.pass"
local steps = require "irhost.steps"

---@type table<string, ir.Loader>
local M = {}

function M.find(step)
  local pass = passes.new { readonly = true }
  pass.query = step.text
  function pass.run(root, file)
    for node in root:find(step.text) do
      local at = node:location() or { line = 0, column = 0 }
      print(("%s:%d:%d: %s"):format(file.path, at.line, at.column, node:text():match "[^\r\n]*"))
    end
  end
  return pass, "--find"
end

function M.emit(step)
  local is_file = step.text:lower():find "%.lua$"
  local set = is_file and environment.run_file(step.text)
    or require("irhost.bundled").load("target", step.text)
  if not steps.is_a(set, "map-set") then
    error(("--emit %s: this does not return a map-set"):format(step.text), 0)
  end
  set.extension = set.extension or ("." .. step.text:gsub("%.[^./]*$", ""):match "[^/]*$")
  return set, step.text
end

M["list-passes"] = function()
  local bundled = require "irhost.bundled"
  for _, name in ipairs(bundled.names "pass") do
    print(("%-36s %s"):format(name, bundled.load("pass", name).description))
  end
  return nil, "--list-passes"
end

function M.repl()
  return require("irhost.repl").pass(), "--repl"
end

function M.schema(step)
  require("irhost.schema").print(step.text, step.replacement)
  return nil, "--schema"
end

function M.definitions(step)
  require("irhost.definitions").write(step.text)
  return nil, "--definitions"
end

return M
