--- Runs the examples of README.md and of each page in docs/. README.md here gives the convention.

local ir = require "irhost"
local t = require "harness"

local SEPARATOR = "\30"

--- The fenced blocks of a page, as `{ info =, lines =, line = }`.
local function blocks_of(text)
  local blocks, open, number = {}, nil, 0
  for line in text:gmatch "([^\n]*)\n" do
    number = number + 1
    local indent, fence, info = line:match "^( *)(```+)%s*(.*)$"
    if not open and fence then
      open = { info = info, lines = {}, line = number, fence = fence, indent = #indent }
      blocks[#blocks + 1] = open
    elseif open and fence == open.fence and info == "" then
      open = nil
    elseif open then
      table.insert(open.lines, line:sub(open.indent + 1))
    end
  end
  return blocks
end

local function add_commands(commands, block)
  local last
  for index, line in ipairs(block.lines) do
    if last and #last.output == 0 and last.text:find "\\$" then
      last.text = last.text .. "\n" .. line
    elseif line:find "^%$ " then
      last = { text = line:sub(3), output = {}, line = block.line + index }
      commands[#commands + 1] = last
    else
      table.insert(assert(last, "a console block starts with `$ `").output, line)
    end
  end
end

--- Editors strip blanks from the ends of lines, so those do not count.
local function trimmed(text)
  return (text:gsub("[ \t]+\n", "\n"):gsub("%s+$", ""))
end

local function matches(found, expected)
  local pattern = expected:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.", ".-")
  return found:find("^" .. pattern .. "$") ~= nil
end

--- A whole chunk, an expression, or the inside of a table.
local function check_compiles(text)
  local chunk, failure = load(text, "=block")
  assert(chunk or load("return {" .. text .. "}"), failure)
end

local function check_page(page)
  local commands = {}
  for _, block in ipairs(blocks_of(t.read(t.root .. "/" .. page))) do
    local name, text = block.info:match "file=(%S+)", table.concat(block.lines, "\n") .. "\n"
    if name then
      local write = ("mkdir -p $(dirname %s) && printf %%s %s >%s"):format(
        name,
        t.quote(text),
        name
      )
      commands[#commands + 1] = { text = write, output = {}, line = block.line, is_file = true }
    elseif block.info == "console" then
      add_commands(commands, block)
    elseif block.info == "lua" then
      t.case(("%s:%d compiles"):format(page, block.line), function()
        check_compiles(text)
      end)
    end
  end
  local script = { 'cp -r "$ROOT"/{examples,passes-lua} .; exec 2>&1; set +e' }
  for _, command in ipairs(commands) do
    script[#script + 1] = ("%s\nprintf '%s%%d%s' $?"):format(command.text, SEPARATOR, SEPARATOR)
  end
  local results = t.shell(table.concat(script, "\n")).out:gmatch "(.-)\30(%d+)\30"
  for _, command in ipairs(commands) do
    local output, status = results()
    t.case(("%s:%d: %s"):format(page, command.line, command.text:match "[^\n]*"), function()
      local expected = trimmed(table.concat(command.output, "\n"))
      if not matches(trimmed(assert(output, "the shell ended early")), expected) then
        t.equal(trimmed(output), expected)
      end
      t.equal(status, not command.is_file and command.text:match "# status (%d+)$" or "0")
    end)
  end
end

local pages = ir.args.page or t.output 'cd "$ROOT"; find README.md docs -name "*.md" 2>&- || true'
for page in pages:gmatch "[^\n]+" do
  check_page(page)
end
