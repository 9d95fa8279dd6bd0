--- Replaces some calls of `os.path` by `pathlib`, and adds the import where a file needs it.
---     irhost --script examples/python/use_pathlib.lua examples/python/backup.py

local ir = require "irhost"
local py = ir.language "python"

local METHODS = { exists = "exists", isdir = "is_dir", isfile = "is_file" }

return {
  Call = function(node)
    local found = node:match "os.path.$TEST($PATH)"
    if not found or not METHODS[found.TEST] then
      return nil
    end
    local class = py.add_import(node, "pathlib", "Path")
    return py.expr(
      "$CLASS($PATH).$METHOD()",
      { CLASS = class, PATH = found.PATH, METHOD = METHODS[found.TEST] }
    )
  end,
}
