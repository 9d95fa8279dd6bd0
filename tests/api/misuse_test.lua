--- Seeded random calls, most of them wrong: each gives a Lua error or leaves trees that verify.

local ir = require "irhost"
local native = require "irhost.native"
local t = require "harness"
local js = ir.language "javascript"

local PROGRAM = [[
// note
import a, { b } from "m";
function f(x, { y = 1 }, ...z) { l: for (const i of x) { if (i) break l; else g(i?.j, `t${y}`); } return (x, z); }
class C extends a { static p = <b k="v">text{b}</b>; m() { try { super.m([1, , 2]); } catch (e) { /* c */ } } }
]]

local FIELDS =
  "body left right test name value operator arguments expression id params init elements callee key computed kind"
local METHODS =
  [[replace remove insert_before insert_after clone text equals scope binding cfg comments add_comment
  match is ancestor location prev next precedes free append insert]]

local function pick(list)
  if type(list) == "string" then
    local words = {}
    for word in list:gmatch "%S+" do
      words[#words + 1] = word
    end
    list = words
  end
  return list[math.random(#list)]
end

local function round(seed)
  math.randomseed(seed)
  local roots, pool = { js.parse(PROGRAM), js.parse(PROGRAM) }, {}
  for _, root in ipairs(roots) do
    for node in root:find "Node" do
      pool[#pool + 1] = node
    end
  end
  local function any()
    local others =
      { "x", "+", 1, true, ir.null, {}, { pick(pool), pick(pool) }, "Expression", "$A + $B" }
    return math.random(4) > 1 and pick(pool) or pick(others)
  end
  local act
  local actions = {
    function(node)
      return node[pick(METHODS)](node, any(), any())
    end,
    function(node)
      return node[pick(FIELDS)]
    end,
    function(node)
      node[pick(FIELDS)] = any()
    end,
    function(node)
      return js[pick "expr stmt"](
        pick { "f($A, $B)", "$A", "$A + $A", "[$$$A]", "{ $A; $B }" },
        { A = node, B = any() }
      )
    end,
    function(node)
      return node:replace(js.expr("g($A, $B)", { A = node, B = any() }))
    end,
    function(node)
      node:binding():rename(pick "p q r")
    end,
    function(node)
      local left = 3
      coroutine.wrap(node.walk)(node, {
        Node = {
          [pick "enter leave"] = function()
            left = left - 1
            return left < 0 and (coroutine.yield() or ir.stop)
              or math.random(3) == 1 and any()
              or act()
          end,
        },
      })
    end,
  }
  local budget = 300
  function act()
    budget = budget - 1
    local done, result = pcall(budget > 0 and pick(actions) or error, pick(pool))
    pool[#pool + 1] = done and ir.kind_of(result) and result or nil
  end
  while budget > 0 do
    act()
  end
  for _, root in ipairs(roots) do
    if pcall(function()
      return root.type
    end) then
      native.verify(root)
      t.equal(type(root:text()), "string")
    end
  end
end

for seed = 1, tonumber(os.getenv "ROUNDS" or 150) do
  t.case("seed " .. seed, function()
    round(seed)
  end)
end
