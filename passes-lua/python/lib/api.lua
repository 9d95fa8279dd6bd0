--- What the Python language adds for scripts.

local ir = require "irhost"

local functions = {}

---@param statement ir.Node
---@return boolean
local function is_import(statement)
  return statement:is "Import" or statement:is "ImportFrom"
end

---@param statement ir.Node
---@return boolean
local function is_docstring(statement)
  local value = statement:is "Expr" and statement.value
  return value and value:is "Constant" and type(value.value) == "string" and value.kind ~= "bytes"
end

--- As it is written after `from`, or nil for a plain `import`.
---@param statement ir.Node
---@return string?
local function source_of(statement)
  return statement.level and ("."):rep(statement.level) .. (statement.module or "")
end

---@param path string
---@return string
local function first_part(path)
  return path:match "^[^.]*"
end

--- Whether what a name means at `place` is an import from `source`, and can be nothing else. An
--- import in a function may not have run yet.
---@param place ir.Node
---@param name string
---@param source string?
---@param imported string
---@return boolean
local function is_import_of(place, name, source, imported)
  local binding = place:scope():lookup(name)
  for _, node in ipairs(binding and binding.declarations or {}) do
    local path = node:is "alias" and (node.asname and node.name or first_part(node.name))
    if path ~= imported or source_of(node.parent) ~= source then
      return false
    end
  end
  return binding ~= nil and binding.scope.kind == "module"
end

--- The expression for what the file's first imports already give, if `place` can see it.
---@param imports ir.Node[]
---@param place ir.Node
---@param source string?
---@param imported string
---@return string?
local function find_existing(imports, place, source, imported)
  for _, statement in ipairs(imports) do
    for _, alias in ipairs(source_of(statement) == source and statement.names or {}) do
      local bound = alias.asname or first_part(imported)
      if
        alias.name == imported
        and is_import_of(place, bound, source, alias.asname and imported or bound)
      then
        return alias.asname or imported
      end
    end
  end
end

--- Whether the file uses a name that it does not define, and that may mean something already: as a
--- builtin, or by an `import *` from another module. Any other such name is a missing import.
---@param root ir.Node
---@param name string
---@param source string?
---@return boolean
local function is_in_use(root, name, source)
  local has_meaning = source ~= "builtins" and require("irhost.native").is_builtin(root, name)
  for alias in root:find "alias" do
    has_meaning = has_meaning or alias.name == "*" and source_of(alias.parent) ~= source
  end
  for _, use in ipairs(has_meaning and root:scope().unresolved or {}) do
    if use.id == name then
      return true
    end
  end
  return false
end

---@param root ir.Node
---@param imports ir.Node[]
---@param source string?
---@param alias ir.Node
local function insert(root, imports, source, alias)
  local py = ir.language "python"
  for _, statement in ipairs(imports) do
    if source and source_of(statement) == source and statement.names[1].name ~= "*" then
      statement.names:append(alias)
      return
    end
  end
  local first = root.body[1]
  local docstring = first and is_docstring(first) and first
  local after = source ~= "__future__" and imports[#imports] or docstring
  -- The second statement of a snippet brings the blank line before it.
  local gap = after and after == docstring and "\n" or ""
  local statement = py.stmt(("pass\n%s%simport x"):format(gap, source and "from x " or ""))[2]
  statement.names = { alias }
  if source then
    local dots, module = source:match "^(%.*)(.*)$"
    statement.level, statement.module = #dots, module ~= "" and module or nil
  end
  if after then
    after:insert_after(statement)
  else
    root.body:insert(1, statement)
  end
end

--- Makes sure that the file of `place` has `import MODULE`, or `from MODULE import NAME`, among the
--- imports that it starts with. Gives the expression that means it at `place`: a fresh name, if the
--- usual one means something else there, or the import would change what its uses mean.
---
---     local path = py.add_import(node, "pathlib", "Path")
---     return py.expr(path .. "($A)", { A = node })
---@param place ir.Node
---@param module string
---@param name? string
---@return string expression
function functions.add_import(place, module, name)
  local root = place:ancestor "Module" or place
  assert(root:is "Module", "add_import takes a node that is in a module")
  local source, imported, imports = name and module, name or module, {}
  for index, statement in ipairs(root.body) do
    if is_import(statement) and statement.names[1] then
      imports[#imports + 1] = statement
    elseif not is_import(statement) and not (index == 1 and is_docstring(statement)) then
      break
    end
  end
  local existing = find_existing(imports, place, source, imported)
  if existing then
    return existing
  end
  local bound = first_part(imported)
  local is_taken = is_in_use(root, bound, source)
  for _, node in ipairs { place, root } do
    is_taken = is_taken
      or node:scope():lookup(bound) ~= nil and not is_import_of(node, bound, source, bound)
  end
  local asname = is_taken and root:scope():fresh((imported:gsub("%.", "_"))) or nil
  insert(root, imports, source, ir.language("python").alias { name = imported, asname = asname })
  return asname or imported
end

--- The names of a module or a class outlive its run, as attributes.
---@type ir.OutsideReaders
local function outside_readers(binding)
  local kind = binding.scope.kind
  return (kind == "module" or kind == "class") and "later" or nil
end

local hooks = {}

---@return ir.OutsideReaders
function hooks.outside_readers()
  return outside_readers
end

return { functions = functions, hooks = hooks }
