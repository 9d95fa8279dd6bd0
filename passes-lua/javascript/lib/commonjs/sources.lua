--- What `require` loads in Node.js, and how `import` must spell that.

local imports = require "javascript.lib.imports"
local ir = require "irhost"
local set_of = require "irhost.set_of"

local M = {}

local BUILT_IN = set_of [[
  assert assert/strict async_hooks buffer child_process cluster crypto dgram dns dns/promises events
  fs fs/promises http http2 https module net os path path/posix path/win32 perf_hooks process
  querystring readline readline/promises stream stream/consumers stream/promises stream/web
  string_decoder timers timers/promises tls tty url util util/types v8 vm worker_threads zlib
]]

--- In the order that `require` tries them.
local ENDINGS = { "", ".js", ".json", ".node", "/package.json", "/index.js" }

local DEEPEST_FOLDER = 32

local NO_SCRIPT = "this does not name a JavaScript file or a package"

---@param source string
---@return boolean
function M.is_built_in(source)
  return BUILT_IN[source] or source:find "^node:" ~= nil
end

---@param path string
---@return boolean
local function is_file(path)
  local handle = io.open(path, "rb")
  local readable = handle and select(2, handle:read(0)) == nil
  return handle ~= nil and handle:close() and readable or false
end

--- The `package.json` of an installed package.
---@param from string the path of the file that wants it
---@param name string
---@return ir.Node?
local function manifest_of(from, name)
  local folder = from:match "^.*/" or ""
  for level = 0, DEEPEST_FOLDER do
    local path = ("%s%snode_modules/%s/package.json"):format(folder, ("../"):rep(level), name)
    local handle <close> = io.open(path, "rb")
    if handle then
      local is_json, root = pcall(ir.language("json").parse, handle:read "a")
      return is_json and root or nil
    end
  end
end

--- Why `import` would not give what `require` does.
---@param manifest ir.Node
---@return string?
local function obstacle_in(manifest)
  local exports = manifest:get "exports"
  local text = ir.kind_of(exports) == "node" and exports:text() or ""
  if manifest:get "type" == "module" or text:find '"import"%s*:' or text:find '"require"%s*:' then
    return "this package gives an import another file, which may have no default export"
  end
  local main = tostring(exports or manifest:get "main")
  return (main:find "%.json$" or main:find "%.node$") and NO_SCRIPT or nil
end

--- The source as an import must spell it, which adds no extension and reads no JSON.
---@param from string the path of the file that has the `require`
---@param source string
---@return string? spelling
---@return string? obstacle
---@return string? path of the file, for a relative source
function M.for_import(from, source)
  if M.is_built_in(source) then
    return source
  elseif source:find "^%." then
    local ending, path = imports.resolve(from, source, ENDINGS, is_file)
    local spelling = ending and source:gsub("/$", "") .. ending or ""
    if not spelling:find "%.c?js$" then
      return nil, NO_SCRIPT
    end
    return spelling, nil, path
  end
  local package = source:match "^@[^/]+/[^/]+" or source:match "^[^/]+"
  local manifest = package == source and manifest_of(from, package)
  local obstacle = package ~= source and not source:find "%.c?js$" and NO_SCRIPT
    or manifest and obstacle_in(manifest)
  return not obstacle and source or nil, obstacle or nil
end

return M
