--- Turns a CommonJS file into a module, if all of it can be; otherwise it warns at each obstacle and
--- leaves the file as it is.
---
--- What `require` gave becomes the default import, which is right whether or not the other file is
--- converted: so a converted file always has its old `module.exports` as its default export.

local cycles = require "javascript.lib.commonjs.cycles"
local implicit = require "javascript.lib.implicit"
local imports = require "javascript.lib.imports"
local ir = require "irhost"
local names = require "javascript.lib.names"
local obstacles = require "javascript.lib.commonjs.obstacles"
local sources = require "javascript.lib.commonjs.sources"

local js = ir.language "javascript"

---@class js.Conversion
---@field file ir.File
---@field edits function[]
---@field handled table<ir.Node, boolean> uses of `require`, `module` and `exports`
---@field named table<integer|string, any> each `{ name =, own = }` in order, and by name `true`
---@field loads { [1]: string, [2]: string, call: ir.Node, target: ir.Node? }[] the paths of this file and another
---@field has_default? boolean
---@field has_run? boolean whether a statement so far could be noticed by a module that loads later
---@field is_blocked? boolean

---@param state js.Conversion
---@param node ir.Node
---@param why string
local function block(state, node, why)
  node:warn("not converted: " .. why)
  state.is_blocked = true
end

---@param pattern ir.Node
---@return ir.Node[]? specifiers if each property only renames
local function named_imports(pattern)
  local specifiers = {}
  for index, property in ipairs(pattern.properties or {}) do
    if property.computed or not (property.key and property.key.name and property.value.name) then
      return nil
    end
    specifiers[index] =
      js.ImportSpecifier { imported = property.key:clone(), local_ = property.value:clone() }
  end
  return specifiers[1] and specifiers or nil
end

---@param target ir.Node
---@return boolean
local function is_constant(target)
  for _, name in ipairs(names.declared_by(target)) do
    local binding = name:binding() --[[@as ir.Binding]]
    if #binding.writes > 1 or #binding.declarations > 1 then
      return false
    end
  end
  return true
end

--- Whether a name may be a test for a feature. To import by name what is missing is an error.
---@param target ir.Node
---@return boolean
local function is_tested(target)
  for _, name in ipairs(names.declared_by(target)) do
    for _, use in ipairs(name:binding().references) do
      local parent = use.parent --[[@as ir.Node]]
      if use:field() == "test" or parent.operator or parent.optional then
        return true
      end
    end
  end
  return false
end

