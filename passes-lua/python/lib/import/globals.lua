--- What the names of a module stand for. Only a name that the module binds once, at its top level and
--- with no `global` statement anywhere, has one meaning for all time.

local ir = require "irhost"
local set_of = require "irhost.set_of"
local types = require "mlir.lib.basicpy.types"

local M = {}

local BUILTINS = set_of "abs bool float int max min pow range round"

--- One of: a function, a constant's expression, something imported, or why the name cannot be used.
---@class import.Global
---@field func? import.Source
---@field value? ir.Node
---@field path? string such as "math.sqrt"
---@field fault? string

---@class import.Source
---@field node ir.Node a FunctionDef
---@field symbol string
---@field globals import.Globals
---@field is_live? boolean its decorators have run, and its defaults are globals: see live.lua

---@class import.Globals
---@field root ir.Node
---@field names table<string, import.Global?>
---@field functions import.Source[]
---@field turns table<string|ir.Node, integer?> the number of each statement, and of the first that sets a name
---@field has_all_of_math? boolean by `from math import *`
---@field unknown_star? string the module of any other `import *`, or of one that may not run
---@field lines? string[]
local Globals = {}
Globals.__index = Globals

--- Calls `bind` for each name that a statement binds in its own scope.
---@param statement ir.Node
---@param bind fun(name: string)
function M.each_binding(statement, bind)
  local function named(node)
    if node.name then
      bind(node.name)
    end
    if node:is "Function" then
      for in_default in node.args:find "NamedExpr" do
        bind(in_default.target.id)
      end
    end
    return (node:is "Function" or node:is "ClassDef") and ir.skip or nil
  end
  statement:walk {
    Name = function(node)
      if node.ctx ~= "Load" and not node.parent:is "comprehension" then
        bind(node.id)
      end
    end,
    alias = function(node)
      bind(node.asname or node.name:match "^[^.]*")
    end,
    Function = { enter = named },
    ClassDef = { enter = named },
    ExceptHandler = named,
    MatchAs = named,
    MatchStar = named,
    MatchMapping = function(node)
      if node.rest then
        bind(node.rest)
      end
    end,
  }
end

---@param names table<string, import.Global?>
---@param target ir.Node
---@param value ir.Node
local function add_constants(names, target, value)
  if target:is "Name" then
    names[target.id] = { value = value }
  elseif target.elts and value.elts and #target.elts == #value.elts then
    for index, item in ipairs(target.elts) do
      add_constants(names, item, value.elts[index])
    end
  end
end

---@param statement ir.Node an ImportFrom
---@return string
local function module_of(statement)
  return ("."):rep(statement.level) .. (statement.module or "")
end

--- `import *` may replace any name above it. A module by its own name is taken to stay the same.
---@param module string
function Globals:doubt_definitions(module)
  for name, global in next, self.names do
    if not global.fault and global.path ~= name and global.path ~= module .. "." .. name then
      self.names[name] = { fault = ("might be replaced by `from %s import *`"):format(module) }
    end
  end
end

--- After `math.pi = 3`, nothing of that module is what it seems.
function Globals:doubt_changed_math()
  local is_changed = false
  for attribute in self.root:find "Attribute" do
    local global = attribute.ctx ~= "Load" and self.names[attribute.value.id or ""]
    global = global and global.value and self.names[global.value.id or ""] or global
    local binding = global and global.path == "math" and attribute.value:binding()
    is_changed = is_changed or binding and binding.scope.kind == "module" or false
  end
  for name, global in next, is_changed and self.names or {} do
    if (global.path or ""):find "^math%f[.\0]" then
      self.names[name] = { fault = "is not constant: the module assigns to an attribute of math" }
    end
  end
end

