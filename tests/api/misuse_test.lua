--- Seeded random calls in each language, most of them wrong: each gives a Lua error or leaves trees
--- that verify. $ROUNDS is how many seeds are tried, and $SEED the first.

local ir = require "irhost"
local native = require "irhost.native"
local samples = require "api.misuse_samples"
local schemas = require "irhost.schema"
local t = require "harness"

local CALLS_PER_ROUND = 300

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = word
  end
  return list
end

local function pick(list)
  list = type(list) == "string" and words(list) or list
  return list[math.random(#list)]
end

--- Every method and member of a language's nodes, but for those that report or free.
local function members_of(language)
  local names = words "parent type name value left body insert append remove"
  local module = (language.base or language.name) .. ".lib.api"
  local added = native.find_bundled(module) and require(module).members or {}
  for _, members in ipairs { native.node_methods, added } do
    for name in pairs(members) do
      names[#names + 1] = not (" error warn note free "):find(" " .. name .. " ") and name or nil
    end
  end
  return names
end

--- The state of a round: `pool` holds the nodes and lists that calls are given, and `paused` the
--- coroutines that stopped in the middle of something.
local sample, pool, paused, budget
local act

local function any()
  local roll = math.random(20)
  if roll == 1 then
    local cycle = {}
    cycle[pick { 1, "type" }] = cycle
    return cycle
  elseif roll <= 3 then
    return { pick(pool), pick(pool) }
  end
  local plain =
    { "x", "+", "", "i32", 0, 1, -1, 1.5, 1 << 40, true, ir.null, {}, "Node", "$A + $B" }
  return roll <= 8 and pick(plain) or pick(pool)
end

local function field_of(node)
  local fields = (schemas.of(sample.language)[node.type] or {}).fields or {}
  return #fields > 0 and math.random(4) > 1 and pick(fields).name
    or pick(math.random(3) == 1 and "operands results regions successors" or sample.members)
end

local function snippet(a, b)
  local goal = rawget(sample.language, pick "expr stmt") or error "no snippets"
  return goal(pick(sample.snippets), { A = a, B = b })
end

--- What a traversal calls: it edits, fails, pauses, or gives something to put in the node's place.
local function meddle(node)
  local roll = math.random(12)
  if roll == 1 then
    error "in the middle"
  elseif roll == 2 then
    coroutine.yield()
  elseif roll <= 4 then
    return pick { any(), any(), ir.skip, ir.stop }
  elseif roll <= 7 then
    act(pick { node, node.parent or node, pick(pool) })
  end
end

local TRAVERSALS = {
  function(node)
    node:walk { Node = { [pick "enter leave"] = meddle } }
  end,
  function(node)
    node[pick "map foreach"](node, "Node", meddle)
  end,
  function(node)
    for found in node:find(math.random(2) == 1 and "Node" or pick(sample.snippets)) do
      meddle(found)
    end
  end,
  function(node)
    local function map(each, _, _, inherited)
      meddle(each)
      return inherited()
    end
    ir.mapset({ Node = map }, { extends = sample.language }):render(node)
  end,
}

local ACTIONS = {
  function(node)
    return node[pick(sample.members)](node, any(), any())
  end,
  function(node)
    return node[pick "replace remove insert_before insert_after clone"](node, any())
  end,
  function(node)
    return node[field_of(node)]
  end,
  function(node)
    node[field_of(node)] = math.random(8) > 1 and any() or nil
  end,
  function(node) -- a cycle
    local above = node.parent.parent or node.parent
    node[field_of(node)] = pick { node, above, { above } }
  end,
  function(node)
    local list, index = node[field_of(node)], math.random(0, 3)
    local function assign()
      list[index] = any()
    end
    return pick { table.insert, table.remove, list.insert, list.remove, assign }(list, index, any())
  end,
  function(node)
    local made = pick(schemas.of(sample.language).types)
    local fields = {}
    for _, field in ipairs(made.fields) do
      fields[field.name] = math.random(4) > 1 and pick { node, any() } or nil
    end
    return sample.language[made.name](fields)
  end,
  function(node)
    return sample.language[pick(sample.functions)](pick { node, any() }, any(), any())
  end,
  function(node)
    return snippet(node, any())
  end,
  function(node)
    return node:replace(snippet(node, any()))
  end,
  function(node)
    node:binding():rename(pick "p q r")
  end,
  function(node)
    paused[#paused + 1] = coroutine.create(pick(TRAVERSALS))
    coroutine.resume(paused[#paused], node)
  end,
  function()
    pick { coroutine.resume, coroutine.resume, coroutine.close }(
      paused[#paused - math.random(0, 2)]
    )
  end,
  function(node) -- stale handles
    local frees_whole_tree = math.random(30) == 1
    while frees_whole_tree and node.parent do
      node = node.parent
    end
    node:free()
  end,
}

function act(node)
  budget = budget - 1
  assert(budget > 0, "the round is over")
  local done, result = pcall(pick(ACTIONS), node)
  pool[#pool + 1] = done and ir.kind_of(result) and result or nil
end

local function round(seed)
  math.randomseed(seed)
  pool, paused, budget = {}, {}, CALLS_PER_ROUND
  local roots = {}
  -- Two trees of the language, and a few nodes of another.
  for index, each in ipairs { sample, sample, pick(samples) } do
    roots[index] = each.language.parse(each.program)
    for node in roots[index]:find "Node" do
      pool[#pool + 1] = (index < 3 or math.random(4) == 1) and node or nil
    end
  end
  while budget > 1 do
    pcall(act, pick(pool))
  end
  for _, root in ipairs(roots) do
    if pcall(native.node_methods.field, root) then -- it is not stale
      native.verify(root)
      t.equal(type(root:text()), "string")
      -- Rendering makes the repairs that printing a file does.
      local own = ir.mapset({}, { extends = sample.language })
      pcall(own.render, own, root)
      native.verify(root)
      pcall(root.free, root) -- unless it has since been put in another tree
    end
  end
end

local first, rounds = tonumber(os.getenv "SEED" or 1), tonumber(os.getenv "ROUNDS" or 100)
for _, each in ipairs(samples) do
  sample = each
  sample.members = members_of(sample.language)
  for seed = first, first + rounds - 1 do
    t.case(("%s, seed %d"):format(sample.language.name, seed), function()
      round(seed)
    end)
  end
end
