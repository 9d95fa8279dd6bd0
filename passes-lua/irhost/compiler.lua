--- `ir.compiler`: a language, passes and targets, which a script can run or return.

local files = require "irhost.file"
local keys = require "irhost.keys"
local languages = require "irhost.language"
local mapsets = require "irhost.mapset"
local native = require "irhost.native"
local passes = require "irhost.pass"
local steps = require "irhost.steps"
local traverse = require "irhost.traverse"

local M = {}

---@class ir.CompilerSpec
---@field language string|ir.Language
---@field passes? any[] whatever a script may return, but map-sets
---@field targets? table<string, ir.MapSet|string> a string names a bundled target
---@field deduplicate? boolean true unless it is false

---@class ir.Span: ir.Location
---@field from integer in bytes, from 0
---@field to integer

---@class ir.Diagnostic
---@field stage "parse"|"pass"|"mapping"
---@field level "error"|"warning"|"note"
---@field message string
---@field span ir.Span?
---@field step string? the name of the pass or target

---@class ir.Result
---@field ok boolean
---@field outputs table<string, string> empty unless all is well
---@field output string? if there is just one target
---@field diagnostics ir.Diagnostic[]
---@field root ir.Node? after the passes

---@class ir.Compiler
---@field language ir.Language
---@field passes ir.Pass[]
---@field targets table<string, ir.MapSet>
---@field deduplicate boolean
local Compiler = { __name = "compiler" }
Compiler.__index = Compiler

local KEYS =
  { language = "string or table", passes = "table", targets = "table", deduplicate = "boolean" }

local Diagnostic = { __name = "diagnostic" }

---@param diagnostic ir.Diagnostic
---@return string
function Diagnostic.__tostring(diagnostic)
  local span = diagnostic.span
  local place = span and ("%s:%d:%d: "):format(span.file, span.line, span.column) or ""
  return ("%s%s: %s"):format(place, diagnostic.level, diagnostic.message)
end

--- For compilers.c.
---@param f function
function M.call(f)
  f()
end

--- Parses a text, runs the passes, and renders each target. What goes wrong is in the result.
---@param source string
---@param options? { name?: string, context?: table } what to call the text; the map-sets' context
---@return ir.Result
function Compiler:compile(source, options)
  if getmetatable(self) ~= Compiler or type(source) ~= "string" then
    native.fail "write compiler:compile(text)"
  end
  options = options or {}
  keys.check(options, { name = "string", context = "table" }, "compile")
  local result, seen = { ok = true, outputs = {}, diagnostics = {} }, {}
  local no_root = native.null --[[@as ir.Node]]
  local file = files.new(options.name or "(text)", languages.prefer(self.language), no_root)

  ---@param stage string
  ---@param step string?
  ---@param work function
  local function run(stage, step, work)
    local outer = traverse.file
    traverse.file = file
    for _, each in ipairs(native.isolated(work)) do
      local key = ("%s %s %s"):format(each.level, each.span and each.span.from, each.message)
      if not (seen[key] and self.deduplicate) then
        seen[key], each.stage, each.step = true, stage, step
        table.insert(result.diagnostics, setmetatable(each, Diagnostic))
      end
      result.ok = result.ok and each.level ~= "error"
    end
    traverse.file = outer
  end

  run("parse", nil, function()
    result.root = native.parse_or_report(self.language.handle, source, file.path)
    file.root = result.root or file.root
  end)
  for _, pass in ipairs(self.passes) do
    if result.ok then
      run("pass", pass.name, function()
        native.enter(file.root)
        passes.prepare(pass, languages.named(file.language))
        if passes.run(pass, file) and pass.whole_program then
          pass.whole_program { file }
        end
        result.root = file.root
      end)
    end
  end
  local outputs, count = {}, 0
  for name, target in pairs(result.ok and self.targets or {}) do
    run("mapping", name, function()
      native.enter(file.root)
      outputs[name], count = target:render(file.root, options.context), count + 1
    end)
  end
  if result.ok then
    result.outputs, result.output = outputs, count == 1 and select(2, next(outputs)) or nil
  end
  return result
end

--- `ir.compiler { language =, passes =, targets = }`
---@param spec ir.CompilerSpec
---@return ir.Compiler
function M.new(spec)
  keys.check(spec, KEYS, "a compiler")
  local language = spec.language
  if type(language) == "string" then
    language = languages.named(language)
  elseif not languages.is_language(language) then
    native.fail "a compiler needs a language: a name, or what ir.grammar gives"
  end
  local plan = steps.plan(next(spec.passes or {}) and spec.passes or nil, "a compiler's pass")
  if plan.targets[1] then
    native.fail "a compiler's map-sets go in its targets, not its passes"
  end
  local targets = {}
  for name, target in pairs(spec.targets or {}) do
    target = type(target) == "string" and require("irhost.bundled").load("target", target) or target
    if type(name) ~= "string" or not mapsets.is_mapset(target) then
      native.fail(("target '%s' must be a map-set, under a name"):format(name))
    end
    targets[name] = target
  end
  local compiler = { language = language, passes = plan.passes, targets = targets }
  compiler.deduplicate = spec.deduplicate ~= false
  return setmetatable(compiler, Compiler)
end

return M
