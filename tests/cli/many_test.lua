local t = require "harness"

local RULE = "irhost --rule 'f($A)' 'g($A)' "

t.case("a folder gives a diff that applies, less what git ignores", function()
  local run = t.shell(
    "git init -q .; chmod +x src/a.js\n"
      .. RULE
      .. "./src > d; git apply d 2>&1; cat src/*.* src/*/*",
    {
      [".gitignore"] = "dist/\n*.min.js\n",
      ["src/a.js"] = "f(1);\n",
      ["src/b c.MJS"] = "f(2);",
      ["src/d.min.js"] = "f(3);",
      ["src/e.txt"] = "f(4);",
      ["src/dist/a.js"] = "f(5);",
      ["src/node_modules/a.js"] = "f(6);",
    }
  )
  t.equal(run.out, "g(1);\ng(2);f(3);f(4);f(5);f(6);")
  t.equal(run.err, "2 changed, 0 unchanged, 0 failed\n")
end)

t.case("--check says what would change", function()
  local run = t.shell(RULE .. "--check a.js b.js", { ["a.js"] = "f(1);", ["b.js"] = "h(1);" })
  t.equal(run.out .. run.status, "1")
  t.contains(run.err, "would change a.js\n1 changed, 1 unchanged")
end)

t.case("-o mirrors a folder, and refuses a clash", function()
  local files = { ["src/a.js"] = "f(1);", ["src/x/a.js"] = "h(2);" }
  t.equal(t.output(RULE .. "-o out src; cat out/a.js out/x/a.js", files), "g(1);h(2);")
  t.contains(t.shell(RULE .. "-o out src src/x", files).err, "the same name")
end)

t.case("--files-from takes lines or NULs", function()
  local files = { ["a b.js"] = "f(1);", ["c.js"] = "f(2);", list = "\u{FEFF}a b.js\r\n\r\nc.js" }
  t.equal(
    t.output("irhost --find 'f($A)' --files-from list", files),
    "a b.js:1:1: f(1)\nc.js:1:1: f(2)\n"
  )
  t.equal(
    t.output("printf 'c.js\\0' | irhost --find 'f($A)' --files-from -", files),
    "c.js:1:1: f(2)\n"
  )
end)

t.case("a file that lacks the names is not parsed", function()
  t.equal(t.shell(RULE .. "--check .", { ["a.js"] = "not code (" }).status, 0)
end)

t.case("--write keeps modes and links, and goes on after a bad file", function()
  local run = t.shell(
    [[chmod 751 a.js; ln -s b.js soft.js; ln c.js hard.js; touch -d 2020-01-01 same.js
irhost --write --rule 'f($A)' 'f($A + 1)' bad.js a.js soft.js b.js c.js hard.js same.js || echo "status $?"
stat -c %a a.js; readlink soft.js; stat -c %h c.js; date -r same.js +%Y; cat a.js b.js hard.js bad.js; ls -A | wc -l]],
    {
      ["a.js"] = "f(1);",
      ["b.js"] = "f(2);",
      ["c.js"] = "f(3);",
      ["same.js"] = "f;",
      ["bad.js"] = "f(0); f(\n",
    }
  )
  t.equal(run.out, "status 1\n751\nb.js\n2\n2020\nf(1 + 1);f(2 + 1);f(3 + 1);f(0); f(\n7\n")
  t.contains(run.err, "bad.js:2:1: error", "3 changed, 1 unchanged, 1 failed")
end)

t.case("a file that changed on disk is not overwritten", function()
  local code = [[return function(_, file) io.open(file.path, "w"):write("f(2);"):close() end]]
  local run = t.shell(
    RULE .. "--write -e " .. t.quote(code) .. " a.js || cat a.js; ls -A",
    { ["a.js"] = "f(1);" }
  )
  t.equal(run.out, "f(2);a.js\n")
  t.contains(run.err, "changed on disk")
end)

t.case("a write that finds no room leaves the file whole", function()
  local text = ("f(1);"):rep(1000)
  local run =
    t.shell("(ulimit -f 1; " .. RULE .. "--write a.js) || ls -A; cat a.js", { ["a.js"] = text })
  t.equal(run.out, "a.js\n" .. text)
  t.contains(run.err, "cannot write it")
end)

t.case("Ctrl-C stops a script that loops for ever", function()
  local command =
    "timeout --preserve-status -k 20 -s INT 0.5 irhost --write -e 'return function() while true do end end' a.js || echo $?"
  t.equal(t.output(command, { ["a.js"] = "a;" }), "130\n")
end)

t.case("each file starts afresh, and results come in order whatever -j is", function()
  local files = {
    ["counter.lua"] = "return { n = 0 }",
    ["pass.lua"] = [[
      local counter = require "counter"
      return require("irhost").pass {
        readonly = true,
        run = function(root, file)
          counter.n, runs = counter.n + 1, (runs or 0) + 1
          print(file.path, counter.n, runs, math.random(1000000))
          file:collect { name = root.body[1].expression.name }
        end,
        report = function(values) print(#values, values[1].name, values[#values].name) end,
      }]],
  }
  for number = 100, 699 do
    files[("src/%d.js"):format(number)] = "n" .. number
  end
  local out = t.output(
    "irhost -j1 -s pass.lua src > one; irhost -j8 -s pass.lua src | cmp - one; cut -f2- one | uniq | wc -l; tail -1 one",
    files
  )
  t.equal(out, "2\n600\tn100\tn699\n")
end)

t.case("a node does not outlast its file", function()
  local files = { ["a.js"] = "a", ["b.js"] = "b" }
  t.contains(
    t.shell(
      [[irhost -j1 -e 'return function(root) print(string.kept); string.kept = root end' .]],
      files
    ).err,
    "stale"
  )
  t.contains(
    t.shell([[irhost -e 'return function(root, file) file:collect { root } end' .]], files).err,
    "not a node"
  )
end)

t.case("each repository under a folder has its own rules, whatever extensions it uses", function()
  local found = t.output(
    [[export LSAN_OPTIONS=detect_leaks=0 # libgit2 1.5 leaks as it looks for extensions
      git init -q --object-format=sha256 one
      git init -q two
      git -C two config core.repositoryformatversion 1
      git -C two config extensions.worktreeConfig true
      irhost --find 'f()' . && irhost --find 'f()' one two]],
    {
      ["one/.gitignore"] = "/b.js\n",
      ["one/a.js"] = "f()",
      ["one/b.js"] = "f()",
      ["two/.gitignore"] = "a.js\n",
      ["two/src/a.js"] = "f()",
      ["two/src/b.js"] = "f()",
    }
  )
  t.equal(found:gsub("%./", ""), ("one/a.js:1:1: f()\ntwo/src/b.js:1:1: f()\n"):rep(2))
end)

t.case("a diff applies though its paths overlap, or lead through a link", function()
  local out = t.output(
    "ln -s src link; ln src/a.js src/b.js\n"
      .. "irhost --rule 'f()' 'g()' link src src/../src/a.js | git apply; cat src/*",
    { ["src/a.js"] = "f();\n" }
  )
  t.equal(out, "g();\ng();\n")
end)

t.case("a depfile names its target as make does, and overwrites no input", function()
  local files = { ["a.js"] = "f();\n" }
  t.contains(t.output("irhost --depfile a.d -o out/ a.js; cat a.d", files), "out/a.js:")
  local run = t.shell("irhost --depfile ./a.js -o b.js a.js || cat a.js", files)
  t.equal(run.out, "f();\n")
  t.contains(run.err, "--depfile would overwrite ./a.js")
end)
