--- Prints, for scopes.py, where each name of each scope resolves.

local ir = require "irhost"

local function visible(scope)
  return scope.kind == "annotations" and scope.parent or scope
end

local function depth(scope)
  return scope and scope.parent and depth(scope.parent) + 1 or 0
end

--- What `symtable` calls a name that no binding spells.
local function free_name(node)
  local scope = node:scope()
  while scope and scope.kind ~= "class" do
    scope = scope.parent
  end
  local prefix = scope and scope.node.name:gsub("^_+", "") or ""
  local is_private = prefix ~= "" and node.id:find "^__" and not node.id:find "__$"
  return is_private and "_" .. prefix .. node.id or node.id
end

local function run(root, file)
  local rows, seen = {}, {}
  local function add(scope, name, binding)
    seen[scope] = seen[scope] or {}
    if not seen[scope][name] and name ~= "__class__" then
      seen[scope][name] = true
      local line = scope.parent and scope.node:location().line or 0
      rows[#rows + 1] = ('[%d, %d, "%s", %d]'):format(
        line,
        depth(scope),
        name,
        depth(binding and binding.scope)
      )
    end
  end
  for node in root:find "Node" do
    local binding = node:binding()
    if binding or node:is "Name" then
      local is_definition = node:is "Function" or node:is "ClassDef"
      local scope = visible(is_definition and node:scope().parent or node:scope())
      add(scope, binding and binding.name or free_name(node), binding)
      while
        node.parent:is "NamedExpr"
        and node:field() == "target"
        and scope.kind == "comprehension"
      do
        scope = scope.parent
        if scope.kind ~= "comprehension" and scope.parent then
          add(scope, binding.name, binding)
        end
      end
    end
  end
  print(('["%s", [%s]]'):format(file.path, table.concat(rows, ", ")))
end

return ir.pass { language = "python", readonly = true, run = run }
