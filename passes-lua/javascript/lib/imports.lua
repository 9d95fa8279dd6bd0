--- Adding an import, and finding the file that an import names.

local ir = require "irhost"
local js = ir.language "javascript"

local M = {}

--- The name that a specifier imports or exports: a word, "default" or "*".
---@param specifier ir.Node
---@return string
function M.imported_name(specifier)
  local name = specifier.imported or specifier:is "ExportSpecifier" and specifier.local_
  return name and (name.name or name.value)
    or specifier:is "ImportDefaultSpecifier" and "default"
    or "*"
end

---@param node ir.Node
---@return boolean
local function is_for_types(node)
  local has_kind, kind = pcall(node.get, node, "importKind")
  return has_kind and kind == "type"
end

---@param name string
---@param local_name string
---@return ir.Node
local function new_specifier(name, local_name)
  local own = js.Identifier { name = local_name }
  if name == "default" or name == "*" then
    return (name == "*" and js.ImportNamespaceSpecifier or js.ImportDefaultSpecifier) { local_ = own }
  end
  return js.ImportSpecifier { imported = js.Identifier { name = name }, local_ = own }
end

---@param declaration ir.Node
---@param name string
---@return boolean
local function has_room(declaration, name)
  local first, last = declaration.specifiers[1], declaration.specifiers[#declaration.specifiers]
  if not first or is_for_types(declaration) then
    return false
  elseif name == "default" then
    return not first:is "ImportDefaultSpecifier"
  end
  return last:is "ImportDefaultSpecifier" or (name ~= "*" and last:is "ImportSpecifier")
end

--- The source of `require(source)`, if that is what a declarator is given.
---@param declarator ir.Node
---@return string?
local function required_by(declarator)
  local call = declarator:is "VariableDeclarator"
    and declarator.init
    and declarator.init:match "require($S)"
  return call and call.S.value or nil
end

--- Whether a declared name is that of an import, or of a `require`.
---@param own ir.Node
---@param source string
---@param name string
---@return boolean
local function imports(own, source, name)
  local holder = own.parent --[[@as ir.Node]]
  local outer = holder.parent --[[@as ir.Node]]
  if outer:is "ImportDeclaration" then
    return outer.source.value == source
      and M.imported_name(holder) == name
      and not (is_for_types(outer) or is_for_types(holder))
  elseif holder:is "Property" then
    return not holder.computed and holder.key.name == name and required_by(outer.parent) == source
  end
  return (name == "default" or name == "*") and required_by(holder) == source
end

--- Whether a statement at the top level is sure to have run when `place` does. A `require` is not
--- hoisted as an import is, but a function is, and any statement that names one may call it.
---@param statement ir.Node
---@param place ir.Node
---@return boolean
local function runs_before(statement, place)
  local root = statement.parent
  while place.parent and place.parent ~= root do
    place = place.parent --[[@as ir.Node]]
  end
  if not place:is "FunctionDeclaration" then
    return place == root or statement:precedes(place)
  end
  ---@type ir.Node?
  local earlier = statement
  while earlier do
    if not earlier:is "FunctionDeclaration" then
      for name in earlier:find "Identifier" do
        if name:binding() and name:binding().kind == "function" then
          return false
        end
      end
    end
    earlier = earlier:prev()
  end
  return true
end

--- In a CommonJS file: the name that the same `require` already gives, or else nil and the last one.
---@param root ir.Node
---@param source string
---@param fits fun(own: string): boolean
---@return string?, ir.Node?
local function find_required(root, source, fits)
  local last
  for _, statement in ipairs(root.body) do
    for _, declarator in ipairs(statement.declarations or {}) do
      local required = required_by(declarator)
      last = required and (not last or last:next() == statement) and statement or last
      for own in declarator.id:find "Identifier" do
        if required == source and fits(own.name) then
          return own.name
        end
      end
    end
  end
  return nil, last
end

---@param root ir.Node
---@return boolean
local function is_commonjs(root)
  local at = root:location()
  if root.sourceType == "module" or root:find "ModuleDeclaration"() then
    return false
  end
  for _, use in ipairs(root:scope().unresolved) do
    if use.name == "require" or use.name == "module" or use.name == "exports" then
      return true
    end
  end
  return at ~= nil and at.file:lower():find "%.c[jt]s$" ~= nil
end

--- Whether the file declares a name, or uses it as a standard global. Any other free name is taken to
--- be a missing import.
---@param root ir.Node
---@param name string
---@return boolean
local function is_taken(root, name)
  local is_standard = require("javascript.lib.implicit").COMMONJS[name]
    or require("javascript.lib.globals")[name]
  for _, use in ipairs(is_standard and root:scope().unresolved or {}) do
    if use.name == name then
      return true
    end
  end
  return root:scope():lookup(name) ~= nil
end

--- Makes a statement with the quotes and the end of `model`.
---@param model ir.Node?
---@param template string
---@param source string
---@param values table
---@return ir.Node
local function new_statement(model, template, source, values)
  local literal = model and model:find "Literal"()
  values.S = literal and literal:clone() or js.Literal { value = source }
  values.S.value = source
  return js.stmt(template .. ((not model or model:text():find ";$") and ";" or ""), values)
end

--- Puts a statement after `last`, or else after any directives.
---@param root ir.Node
---@param last ir.Node?
---@param statement ir.Node
local function add_statement(root, last, statement)
  last = last or root.body[1] and root.body[1].directive and root.body[1]
  while last and last:next() and last:next().directive do
    last = last:next()
  end
  if last then
    last:insert_after(statement)
  else
    root.body:insert(1, statement)
  end
end

--- Finds an import among all that the file has, or adds one.
---@param place ir.Node
---@param source string
---@param name string
---@param fits fun(own: string): boolean
---@param local_name fun(): string
---@return string
local function provide(place, source, name, fits, local_name)
  local root = place:ancestor "Program" or place
  if is_commonjs(root) then
    local found, last = find_required(root, source, fits)
    local own = found or local_name()
    local target = (name == "default" or name == "*") and "$L"
      or own == name and "{ $L }"
      or "{ $N: $L }"
    if not found then
      local template = ("const %s = require($S)"):format(target)
      local statement = new_statement(last, template, source, { L = own, N = name })
      add_statement(root, last and runs_before(last, place) and last or nil, statement)
    end
    return own
  end

  local last, roomy
  for _, statement in ipairs(root.body) do
    last = statement:is "ImportDeclaration" and statement or last
    if statement == last and statement.source.value == source and not is_for_types(statement) then
      for _, specifier in ipairs(statement.specifiers) do
        if fits(specifier.local_.name) then
          return specifier.local_.name
        end
      end
      roomy = roomy or has_room(statement, name) and statement
    end
  end
  local own = local_name()
  if roomy then
    roomy.specifiers:insert(
      name == "default" and 1 or #roomy.specifiers + 1,
      new_specifier(name, own)
    )
  else
    local clause = name == "default" and "$L" or name == "*" and "* as $L" or "{ $X }"
    local values = { L = own, X = new_specifier(name, own) }
    add_statement(
      root,
      last,
      new_statement(last, ("import %s from $S"):format(clause), source, values)
    )
  end
  return own
end

--- The names that one file was given. A pass may ask at each of thousands of places.
local given, given_in = {}, nil

--- Makes sure that the file of `place` imports `name` ("default" and "*" too) from `source`, and
--- returns what it is called at that place: the name it had, or `wanted`, or a fresh one if that is
--- taken. A CommonJS file gets a `require`.
---@param place ir.Node
---@param source string
---@param name string
---@param wanted? string by default, `name`
---@return string
function M.add(place, source, name, wanted)
  if not wanted and (name == "default" or name == "*") then
    error("add_import needs a local name for " .. name, 2)
  end
  wanted = wanted or name
  local root, scope = place:ancestor "Program" or place, place:scope()
  ---@param own string
  local function fits(own)
    local binding = scope:lookup(own)
    if not binding or binding.scope.parent or not imports(binding.declaration, source, name) then
      return false
    end
    return binding.kind == "import"
      or (binding.kind == "const" or #binding.writes == 1)
        and runs_before(binding.declaration:ancestor "Statement" --[[@as ir.Node]], place)
  end
  local function local_name()
    return (is_taken(root, wanted) or scope:lookup(wanted)) and scope:fresh(wanted) or wanted
  end
  given, given_in = given_in == root and given or {}, root
  local key = name .. " " .. source
  if fits(wanted) then
    return wanted
  elseif not (given[key] and fits(given[key])) then
    given[key] = provide(place, source, name, fits, local_name)
  end
  return given[key]
end

--- A path with no `.` or `..` that can be taken out.
---@param path string
---@return string
function M.normal(path)
  local parts = {}
  for part in path:gmatch "[^/]+" do
    if part == ".." and #parts > 0 and parts[#parts] ~= ".." then
      parts[#parts] = nil
    elseif part ~= "." then
      parts[#parts + 1] = part
    end
  end
  return (path:find "^/" and "/" or "") .. table.concat(parts, "/")
end

--- The first of some endings with which a relative `source` names a file, and that file.
---@param from string the path of the importing file
---@param source string
---@param endings string[]
---@param exists fun(path: string): any
---@return string? ending
---@return string? path
function M.resolve(from, source, endings, exists)
  if not source:find "^%.%.?%f[/\0]" then
    return nil
  end
  for _, ending in ipairs(endings) do
    local path = M.normal((from:match "^.*/" or "") .. source .. ending)
    if exists(path) then
      return ending, path
    end
  end
  return nil
end

return M
