--- Reports each import that nothing uses. A name in `__all__` or in a quoted annotation is used, and
--- so is one that `eval` or `globals()` could reach.
--- Left alone are `__future__`, names like `__doc__`, the usual ways to export a name (`import a as a`,
--- any import in an `__init__.py`), attributes of a class, and lines that say `# noqa`.

local ir = require "irhost"

--- The lines of a statement on which a `# noqa` covers unused imports.
---@param statement ir.Node
---@return table<integer, boolean?>
local function excused_lines(statement)
  local lines = {}
  for _, which in ipairs { "own", "all" } do
    for _, comment in ipairs(statement:comments(which)) do
      local codes = comment.text:lower():match "noqa(.*)"
      if comment.location and codes and (not codes:find "^:" or codes:find "f401") then
        lines[comment.location.line] = true
      end
    end
  end
  return lines
end

---@param alias ir.Node
---@param lines table<integer, boolean?>
---@return boolean
local function is_excused(alias, lines)
  local statement = alias.parent --[[@as ir.Node]]
  return lines[statement:location().line]
    or lines[alias:location().line]
    or statement.module == "__future__"
    or alias.asname == alias.name
    or alias.name:find "^__.*__$" ~= nil
end

---@param binding ir.Binding
---@param file ir.File
---@return boolean
local function is_exported(binding, file)
  local kind = binding.scope.kind
  return kind == "class" or (kind == "module" and file.path:find "%f[%w_]__init__%.pyi?$" ~= nil)
end

--- Thousands of imports may share a binding or a statement, so each of those is looked at once.
---@param root ir.Node
---@param file ir.File
local function check(root, file)
  local used = {}
  ---@param statement ir.Node
  local function check_statement(statement)
    local lines
    for _, alias in ipairs(statement.names) do
      local binding = alias:binding()
      if binding and used[binding] == nil then
        used[binding] = binding.is_read or binding.pinned or is_exported(binding, file)
      end
      if binding and not used[binding] then
        lines = lines or excused_lines(statement)
        if not is_excused(alias, lines) then
          alias:warn(("'%s' is imported but never used"):format(alias.asname or alias.name))
        end
      end
    end
  end
  root:walk { Import = check_statement, ImportFrom = check_statement }
end

return ir.pass {
  description = "reports imports that nothing uses",
  language = "python",
  readonly = true,
  phase = "check",
  run = check,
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
