local t = require "harness"

local FILES = {
  ["src/a.js"] = "f(1);\n",
  ["name.lua"] = 'return "g"',
  ["p.lua"] = 'return require("irhost").pass { rules = { { "f($A)", require "name" .. "($A)" } } }',
}

local function watch(arguments, steps)
  t.output(
    ('%s irhost --watch %s >log 2>&1 & trap "kill $!" EXIT\n%s'):format(t.AWAIT, arguments, steps),
    FILES
  )
end

t.case("it runs again for an input, a module or the script, and outlives errors", function()
  watch(
    "-s p.lua src/a.js",
    [[
    await log '+g(1);'
    echo 'f(2);' >new && mv new src/a.js; await log '+g(2);'
    echo 'return "h"' >name.lua; await log '+h(2);'
    echo 'return {' >p.lua; await log 'irhost: failed'
    echo 'return require "later"' >p.lua; await log "module 'later' not found"
    echo 'return { Literal = function(n) n.value = 7 end }' >later.lua; await log '+f(7);'
    grep -qx 'f(2);' src/a.js]]
  )
end)

t.case("a save ends a run that would not end", function()
  watch(
    "-s p.lua src/a.js",
    [[
    await log 'irhost: done'
    echo 'io.stderr:write "spinning\n" while true do end' >name.lua; await log spinning
    echo 'return "k"' >name.lua; await log '+k(1);']]
  )
end)

t.case("a new file in a folder is taken", function()
  watch("-s p.lua src", "await log 'irhost: done'; echo 'f(3);' >src/b.js; await log '+g(3);'")
end)

t.case("what would set itself off is refused", function()
  t.contains(t.shell("irhost --watch --write -s p.lua src", FILES).err, "--watch goes with neither")
  t.contains(t.shell("timeout 60 irhost --watch -s p.lua src -o src/out/", FILES).err, "outside")
end)
