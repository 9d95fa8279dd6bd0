--- Reports each import that nothing uses. A name in `__all__` or in a quoted annotation is used, and
--- so is one that `eval` or `globals()` could reach.
--- Left alone are `__future__`, names like `__doc__`, the usual ways to export a name (`import a as a`,
--- any import in an `__init__.py`), attributes of a class, and lines that say `# noqa`.

local ir = require "irhost"

---@param nodes ir.Node[]
---@return boolean
local function any_reads(nodes)
  for _, node in ipairs(nodes) do
    if node:access() then
      return true
    end
  end
  return false
end

--- `del a` and `a += 1` are declarations that also read.
---@param binding ir.Binding
---@return boolean
local function is_used(binding)
  return any_reads(binding.references) or any_reads(binding.declarations) or binding.pinned
end

---@param alias ir.Node
---@return boolean
local function is_excused(alias)
  local statement = alias.parent --[[@as ir.Node]]
  local lines = { [statement:location().line] = true, [alias:location().line] = true }
  for _, which in ipairs { "own", "all" } do
    for _, comment in ipairs(statement:comments(which)) do
      local codes = comment.text:lower():match "noqa(.*)"
      local is_near = comment.location and lines[comment.location.line]
      if is_near and codes and (not codes:find "^:" or codes:find "f401") then
        return true
      end
    end
  end
  return statement.module == "__future__"
    or alias.asname == alias.name
    or alias.name:find "^__.*__$" ~= nil
end

---@param alias ir.Node
---@param file ir.File
---@param used table<ir.Binding, boolean?> what is known: thousands of `import a.b` may share a binding
local function check(alias, file, used)
  local binding = alias:binding()
  if not binding or binding.scope.kind == "class" then
    return
  elseif used[binding] == nil then
    used[binding] = is_used(binding)
  end
  local is_export = binding.scope.kind == "module" and file.path:find "%f[%w_]__init__%.pyi?$"
  if not used[binding] and not is_export and not is_excused(alias) then
    alias:warn(("'%s' is imported but never used"):format(alias.asname or alias.name))
  end
end

return ir.pass {
  description = "reports imports that nothing uses",
  language = "python",
  readonly = true,
  phase = "check",
  run = function(root, file)
    local used = {}
    for alias in root:find "alias" do
      check(alias, file, used)
    end
  end,
  tests = {
    {
      "import os, sys\nsys.exit()\n",
      diagnostics = { "1:8: warning: 'os' is imported but never used" },
    },
    {
      "from a import b as c\ndef f(c): return c\n",
      diagnostics = { "1:15: warning: 'c' is imported but never used" },
    },
    { "import os.path\nos.getcwd()\n" },
    { "from a import b, c\n__all__ = ['b']\ndef f(x: 'list[c.D]'): ...\n" },
    {
      "from __future__ import annotations\nfrom a import *\nimport b as b\nimport c  # noqa: F401\n",
    },
    { "import a, b\ndel a\nclass C:\n    import c\n    b = b\n" },
  },
}
