--- Whether a name is only a type, for typescript.strip-types. JavaScript refuses to pass on an export
--- that does not exist, so this follows relative imports into the files that they name. It only
--- asks whether those export a value, which is the same before and after they are stripped.

local declarations = require "typescript.lib.declarations"
local declared_by = require("javascript.lib.names").declared_by
local imports = require "javascript.lib.imports"
local ts = require("irhost").language "typescript"

local M = {}

---@class ts.Module
---@field named table<string, ir.Node[]> the declarations and specifiers that export each name
---@field stars ir.Node[] the sources of `export *`

---@type table<string, ts.Module|false>
local modules = {}

---@param name ir.Node an Identifier or a string
---@return string
local function text_of(name)
  return name.name or name.value
end

---@param root ir.Node
---@return ts.Module?
local function index(root)
  local module = { named = {}, stars = {} }
  local function add(name, node)
    module.named[name] = module.named[name] or {}
    table.insert(module.named[name], node)
  end
  for _, statement in ipairs(root.body) do
    if statement:is "ExportDefaultDeclaration" then
      add("default", statement.declaration)
    elseif statement:is "ExportNamedDeclaration" and statement.declaration then
      for _, name in ipairs(declared_by(statement.declaration)) do
        add(name.name, statement.declaration)
      end
    elseif statement.exportKind == "value" then
      for _, specifier in ipairs(statement.specifiers or { statement.exported and statement }) do
        add(text_of(specifier.exported), specifier)
      end
      module.stars[#module.stars + 1] = not (statement.specifiers or statement.exported)
          and statement.source
        or nil
    end
  end
  return declarations.is_module(root) and module or nil
end

---@param path string
---@return boolean exists
local function load_module(path)
  local file <close> = modules[path] == nil and path:find "%.[cm]?tsx?$" and io.open(path, "rb")
    or nil
  if file then
    local parsed, root = pcall(ts.parse, file:read "a", path)
    modules[path] = parsed and index(root) or false
  end
  return modules[path] ~= nil
end

--- The TypeScript file that a relative import names, if there is one that can be read.
---@param source ir.Node
---@return ts.Module?
local function module_at(source)
  local at = source:location()
  local stem, letter = source.value:match "^(.*)%.([cm]?)jsx?$"
  local endings = { "", "." .. (letter or "") .. "ts", ".tsx", ".d.ts", "/index.ts", "/index.tsx" }
  local _, path = imports.resolve(at and at.file or "", stem or source.value, endings, load_module)
  return path and modules[path] or nil
end

local is_type

--- Whether the module is known, and exports no value of this name.
---@param source ir.Node
---@param name string
---@param seen table<ts.Module, table<string, true>> what is being asked about already, for imports in a circle
---@return boolean
local function lacks_value(source, name, seen)
  local module = module_at(source)
  if not module then
    return false
  elseif seen[module] and seen[module][name] then
    return true
  end
  seen[module] = seen[module] or {}
  seen[module][name] = true
  for _, node in ipairs(module.named[name] or {}) do
    if not is_type(node, seen) then
      return false
    end
  end
  for _, star in ipairs(name ~= "default" and module.stars or {}) do
    if not lacks_value(star, name, seen) then
      return false
    end
  end
  return true
end

---@param node ir.Node
---@param seen table<ts.Module, table<string, true>>
---@return boolean
function is_type(node, seen)
  if node:is "Identifier" then
    local binding = node:binding()
    for _, name in ipairs(binding and binding.declarations or {}) do
      if not is_type(name.parent.local_ and name.parent or name:ancestor "Statement", seen) then
        return false
      end
    end
    return binding ~= nil
  elseif node:is "ExportSpecifier" then
    local source = node.parent.source
    return node.exportKind == "type"
      or (source and lacks_value(source, text_of(node.local_), seen))
      or (not source and is_type(node.local_, seen))
  elseif node.local_ then
    local name = node.imported and text_of(node.imported)
      or node:is "ImportDefaultSpecifier" and "default"
    return node.importKind == "type"
      or node.parent.importKind == "type"
      or (name and lacks_value(node.parent.source, name, seen))
  end
  return declarations.is_type(node)
end

--- Whether a name, a specifier or a declaration is surely no value.
---@param node ir.Node
---@return boolean
function M.is_type(node)
  return is_type(node, {})
end

--- Forgets the files that were read. Their nodes last only as long as the file being worked on.
function M.reset()
  modules = {}
end

return M
