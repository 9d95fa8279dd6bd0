local t = require "harness"

local FOLDERS = { "", "lib/", "x y/", "lib/lib/", "lib/b[1]/", "x y/lib/", "x y/lib/b[1]/" }
local RULES = {
  "lib",
  "lib/",
  "/lib",
  "lib/*",
  "**/lib",
  "lib/**",
  "b\\[1\\]",
  "*/",
  "*",
  "a.js",
  "/a.js",
  "lib/a.js",
  "a.min.js",
  "*.js",
  "*.min.js",
  "a*",
}

local function check(ignore_files, named)
  local files = {}
  for _, folder in ipairs(FOLDERS) do
    files[folder .. "a.js"], files[folder .. "a.min.js"] = "f()", "f()"
    files[folder .. ".gitignore"] = ignore_files[folder]
  end
  local found = t.output(
    ("git init -q .; cd %s\n"):format(t.quote(named or "."))
      .. [[git ls-files --others --exclude-standard '*.js' | LC_ALL=C sort; echo =
        irhost --find 'f()' . | sed 's,^\./,,; s/:.*//' | LC_ALL=C sort]],
    files
  )
  local by_git, by_irhost = found:match "^(.*)=\n(.*)$"
  t.equal(by_irhost, by_git)
  return by_git
end

t.case("a folder's rules take back what those above it ignore", function()
  local rules = { [""] = "lib/\n*.min.js\n", ["x y/"] = "\u{FEFF}!lib\r\n" }
  t.equal(check(rules), "a.js\nx y/a.js\nx y/lib/a.js\nx y/lib/b[1]/a.js\n")
  t.equal(check(rules, "x y/lib/b[1]"), "a.js\n")
end)

t.case("random rules leave the files that git does", function()
  math.randomseed(1)
  for _ = 1, 60 do
    local ignore_files = {}
    for index = 1, 4 do
      local lines = {}
      for line = 1, math.random(0, 3) do
        lines[line] = (math.random(2) == 1 and "!" or "") .. RULES[math.random(#RULES)]
      end
      ignore_files[FOLDERS[index]] = table.concat(lines, "\n")
    end
    check(ignore_files)
  end
end)