---@param statement ir.Node
function Globals:add(statement)
  local names = self.names
  if statement:is "FunctionDef" or statement:is "AsyncFunctionDef" then
    local source = { node = statement, symbol = statement.name, globals = self }
    names[statement.name], self.functions[#self.functions + 1] = { func = source }, source
  elseif statement:is "Assign" then
    for _, target in ipairs(statement.targets) do
      add_constants(names, target, statement.value)
    end
  elseif statement:is "AnnAssign" and statement.value then
    add_constants(names, statement.target, statement.value)
  elseif statement:is "Import" or statement:is "ImportFrom" then
    local prefix = statement:is "Import" and "" or module_of(statement) .. "."
    for _, alias in ipairs(statement.names) do
      local own = alias.asname or alias.name:match "^[^.]*"
      names[own] = { path = prefix .. (alias.asname and alias.name or own) }
      if own == "*" then
        self:doubt_definitions(module_of(statement))
      end
    end
  end
end

--- Reads the top level of a module. `ignored` is a statement to pass over.
---@param root ir.Node
---@param ignored? ir.Node
---@return import.Globals
function M.new(root, ignored)
  local self = setmetatable({ root = root, names = {}, functions = {}, turns = {} }, Globals)
  local counts = {}
  for turn, statement in ipairs(root.body) do
    if statement ~= ignored then
      self.turns[statement] = turn
      self:add(statement)
      M.each_binding(statement, function(name)
        local path = (statement:is "Import" or statement:is "ImportFrom") and self.names[name].path
        counts[name], self.turns[name] = counts[name] or { total = 0 }, self.turns[name] or turn
        if not path or not counts[name][path] then
          counts[name].total, counts[name][path or "other"] = counts[name].total + 1, true
        end
      end)
    end
  end
  for name, count in next, counts do
    if count.total > 1 or not self.names[name] then
      self.names[name] =
        { fault = "is not a constant: the module must set it once, at its top level" }
    end
  end
  for statement in root:find "ImportFrom" do
    if statement.names[1].name == "*" then
      local module = module_of(statement)
      if module == "math" and statement.parent == root then
        self.has_all_of_math = true
      else
        self.unknown_star = module
      end
    end
  end
  self:doubt_changed_math()
  for statement in root:find "Global" do
    for _, name in ipairs(statement.names) do
      self.names[name] = { fault = "is not a constant: a function declares it global" }
    end
  end
  return self
end

--- The number of the statement that holds a constant's value or a default.
---@param node ir.Node
---@return integer?
function Globals:turn_of(node)
  return self.turns[node:ancestor "Statement"]
end

--- What a name that is not local stands for. A built-in is a path too: "builtins.abs".
---@param node ir.Node
---@param name string
---@param turn? integer of the statement that is running, if the module is still loading
---@return import.Global
function Globals:find(node, name, turn)
  local found = self.names[name]
  if not found and self.unknown_star then
    types.refuse(node, ("'%s' might come from `from %s import *`"):format(name, self.unknown_star))
  end
  if found and found.fault then
    types.refuse(node, ("'%s' %s"):format(name, found.fault))
  end
  if turn and (self.turns[name] or 0) >= turn then
    types.refuse(node, ("'%s' is used before the module sets it"):format(name))
  end
  for builtin in pairs(turn and found and found.func and BUILTINS or {}) do
    if (self.turns[builtin] or 0) >= turn then
      types.refuse(node, ("'%s' is called before the module replaces '%s'"):format(name, builtin))
    end
  end
  local is_builtin = BUILTINS[name] and name ~= "pow" -- which math has too
  return found
    or { path = (self.has_all_of_math and not is_builtin and "math." or "builtins.") .. name }
end

--- CPython's column of a place: in bytes, from 0.
---@param at ir.Location
---@return integer
function Globals:column(at)
  if not self.lines then
    local text, line = self.root:text(), self.root:location().line
    self.lines = {}
    for each in (text:find "[\128-\255]" and text:gsub("\r\n?", "\n") .. "\n" or ""):gmatch "(.-)\n" do
      self.lines[line], line = each:gsub("^\u{FEFF}", ""), line + 1
    end
  end
  local text = self.lines[at.line]
  return (text and utf8.len(text) and utf8.offset(text, at.column) or at.column) - 1
end

return M