--- The statements that do what `kind target = require(source)` did; or, with no target, the call.
---@param state js.Conversion
---@param call ir.Node
---@param kind? string
---@param target? ir.Node
---@return fun(): ir.Node[]
local function plan_import(state, call, kind, target)
  local source = call.arguments[1]
  local spelling, obstacle, path = sources.for_import(state.file.path, source.value)
  state.handled[call.callee] = true
  if state.has_run then
    block(state, call, "an import would be loaded before the code above it runs")
  elseif obstacle then
    block(state, call, obstacle)
  end
  state.loads[#state.loads + 1] = path
    and { imports.normal(state.file.path), path, call = call, target = target }
  local is_plain = target and is_constant(target)
  -- What `process` has depends on the system, and on how it was started.
  local has_names = sources.is_built_in(source.value) and not source.value:find "%f[%w_]process$"
  local specifiers = target
    and is_plain
    and has_names
    and not is_tested(target)
    and named_imports(target)
  local own = target
    and not specifiers
    and not (is_plain and target.name)
    and call:scope():fresh "imported"
  return function()
    source.value = spelling
    if not target then
      return { js.stmt("import $S;", { S = source }) }
    elseif specifiers then
      return { js.ImportDeclaration { specifiers = specifiers, source = source } }
    end
    local declarator = own
      and js.VariableDeclarator { id = target, init = js.Identifier { name = own } }
    return {
      js.stmt("import $L from $S;", { L = own or target.name, S = source }),
      declarator and js.VariableDeclaration { kind = kind, declarations = { declarator } } or nil,
    }
  end
end

---@param node ir.Node?
---@return boolean
local function is_require(node)
  local call = node and node:match "require($S)"
  return call
      and call.S:is "Literal"
      and type(call.S.value) == "string"
      and not (node and node.callee:binding())
    or false
end

---@param state js.Conversion
---@param statement ir.Node
---@return boolean is_one
local function plan_imports(state, statement)
  local parts =
    { is_require(statement.expression) and plan_import(state, statement.expression) or nil }
  for _, declarator in ipairs(statement.declarations or {}) do
    if not is_require(declarator.init) then
      return false
    end
  end
  for index, declarator in ipairs(statement.declarations or {}) do
    parts[index] = plan_import(state, declarator.init, statement.kind, declarator.id)
  end
  state.edits[#state.edits + 1] = parts[1]
    and function()
      local statements = {}
      for _, part in ipairs(parts) do
        local built = part()
        table.move(built, 1, #built, #statements + 1, statements)
      end
      statement:replace(statements)
    end
  return parts[1] ~= nil
end

--- Whether `value` is a name that always holds the same, and so can be exported as it is.
---@param value ir.Node
---@return boolean
local function is_fixed_name(value)
  local binding = value:is "Identifier" and value:binding()
  if not binding or binding.pinned or #binding.declarations ~= 1 then
    return false
  end
  for _, write in ipairs(binding.writes) do
    if write ~= binding.declaration then
      return false
    end
  end
  return binding.kind == "const" or binding.kind == "function" or binding.kind == "class"
end

---@param state js.Conversion
---@param statement ir.Node
local function plan_export(state, statement)
  local whole = statement:match "module.exports = $V;"
  local part = statement:match "exports.$N = $V;" or statement:match "module.exports.$N = $V;"
  local base = (whole or part) and statement:find "Identifier"()
  if not base or base:binding() then
    return
  end
  state.handled[base] = true
  if
    state.has_default
    or (whole and state.named[1])
    or (part and (state.named[part.N.name] or part.N.name == "default"))
  then
    block(state, statement, "this replaces or changes what is already exported")
  end
  local is_declared = part and is_fixed_name(part.V)
  local own = part and (is_declared and part.V.name or statement:scope():fresh(part.N.name))
  state.has_default = state.has_default or whole ~= nil
  if part then
    state.named[part.N.name] = true
    table.insert(state.named, { name = part.N.name, own = own })
  end
  table.insert(state.edits, function()
    if not part then
      statement:replace(js.stmt("export default $V;", whole))
    elseif is_declared then
      local template = own == part.N.name and "export { $L };" or "export { $L as $N };"
      statement:replace(js.stmt(template, { L = own, N = part.N.name }))
    else
      local template = own == part.N.name and "export const $L = $V;"
        or "const $L = $V;\nexport { $L as $N };"
      statement:replace(js.stmt(template, { L = own, N = part.N.name, V = part.V }))
    end
  end)
end

---@param statement ir.Node
---@return boolean
local function is_inert(statement)
  for _, declarator in ipairs(statement.declarations or {}) do
    if not declarator.id.name or (declarator.init and declarator.init:may_throw()) then
      return false
    end
  end
  return statement.declarations
    or statement.directive
    or statement:is "FunctionDeclaration"
    or false
end

---@param file ir.File
---@return js.Conversion?
local function plan(file)
  local root, state = file.root, { file = file, edits = {}, handled = {}, named = {}, loads = {} }
  local is_commonjs = false
  for _, use in ipairs(root.sourceType == "script" and root:scope().unresolved or {}) do
    is_commonjs = is_commonjs or implicit.COMMONJS[use.name]
  end
  if not is_commonjs then
    return
  elseif file.path:lower():find "%.cjs$" then
    return block(state, root, "a .cjs file cannot be a module; rename it first")
  end
  for _, statement in ipairs(root.body) do
    if not plan_imports(state, statement) then
      plan_export(state, statement)
      state.has_run = state.has_run or not is_inert(statement)
    end
  end
  obstacles.find(file, state.handled, function(node, why)
    block(state, node, why)
  end)
  return state
end

---@param state js.Conversion
local function apply(state)
  for _, edit in ipairs(state.edits) do
    edit()
  end
  if not state.has_default then
    local properties = {}
    for index, export in ipairs(state.named) do
      local key, value = js.Identifier { name = export.name }, js.Identifier { name = export.own }
      properties[index] = js.Property { key = key, value = value, shorthand = true }
    end
    state.file.root.body:append(
      js.ExportDefaultDeclaration { declaration = js.ObjectExpression { properties = properties } }
    )
  end
end

--- Whether a file calls anything but `require` while it loads.
---@param state js.Conversion
---@return boolean
local function calls_at_once(state)
  local found = false
  local function call(node)
    found = found or not state.handled[node.callee]
  end
  local function skip()
    return ir.skip
  end
  state.file.root:walk { CallExpression = call, NewExpression = call, Function = { enter = skip } }
  return found
end

--- Whether what a `require` gave may be read while the file loads.
---@param target ir.Node?
---@param has_calls boolean
---@return boolean
local function is_read_at_once(target, has_calls)
  for _, use in ipairs(target and target.name and target:binding().references or {}) do
    if has_calls or not use:ancestor "Function" then
      return true
    end
  end
  return target ~= nil and not target.name
end

---@param files ir.File[]
local function convert(files)
  local states, loads = {}, {}
  for _, file in ipairs(files) do
    local state = plan(file)
    states[#states + 1] = state
    for _, load in ipairs(state and state.loads or {}) do
      loads[#loads + 1] = load
    end
  end
  local in_cycle = cycles.members(loads)
  for _, state in ipairs(states) do
    local is_in_cycle = in_cycle[imports.normal(state.file.path)]
    local has_calls = is_in_cycle and calls_at_once(state) or false
    for _, load in ipairs(is_in_cycle and state.loads or {}) do
      if in_cycle[load[2]] and is_read_at_once(load.target, has_calls) then
        block(
          state,
          load.call,
          "these files require each other, so this could be read before it is set"
        )
      end
    end
    if not state.is_blocked then
      apply(state)
    end
  end
end

return ir.pass {
  description = "turns require and module.exports into import and export",
  language = "javascript",
  whole_program = convert,
  tests = {
    {
      "function f() {}\nexports.f = f;\nexports.g = f;\n",
      "function f() {}\nexport { f };\nexport { f as g };\nexport default { f, g: f };\n",
    },
    {
      'const fs = require("fs");\nconst { join } = require("node:path");\nmodule.exports = () => join(fs);\n',
      'import fs from "fs";\nimport { join } from "node:path";\nexport default () => join(fs);\n',
    },
    {
      "function a() {}\nexports.a = a;\nexports.b = 2;\n",
      "function a() {}\nexport { a };\nexport const b = 2;\nexport default { a, b };\n",
    },
    {
      "const m = require(name);\n",
      "const m = require(name);\n",
      diagnostics = { "1:11: warning: not converted: a module has no 'require'" },
    },
    {
      "var f;\nif (a) { function f() {} function g() {} }\nexports.n = g(arguments);\n",
      "var f;\nif (a) { function f() {} function g() {} }\nexports.n = g(arguments);\n",
      diagnostics = {
        "3:13: warning: not converted: in a module a function is not seen outside its block",
        "3:15: warning: not converted: a module has no 'arguments'",
        "2:19: warning: not converted: in a module this would not set the name",
      },
    },
  },
}
