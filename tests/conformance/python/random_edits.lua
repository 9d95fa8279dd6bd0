--- Python's part of ../random_edits.lua.

local ir = require "irhost"
local pick = require "conformance.pick"
local py = ir.language "python"

local function is_value(node)
  local is_index = node:is "Tuple" and node:field() == "slice"
  return not (
    node.ctx and node.ctx ~= "Load"
    or node:is "Starred"
    or node:is "Slice"
    or is_index
    or node:ancestor "Pattern"
  )
end

local PLAIN_LISTS = { elts = true, ifs = true, decorator_list = true, bases = true }

local function is_optional(node)
  local parent = node.parent
  return PLAIN_LISTS[node:field()] or parent:is "Call" or parent:is "BoolOp"
end

local ARITHMETIC = "Add Sub Mult MatMult Div Mod Pow LShift RShift BitOr BitXor BitAnd FloorDiv"
local OPERATORS = {
  BinOp = ARITHMETIC,
  AugAssign = ARITHMETIC,
  BoolOp = "And Or",
  UnaryOp = "Invert Not UAdd USub",
}
local NAMES =
  { Name = "id", Attribute = "attr", FunctionDef = "name", ClassDef = "name", arg = "arg" }
local OPTIONAL = {
  Return = "value",
  AnnAssign = "value",
  Assert = "msg",
  Yield = "value",
  FunctionDef = "returns",
  match_case = "guard",
}

local function toggle(node, field, value)
  node[field] = not node[field] and value or nil
  return true
end

local function insert(list, item)
  list:insert(math.random(#list + 1), item)
  return true
end

local function insert_pair(keys, key, values, value)
  local at = math.random(#keys + 1)
  keys:insert(at, key)
  values:insert(at, value)
  return true
end

local mutations = {
  function(node)
    if OPERATORS[node.type] and not node:ancestor "Pattern" then
      node.op = pick(OPERATORS[node.type])
      return true
    elseif node:is "Compare" then
      node.ops[math.random(#node.ops)] = pick "Eq Lt IsNot NotIn In"
      return insert_pair(node.ops, pick "Is GtE", node.comparators, py.expr "a or b")
    end
  end,
  function(node)
    if NAMES[node.type] then
      node[NAMES[node.type]] = node[NAMES[node.type]] .. math.random(1000)
      return true
    end
  end,
  function(node)
    if node:is "Constant" and not node:ancestor "Pattern" then
      local values = { 'it\'s "\n\\{}"', "", "é", -1, 0.5, 7, true, ir.null }
      node.value = values[math.random(node:is "Expression" and #values or 3)]
      return true
    elseif node:is "FormattedValue" then
      node.conversion = tonumber(pick "-1 114 115")
      return true
    elseif node:is "JoinedStr" then
      return insert(node.values, py.expr(pick "{1} 'x' d['k'] lambda:0"))
    end
  end,
  function(node)
    if OPTIONAL[node.type] then
      return toggle(node, OPTIONAL[node.type], py.expr "a, b")
    elseif node:is "Slice" then
      return toggle(node, pick "lower upper step", py.expr "c := 1")
    elseif node:is "withitem" then
      return toggle(node, "optional_vars", py.expr "a, b")
    elseif node:is "alias" and node.name ~= "*" then
      return toggle(node, "asname", "other")
    elseif node:is "ExceptHandler" and node.type_ then
      return toggle(node, "name", "error")
    elseif node:is "comprehension" then
      return insert(node.ifs, py.expr "a if b else c")
    end
  end,
  function(node)
    if node:is "If" or node:is "Loop" or node:is "Try" and node.handlers[1] then
      return insert(node.orelse, py.stmt(pick "z() if(z):y()"))
    elseif node:is "Try" then
      return insert(node.handlers, py.handler "except Z:\n  z()")
    elseif node:is "FunctionDef" or node:is "ClassDef" then
      return insert(node.decorator_list, py.expr "cache")
    elseif node:is "With" then
      return insert(node.items, py.withitem { context_expr = py.expr "a, b" })
    elseif node:is "Match" then
      return insert(node.cases, py.case "case 1 | 2:\n  z()")
    end
  end,
  function(node)
    if node:is "Call" then
      insert(node.keywords, py.keyword { arg = "key", value = py.expr "yield" })
      return insert(node.args, py.expr(pick "*rest a"))
    elseif node:is "Dict" and #node.keys > 0 and math.random(2) == 1 then
      local at = math.random(#node.keys)
      node.keys:remove(at)
      node.values:remove(at)
      return true
    elseif node:is "Dict" then
      local key = math.random(2) == 1 and ir.null or py.expr "'k'"
      return insert_pair(node.keys, key, node.values, py.expr "a or b")
    elseif node:is "Assign" then
      return insert(node.targets, py.expr "a, b")
    elseif node:is "Global" then
      return insert(node.names, "added")
    elseif
      node:is "Import" or node:is "ImportFrom" and node.names[1] and node.names[1].name ~= "*"
    then
      return insert(node.names, py.alias { name = "added" })
    end
  end,
  function(node)
    local parameters = node:is "arguments" and node or node:is "arg" and node.parent
    local choice = math.random(5)
    if not parameters then
      return nil
    elseif choice == 1 then
      return toggle(parameters, pick "vararg kwarg", py.arg { arg = "rest" })
    elseif choice == 2 then
      return insert_pair(
        parameters.kwonlyargs,
        py.arg { arg = "only" },
        parameters.kw_defaults,
        ir.null
      )
    elseif choice == 3 and parameters.defaults[1] then
      parameters.defaults:remove(1)
      return true
    elseif choice == 4 then
      parameters.args:append(py.arg { arg = "last" })
      parameters.defaults:append(py.expr "a, b")
      return true
    end
    return insert(parameters[pick "posonlyargs args"], py.arg { arg = "first" })
  end,
  function(node)
    if node:is "keyword" or node:is "alias" and (node:prev() or node:next()) then
      node:remove()
      return true
    end
  end,
}

return require "conformance.random_edits" {
  language = py,
  -- stylua: ignore
  expressions = {
    "f($A)", "-$A", "$A + 1", "1 - $A", "$A ** 2", "2 ** $A", "not $A", "$A or d", "$A < 1", "$A.p", "$A()", "$A[0]",
    "a[$A]", "a[$A:]", "f'{$A}'", 'f"{$A!r:>{w}}"', "[*$A]", "f(*$A)", "{**$A}", "{'k': $A}", "$A, 0", "$A if c else 0",
    "0 if $A else 1", "x := $A", "lambda: $A", "await $A", "yield $A", "[x for x in $A]", "($A for x in y)",
    "g(\n  1,\n  $A,\n)", "$A + $A",
  },
  -- stylua: ignore
  statements = {
    "if c: $A", "if c:\n  $A\nelse:\n  e()", "if c:\n\te()\nelse:\n\t$A", "while c:\n    $A",
    "try:\n  $A\nfinally:\n  pass", "match s:\n  case 1:\n    $A", "before(); $A\nafter()", "def g():\n  $A",
  },
  fresh = {
    "z()",
    "(z)()",
    "[z] = y",
    "a; b",
    "'text'",
    "if z: y()",
    "with z:\n  y()",
    "@d\nclass C: pass",
  },
  is_value = is_value,
  is_movable = function()
    return true
  end,
  is_optional = is_optional,
  home = function() end,
  mutations = mutations,
}
