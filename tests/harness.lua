--- What the Lua tests share. A test file is a script that calls `case` for each behaviour.
--- Run one with `./dev test -R NAME`.

local ir = require "irhost"

local M = { root = ir.args.root }

local count, failures = 0, 0

function M.case(name, body)
  count = count + 1
  local passed, failure = xpcall(body, debug.traceback)
  if not passed then
    failures = failures + 1
    print(
      ("FAILED: %s\n%s\n"):format(
        name,
        tostring(failure):gsub("\n\t%[C%]: in function 'xpcall'.*", "")
      )
    )
  end
end

function M.finish()
  print(("%d cases, %d failed"):format(count, failures))
  assert(count > 0 and failures == 0, "some cases failed")
end

function M.equal(found, expected)
  if found ~= expected then
    error(("expected:\n%s\nfound:\n%s"):format(tostring(expected), tostring(found)), 2)
  end
end

function M.contains(text, ...)
  for _, fragment in ipairs { ... } do
    if not tostring(text):find(fragment, 1, true) then
      error(("expected to find '%s' in:\n%s"):format(fragment, text), 2)
    end
  end
end

--- `body` must raise an error that holds each fragment.
function M.fails(body, ...)
  local passed, failure = pcall(body)
  if passed then
    error("expected an error", 2)
  end
  M.contains(failure, ...)
end

function M.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

function M.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

--- Runs bash commands in a new folder that holds `files`, with `irhost` on the path and $ROOT set
--- to the checkout. They stop at the first failure. Gives `{ out =, err =, status = }`.
function M.shell(commands, files)
  local top = os.tmpname()
  local folders = { M.quote(top .. "/work") }
  for path in pairs(files or {}) do
    folders[#folders + 1] = M.quote((top .. "/work/" .. path):match "^(.*)/")
  end
  assert(os.remove(top) and os.execute("mkdir -p " .. table.concat(folders, " ")))
  for path, text in pairs(files or {}) do
    write(top .. "/work/" .. path, text)
  end
  write(top .. "/script", commands)
  local _, _, status = os.execute(
    ('cd %s/work && PATH=%s:"$PATH" ROOT=%s NO_COLOR=1 bash -eo pipefail ../script </dev/null >../out 2>../err'):format(
      M.quote(top),
      M.quote(ir.args.irhost:match "^(.*)/"),
      M.quote(M.root)
    )
  )
  local result = { out = M.read(top .. "/out"), err = M.read(top .. "/err"), status = status }
  os.execute("rm -rf " .. M.quote(top))
  assert(not result.err:find "Sanitizer" and not result.err:find "runtime error:", result.err)
  return result
end

--- The standard output of commands that must succeed.
function M.output(commands, files)
  local result = M.shell(commands, files)
  if result.status ~= 0 then
    error(("status %d:\n%s"):format(result.status, result.err), 2)
  end
  return result.out
end

--- What `irhost ARGUMENTS... in.EXTENSION` prints for `input`.
function M.transform(extension, input, ...)
  local words = { "irhost" }
  for _, word in ipairs { ... } do
    words[#words + 1] = M.quote(word)
  end
  return M.output(table.concat(words, " ") .. " in." .. extension, { ["in." .. extension] = input })
end

--- A case for each row `{ name, input, pattern, replacement, expected }`.
function M.rules(extension, rows)
  for _, row in ipairs(rows) do
    M.case(row[1], function()
      M.equal(M.transform(extension, row[2], "--rule", row[3], row[4]), row[5])
    end)
  end
end

--- A case for each row `{ name, input, code, expected }`. The code sees `ir` and `root`.
function M.edits(extension, rows, prelude)
  for _, row in ipairs(rows) do
    M.case(row[1], function()
      local code = ("%s return function(root) %s end"):format(prelude or "", row[3])
      M.equal(M.transform(extension, row[2], "-e", code), row[4])
    end)
  end
end

--- A shell function: `await FILE TEXT [COUNT]` waits until that many lines of the file hold the text.
M.AWAIT = [[
await() {
  for _ in $(seq 1200); do
    [ "$(grep -cF -- "$2" "$1" 2>/dev/null)" -ge "${3:-1}" ] 2>/dev/null && return
    sleep 0.05
  done
  echo "no '$2' in: $(cat "$1")" >&2
  return 1
}
]]

--- A case for each of a bundled pass's own `tests`.
function M.bundled(name, extension)
  local tests = require((name:gsub("-", "_"))).tests
  assert(#tests > 0, name .. " has no tests")
  for index, test in ipairs(tests) do
    M.case(("%s, test %d"):format(name, index), function()
      local run = M.shell(
        ("irhost --pass %s in.%s"):format(name, extension),
        { ["in." .. extension] = test[1] }
      )
      M.equal(run.out, test[2] or "")
      M.equal(select(2, run.err:gsub("%f[^\n\0]in%.", "")), #(test.diagnostics or {}))
      M.contains(run.err, table.unpack(test.diagnostics or {}))
    end)
  end
end

return M
