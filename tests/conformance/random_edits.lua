--- Seeded random edits that keep a program valid, for any language. A suite's script gives the
--- language's part and returns the pass; the suite then has an outside parser judge the output.
--- `--arg seed=N` and `--arg edits=N` (for each file) steer it.
---
--- The report has a line `path TAB edits TAB line:column...` for each file, with the comments that
--- may be gone because their statement is.

local ir = require "irhost"
local pick = require "conformance.pick"

local function is_within(node, ancestor)
  while node and node ~= ancestor do
    node = node.parent
  end
  return node ~= nil
end

--- `rules` has:
---   language                         the language object
---   expressions, statements          snippets with $A for what they wrap
---   fresh                            statements to insert
---   is_value(node), is_movable(node) whether an expression or statement may be edited
---   is_optional(node)                whether an expression in a list may go, or get neighbours
---   home(node)                       nodes with the same home may trade places
---   mutations                        functions that each change a node's own fields, if they can
return function(rules)
  local language = rules.language
  local excused = {}

  local function excuse(dropped, kept)
    for node in dropped:find "Statement" do
      if not is_within(node, kept) then
        for _, which in ipairs { "all", "own" } do
          for _, comment in ipairs(node:comments(which)) do
            local at = comment.location
            if
              at
              and at.file ~= "(snippet)"
              and (which == "all" or comment.trailing or node ~= dropped)
            then
              excused[at.line .. ":" .. at.column] = true
            end
          end
        end
      end
    end
  end

  local function may_edit(node)
    return node:is "Expression" and rules.is_value(node)
      or node:is "Statement" and rules.is_movable(node)
  end

  local function is_alike(a, b)
    return a ~= b
      and b ~= ir.null
      and may_edit(b)
      and a:is "Statement" == b:is "Statement"
      and rules.home(a) == rules.home(b)
  end

  local edits = {}

  function edits.wrap(node)
    local is_statement = node:is "Statement"
    local snippet = pick(is_statement and rules.statements or rules.expressions)
    return node:replace((is_statement and language.stmt or language.expr)(snippet, { A = node }))
  end

  function edits.unwrap(node)
    local inner = {}
    for each in node:find(node:is "Statement" and "Statement" or "Expression") do
      inner[#inner + 1] = #inner < 20 and is_alike(node, each) and each or nil
    end
    local kept = inner[1] and pick(inner)
    if kept then
      excuse(node, kept)
      return node:replace(kept)
    end
  end

  function edits.swap(node, other)
    if not is_alike(node, other) or is_within(node, other) or is_within(other, node) then
      return nil
    end
    local stand_in = node:is "Statement" and language.stmt(rules.fresh[1]) or language.expr "x"
    node:replace(stand_in)
    other:replace(node)
    return stand_in:replace(other)
  end

  function edits.copy(node, other)
    if is_alike(node, other) and #other:text() < 400 then
      excuse(node)
      return node:replace(other:clone())
    end
  end

  function edits.delete(node)
    if
      node:is "Statement"
      or (node:in_list() and (node:prev() or node:next()) and rules.is_optional(node))
    then
      excuse(node)
      node:remove()
      return true
    end
  end

  function edits.insert(node)
    local fresh = node:is "Statement" and language.stmt(pick(rules.fresh))
      or node:in_list() and rules.is_optional(node) and language.expr "y"
    if fresh then
      node[pick { "insert_before", "insert_after" }](node, fresh)
    end
    return fresh
  end

  function edits.move(node)
    local next_one = node:in_list() and node:next()
    if
      next_one
      and is_alike(node, next_one)
      and (node:is "Statement" or rules.is_optional(node))
    then
      node:remove()
      next_one:insert_after(node)
      return true
    end
  end

  local names = {}
  for name in pairs(edits) do
    names[#names + 1] = name
  end

  local function run(root, file)
    math.randomseed(tonumber(ir.args.seed) * 1000003 + #root:text())
    local nodes, made, wanted = {}, 0, tonumber(ir.args.edits)
    for node in root:find "Node" do
      nodes[#nodes + 1] = node
    end
    -- Edits fall near each other, since that is where they get in each other's way.
    local at = 1
    for _ = 1, wanted * 6 do
      at = math.random(6) == 1 and math.random(#nodes) or (at + math.random(-8, 8)) % #nodes + 1
      local node, other = nodes[at], nodes[(at + math.random(-30, 30)) % #nodes + 1]
      if made < wanted and is_within(node, root) and is_within(other, root) then
        local edit = may_edit(node) and math.random(4) > 1 and edits[pick(names)]
          or pick(rules.mutations)
        local result = edit(node, other)
        made = made + (result and 1 or 0)
        nodes[#nodes + 1] = ir.kind_of(result) == "node" and result or nil
      end
    end
    local places = {}
    for place in pairs(excused) do
      places[#places + 1] = place
    end
    file:collect(("%s\t%d\t%s"):format(file.path, made, table.concat(places, " ")))
  end

  return ir.pass {
    run = run,
    report = function(lines)
      print(table.concat(lines, "\n"))
    end,
  }
end
