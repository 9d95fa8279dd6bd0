--- Times one feature of the API, `--arg feature=NAME`, over a file. Prints how many operations it
--- made, and their seconds. `--arg pattern=` and `--arg new=` give a rule of the file's language.

local ir = require "irhost"

-- For each language: a common type, a field of it that holds a name, a type with a list, and that list.
local SCRIPT = { "Identifier", "name", "CallExpression", "arguments" }
local SUBJECTS = {
  javascript = SCRIPT,
  typescript = SCRIPT,
  python = { "Name", "id", "Call", "args" },
  firrtl = { "Reference", "name", "DoPrim", "args" },
  mlir = { "Value", "name", "arith.addi", "operands" },
  json = { "Name", "name", "Function", "body" },
  tiny = { "Name", "name", "Block", "body" },
}

local function all(root, what)
  local nodes, captures = {}, {}
  for node, found in root:find(what) do
    nodes[#nodes + 1], captures[#nodes + 1] = node, found
  end
  return nodes, captures
end

--- Each makes ready, and gives the number of operations and a function that makes them.
local features = {}

local function each(nodes, action)
  return #nodes,
    function()
      for index = 1, #nodes do
        action(nodes[index], index)
      end
    end
end

local function whole(root, action)
  return #all(root, "Node"), action
end

function features.walk(root)
  return whole(root, function()
    root:walk { Node = function() end }
  end)
end

function features.read(root, _, kind, field)
  return each(all(root, kind), function(node)
    return node[field]
  end)
end

function features.write(root, _, kind, field)
  return each(all(root, kind), function(node, index)
    node[field] = "n" .. index % 1000
  end)
end

function features.list(root, _, _, _, owner, list)
  local nodes, items = all(root, owner), 0
  local _, run = each(nodes, function(node)
    for _ in ipairs(node[list]) do
      items = items + 1
    end
  end)
  run()
  return items, run
end

function features.map(root)
  local function descend(node)
    return node:map("Node", descend)
  end
  return whole(root, function()
    descend(root)
  end)
end

function features.find(root)
  return whole(root, function()
    all(root, ir.args.pattern)
  end)
end

function features.match(root)
  return each(all(root, "Node"), function(node)
    return node:match(ir.args.pattern)
  end)
end

function features.text(root, _, _, _, owner)
  return each(all(root, owner), root.text)
end

function features.location(root)
  return each(all(root, "Node"), root.location)
end

function features.construct(root, language, kind, field)
  local nodes = all(root, language.name == "mlir" and "arith.addi" or kind)
  return each(nodes, function(node)
    if language.name == "mlir" then
      return language.op("arith.subi", { operands = node.operands, types = { "i32" } })
    end
    return language[kind] { [field] = "fresh" }
  end)
end

function features.snippet(root, language)
  local _, captures = all(root, ir.args.pattern)
  return each(captures, function(found)
    return language.expr(ir.args.new, found)
  end)
end

function features.scopes(root, _, kind)
  return each(all(root, kind), root.binding)
end

function features.cfg(root)
  return each(all(root, "Function"), root.cfg)
end

function features.render(root, _, kind, field)
  local set = ir.mapset { [kind] = "<{" .. field .. "}>" }
  return each(all(root, kind), function(node)
    return set:render(node)
  end)
end

return function(root, file)
  local language = ir.language(file.language)
  local count, run =
    features[ir.args.feature](root, language, table.unpack(SUBJECTS[file.language]))
  collectgarbage()
  local start = os.clock()
  run()
  print(count, os.clock() - start)
end
