--- `--repl`: a pass that reads Lua, runs it and prints what it gives.

local complete = require "irhost.complete"
local ir = require "irhost"
local languages = require "irhost.language"
local native = require "irhost.native"
local passes = require "irhost.pass"

local M = {}

local MOST_LINES, MOST_ITEMS, WIDEST = 20, 40, 72

--- A value on one line.
---@param value any
---@return string
local function brief(value)
  if native.kind_of(value) == "node" then
    local text = value:text()
    local cut = utf8.offset(text, WIDEST + 1)
    local shown = text:sub(1, (cut or 0) - 1):match "[^\r\n]*"
    return ("%s: %s%s"):format(value, shown, #shown < #text:gsub("[\r\n]+$", "") and " ..." or "")
  end
  return type(value) == "string" and (("%q"):format(value):gsub("\\\n", "\\n")) or tostring(value)
end

--- A node as its type, place and text; a list or a table as a line for each item.
---@param value any
---@return string
local function show(value)
  local kind, lines = native.kind_of(value) or type(value), {}
  if kind == "node" then
    for line in value:text():gmatch "([^\r\n]*)\r?\n?" do
      lines[#lines + 1] = #lines < MOST_LINES and "  " .. line
        or #lines == MOST_LINES and "  ..."
        or nil
    end
    return ("%s\n%s"):format(value, table.concat(lines, "\n"))
  elseif kind ~= "list" and kind ~= "table" then
    return tostring(value)
  end
  for key, item in pairs(value) do
    if #lines == MOST_ITEMS then
      lines[#lines + 1] = "  ..."
      break
    end
    local name = type(key) == "string" and key or "[" .. brief(key) .. "]"
    lines[#lines + 1] = ("  %s = %s"):format(name, brief(item))
  end
  return lines[1] and "{\n" .. table.concat(lines, "\n") .. "\n}" or "{}"
end

---@return string?
local function history_file()
  local state, home = os.getenv "XDG_STATE_HOME", os.getenv "HOME"
  state = state ~= "" and state or home and home .. "/.local/state"
  return state and state .. "/irhost/history"
end

--- Reads lines until they make an expression or statements. Gives nothing at the end of the input.
---@param read fun(prompt: string): string?
---@param globals table
---@return function? chunk
---@return string? failure
local function read_chunk(read, globals)
  local text = read "> "
  while text do
    local chunk, unfinished = load("return " .. text, "=stdin", "t", globals)
    local failure
    if not chunk then
      -- A local would end with its line.
      chunk, failure = load(text:gsub("^%s*local%s+(%a[^\n]*[=(])", "%1"), "=stdin", "t", globals)
    end
    local goes_on = not chunk and (failure .. "\n" .. unfinished .. "\n"):find "<eof>\n"
    local more = goes_on and read ">> "
    if not more then
      return chunk, failure
    end
    text = text .. "\n" .. more
  end
end

---@param chunk function
---@param globals table
local function evaluate(chunk, globals)
  local results = table.pack(chunk())
  for index = 1, results.n do
    print(show(results[index]))
  end
  if results.n > 0 then
    globals._ = results[1]
  end
end

---@param file ir.File?
local function converse(file)
  local language = file and languages.named(file.language)
  local globals = setmetatable(
    { ir = ir, file = file, root = file and file.root, language = language },
    { __index = package.loaded._G }
  )
  local is_terminal = native.open_terminal(history_file())
  local function offers(line)
    return complete.offers(line, globals, language)
  end
  local function read(prompt)
    if is_terminal then
      return native.read_line(prompt, offers)
    end
    return io.stdin:read()
  end
  if is_terminal then
    print(
      ("%s set. Tab completes; Ctrl-D ends."):format(
        file and "`root`, `file`, `language` and `ir` are" or "`ir` is"
      )
    )
  end
  io.stdout:write(native.take_diagnostics())
  local chunk, failure = read_chunk(read, globals)
  while chunk or failure do
    if chunk then
      local done, cause = pcall(evaluate, chunk, globals)
      failure = not done and tostring(cause) or nil
    end
    io.stdout:write(native.take_diagnostics(), failure and "error: " .. failure .. "\n" or "")
    chunk, failure = read_chunk(read, globals)
  end
  io.stdout:write(is_terminal and "\n" or "")
end

--- With no input there is no `run`, so the `report` opens the prompt.
---@return ir.Pass
function M.pass()
  return passes.new {
    run = function(_, file)
      converse(file)
    end,
    report = not native.has_input() and function()
      converse(nil)
    end or nil,
  }
end

return M
