--- Warns of each export that no file of the program imports. A namespace import, an `import()` or a
--- `require` uses every export of its module. `--arg entry=PATH,PATH` names the files that are
--- imported from outside.

local imports = require "javascript.lib.imports"
local ir = require "irhost"
local names = require "javascript.lib.names"

local ENDINGS = { "" }
for _, index in ipairs { "", "/index" } do
  for extension in (".js .mjs .jsx .ts .tsx .mts"):gmatch "%S+" do
    ENDINGS[#ENDINGS + 1] = index .. extension
  end
end

---@class js.Module
---@field file ir.File
---@field used table<string, boolean> "*" stands for every name
---@field forwards js.Module[] by `export * from`

---@param module js.Module?
---@param name string
local function use(module, name)
  if module and not module.used[name] then
    module.used[name] = true
    for _, other in ipairs(name ~= "default" and module.forwards or {}) do
      use(other, name)
    end
  end
end

---@param modules table<string, js.Module>
---@param file ir.File
---@param source any
---@return js.Module?
local function module_named(modules, file, source)
  local text = source and source:is "Literal" and source.value
  if type(text) ~= "string" then
    return nil
  end
  local function exists(path)
    return modules[path]
  end
  -- TypeScript imports `a.ts` as "./a.js".
  local _, path = imports.resolve(file.path, text, ENDINGS, exists)
  return modules[path or select(
    2,
    imports.resolve(file.path, text:gsub("%.m?jsx?$", ""), ENDINGS, exists)
  ) or ""]
end

---@param modules table<string, js.Module>
---@param file ir.File
local function note_uses(modules, file)
  file.root:walk {
    ModuleDeclaration = function(node)
      local module = module_named(modules, file, node.source)
      for _, specifier in ipairs(node.specifiers or { node.exported and node }) do
        use(module, imports.imported_name(specifier))
      end
    end,
    ImportExpression = function(node)
      use(module_named(modules, file, node.source), "*")
    end,
    CallExpression = function(node)
      use(
        node.callee.name == "require" and module_named(modules, file, node.arguments[1]) or nil,
        "*"
      )
    end,
  }
  if file.language == "typescript" then
    file.root:walk {
      TSExternalModuleReference = function(node)
        use(module_named(modules, file, node.expression), "*")
      end,
      TSImportType = function(node)
        use(module_named(modules, file, node.source), "*")
      end,
    }
  end
end

---@param files ir.File[]
local function check(files)
  local modules = {}
  for _, file in ipairs(files) do
    modules[imports.normal(file.path)] = { file = file, used = {}, forwards = {} }
  end
  for _, file in ipairs(files) do
    for node in file.root:find "ExportAllDeclaration" do
      table.insert(
        modules[imports.normal(file.path)].forwards,
        not node.exported and module_named(modules, file, node.source) or nil
      )
    end
  end
  for path in (ir.args.entry or ""):gmatch "[^,]+" do
    use(
      modules[imports.normal(path)]
        or error(("the entry %s is not among the files"):format(path), 0),
      "*"
    )
  end
  for _, file in ipairs(files) do
    note_uses(modules, file)
  end
  for _, file in ipairs(files) do
    local used = modules[imports.normal(file.path)].used
    for _, statement in ipairs(used["*"] and {} or file.root.body) do
      for _, export in ipairs(names.exported_by(statement)) do
        if not used[export.name] then
          export.node:warn(("no file imports '%s'"):format(export.name))
        end
      end
    end
  end
end

return ir.pass {
  description = "warns of exports that no file imports",
  language = "javascript",
  readonly = true,
  phase = "check",
  whole_program = check,
  tests = {
    { "const a = 1;\n" },
    { "export const a = 1;\n", diagnostics = { "1:14: warning: no file imports 'a'" } },
  },
}
