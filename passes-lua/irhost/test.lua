--- `--test`: each of a pass's own `tests` is a whole run of that pass alone, in a new Lua state.

local keys = require "irhost.keys"
local languages = require "irhost.language"
local native = require "irhost.native"
local passes = require "irhost.pass"
local steps = require "irhost.steps"

local M = {}

---@class ir.Test
---@field [1] string the input
---@field [2]? string the result, by default the input; of a readonly pass, what it prints
---@field name? string
---@field diagnostics? string[] a part of each `line:column: level: message`, in order
---@field prints? string all that the pass and its `report` print
---@field args? table<string, string|number> as by `--arg`
---@field language? string
---@field path? string the input's name, whose extension may choose a dialect

local KEYS = {
  "string",
  name = "string",
  diagnostics = "table",
  prints = "string",
  args = "table",
  language = "string",
  path = "string",
}

--- A pass to test, and how to load it again.
---@alias ir.Subject { pass: ir.Pass, step: ir.Step, index: integer, language: ir.Language? }

---@param pass ir.Pass
local function check_tests(pass)
  for index, test in ipairs(pass.tests) do
    local owner = ("%s: test %d"):format(pass.name, index)
    keys.check(test, KEYS, owner)
    if not test[1] or test[3] then
      error(owner .. " must be { input, result }", 0)
    end
  end
end

--- The language of a test's input. A pass that names none is tried on the first that it fits.
---@param subject ir.Subject
---@param test ir.Test
---@return ir.Language
local function language_of(subject, test)
  local by_path = test.path and native.language_for(test.path)
  if test.language or by_path or subject.language then
    return test.language and languages.named(test.language)
      or by_path and languages.of(by_path)
      or subject.language --[[@as ir.Language]]
  end
  local names = native.language_names()
  for _, name in ipairs(names) do
    if pcall(passes.prepare, subject.pass, languages.named(name)) then
      return languages.named(name)
    end
  end
  return languages.named(names[1])
end

--- From the lines of `--diagnostics json` to `line:column: level: message`.
---@param records string
---@return string[]
---@return boolean has_error
local function read_diagnostics(records)
  local all, has_error = {}, false
  for text in records:gmatch "[^\n]+" do
    local record = languages.named("json").parse(text, "diagnostic")
    local place = record.line and ("%d:%d: "):format(record.line, record.column) or ""
    all[#all + 1] = ("%s%s: %s"):format(place, record.level, record.message)
    has_error = has_error or record.level == "error"
  end
  return all, has_error
end

---@param what string
---@param expected string
---@param found string
---@return string
local function difference(what, expected, found)
  if expected:sub(-1) ~= "\n" and found:sub(-1) ~= "\n" then
    expected, found = expected .. "\n", found .. "\n"
  end
  local hunks = native.diff(expected, found, true):match "^[^\n]*\n[^\n]*\n(.*)"
  return ("--- expected %s\n+++ found\n%s"):format(what, hunks)
end

---@param expected string[]
---@param found string[]
---@return string? fault
local function compare_diagnostics(expected, found)
  local wanted = {}
  for index, part in ipairs(expected) do
    wanted[index] = found[index] and found[index]:find(part, 1, true) and found[index] or part
  end
  local a = #wanted > 0 and table.concat(wanted, "\n") .. "\n" or ""
  local b = #found > 0 and table.concat(found, "\n") .. "\n" or ""
  return a ~= b and difference("diagnostics", a, b) or nil
end

---@param subject ir.Subject
---@param test ir.Test
---@param options ir.Options
---@return string? fault
local function run_test(subject, test, options)
  local settings = { "only", tostring(subject.index) }
  for _, name in ipairs { "arg", "externs", "verify-each" } do
    for _, value in ipairs(options.settings[name] or {}) do
      table.move({ name, value }, 1, 2, #settings + 1, settings)
    end
  end
  for key, value in pairs(test.args or {}) do
    table.move({ "arg", ("%s=%s"):format(key, value) }, 1, 2, #settings + 1, settings)
  end
  local language, step = language_of(subject, test), subject.step
  local named = not test.language and options.language
  local is_built_in = pcall(native.language, language.name)
  local extension = (native.schema(language.handle).extensions or ""):match "%S*"
  local result, printed, records = native.trial({
    kind = step.kind,
    text = step.text,
    replacement = step.replacement,
    language = named or is_built_in and language.name or nil,
    path = test.path or ("in" .. extension),
  }, test[1], table.unpack(settings))

  local expected, diagnostics, has_error = test[2], read_diagnostics(records)
  local fault = compare_diagnostics(test.diagnostics or {}, diagnostics)
  if subject.pass.readonly then
    result = printed
  elseif not expected and not has_error then
    expected = test[1]
  end
  if fault then
    return fault
  elseif expected and result ~= expected then
    return difference("result", expected, result) .. (printed ~= result and printed or "")
  end
  return test.prints and printed ~= test.prints and difference("prints", test.prints, printed)
    or nil
end

---@param subjects ir.Subject[]
---@param options ir.Options
local function run_all(subjects, options)
  local count, failed = 0, 0
  for _, subject in ipairs(subjects) do
    local pass, passed = subject.pass, 0
    for index, test in ipairs(pass.tests) do
      local fault = run_test(subject, test, options)
      if fault then
        io.write(("FAILED %s: %s\n%s"):format(pass.name, test.name or ("test " .. index), fault))
      end
      passed = passed + (fault and 0 or 1)
    end
    print(("%s: %d of %d passed"):format(pass.name, passed, #pass.tests))
    count, failed = count + #pass.tests, failed + #pass.tests - passed
  end
  if failed > 0 then
    error(("%d of %d tests failed"):format(failed, count), 0)
  end
end

--- Loads the steps, and gives a plan whose only work is to run their tests.
---@param options ir.Options
---@return ir.Plan
function M.plan(options)
  local subjects = {}
  for _, step in ipairs(options.steps) do
    local before, plan = #subjects, steps.gather { step }
    for index, pass in ipairs(plan.passes) do
      if pass.tests and pass.tests[1] then
        check_tests(pass)
        subjects[#subjects + 1] =
          { pass = pass, step = step, index = index, language = plan.language or pass.language }
      end
    end
    if #subjects == before then
      error(("%s has no `tests`"):format(step.text or step.kind), 0)
    end
  end
  local tester = passes.new {
    name = "--test",
    report = function()
      run_all(subjects, options)
    end,
  }
  return { passes = { tester }, targets = {} }
end

return M
