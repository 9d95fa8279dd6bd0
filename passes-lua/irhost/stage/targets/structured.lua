--- What the Lua, JavaScript and Scala targets share: maps for the operations that staging makes, which
--- a table of spellings turns into one language. A value is a local, or is written where it is used if
--- it is a constant, or pure and used once.

local ir = require "irhost"
local join = require("mlir.lib.lists").join
local new_locals = require("irhost.stage.targets.locals").new
local template = require "irhost.stage.template"

local fill = template.fill

local M = {}

local STRING = "memref<?xi8>"
local DEEPEST_EXPRESSION = 6

--- A language. Its templates' holes are named where the maps below fill them.
---@class stage.Dialect
---@field name string
---@field extension string
---@field reserved string words that cannot name a function
---@field formulas table<string, string> by operation, then a predicate or the last operand's type
---@field literals table<string, string> for `integer`, `least`, `nan` and `infinity`
---@field escape string for a byte in a string
---@field type? fun(tpe: string, context: table): string
---@field most_locals? integer past that many, values are kept in a table
---@field helpers string[]
---@field [string] any templates

--- These write each operand once.
local INLINES = {}
for name in
  ("memref.load memref.store func.call func.return scf.if scf.yield scf.condition cf.assert stage.print"):gmatch "%S+"
do
  INLINES[name] = true
end

---@param dialect stage.Dialect
---@param text string
---@return string
local function quote(dialect, text)
  local escaped = text:gsub('[%c"\\\128-\255]', function(byte)
    return ({ ["\n"] = "\\n", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\" })[byte]
      or dialect.escape:format(byte:byte())
  end)
  return '"' .. escaped .. '"'
end

---@param dialect stage.Dialect
---@param value mlir.Value
---@return string
local function literal(dialect, value)
  local number, literals = value.constant, dialect.literals
  local text = tostring(number)
  if value.tpe == "i64" then
    text = number == math.mininteger and literals.least or literals.integer:format(number)
  elseif number ~= number then
    text = literals.nan
  elseif value.tpe == "f64" and math.abs(number) == math.huge then
    text = (number < 0 and "-" or "") .. literals.infinity
  elseif value.tpe == "f64" and tonumber(text) ~= number then
    text = ("%.17g"):format(number):gsub("^%-?%d+$", "%0.0")
  end
  return text:find "^%-" and "(" .. text .. ")" or text
end

---@param dialect stage.Dialect
---@param op mlir.Operation
---@return string?
local function formula_of(dialect, op)
  local name, formulas = op.type, dialect.formulas
  if name == "arith.cmpi" or name == "arith.cmpf" then
    return formulas[op:attribute "predicate"]
  end
  local last = op.operands[#op.operands]
  return last and formulas[name .. " " .. last.tpe] or formulas[name]
end

---@param formula string
---@return boolean
local function repeats_operand(formula)
  return formula:find "%$(%d).*%$%1" ~= nil
end

---@param dialect stage.Dialect
---@return ir.MapSet
function M.new(dialect)
  ---@type table<string, string|ir.MapFunction>
  local maps = { ["stage.yield"] = "", ["memref.dealloc"] = "", Region = "{blocks}" }

  local function expression(op, _, context)
    local locals, result, depth = context.locals, op.result, 1
    local formula, user = assert(formula_of(dialect, op)), locals.users[result]
    local text = fill(formula, locals:names_of(op.operands))
    for _, operand in ipairs(op.operands) do
      depth = math.max(depth, (locals.depths[operand] or 0) + 1)
    end
    if formula == "$1" and depth == 1 then
      locals.names[result] = text
      return ""
    elseif
      user
      and user.parent == op.parent
      and depth < DEEPEST_EXPRESSION
      and not result.tpe:find "[<!]"
    then
      local outer = formula_of(dialect, user)
      if INLINES[user.type] or outer and not repeats_operand(outer) then
        locals.names[result], locals.depths[result] =
          formula == "$1" and text or "(" .. text .. ")", depth
        return ""
      end
    end
    return locals:let(result, text)
  end

  for key in pairs(dialect.formulas) do
    local name = key:match "^%w+%.%S+"
    maps[name or "arith.cmpi"] = expression
  end
  maps["arith.cmpf"] = expression

  function maps.Value(value, _, context)
    return context.locals.names[value]
  end

  function maps.Operand(operand, render)
    return render(operand.target)
  end

  function maps.Block(block, render)
    local lines = {}
    for index, op in ipairs(block.operations) do
      lines[index] = render(op)
    end
    return join("\n", lines)
  end

  maps["arith.constant"] = function(op, _, context)
    context.locals.names[op.result] = literal(dialect, op.result)
    return ""
  end

  --- A language with no `text` has byte strings of its own, whose methods need a name to be called on.
  maps["stage.string"] = function(op, _, context)
    local text = quote(dialect, op:attribute "value")
    context.locals.names[op.result] = text
    return dialect.text and "" or context.locals:let(op.result, text)
  end

  --- The language's own string for a staged one.
  local function as_text(name)
    local is_plain = name:find '^"' and not name:find "\\[xu]"
    return (is_plain or not dialect.text) and name or fill(dialect.text, { name })
  end

  maps["stage.print"] = function(op, _, context)
    local texts = {}
    for index, operand in ipairs(op.operands) do
      local name = context.locals.names[operand]
      texts[index] = operand.tpe == STRING and as_text(name)
        or fill(dialect.formulas["stage.format " .. operand.tpe], { name })
    end
    return fill(dialect.print, { table.concat(texts, dialect.print_separator) })
  end

  -- Memory. A memref with no dimension is a variable.

  maps["memref.alloca"] = function(op, _, context)
    return context.locals:declare(op.result, op.result.tpe:match "^memref<(.*)>$")
  end

  maps["memref.alloc"] = function(op, _, context)
    local element = context.locals:type(op.result.tpe:match "x(%w+)>$")
    local size = context.locals:bare(op.operands[1])
    return context.locals:let(op.result, fill(dialect.allocate, { size, element }))
  end

  maps["memref.load"] = function(op, _, context)
    local names = context.locals:names_of(op.operands)
    return context.locals:let(op.result, names[2] and fill(dialect.item, names) or names[1])
  end

  maps["memref.store"] = function(op, _, context)
    local names = context.locals:names_of(op.operands)
    local place = names[3] and fill(dialect.item, { names[2], names[3] }) or names[2]
    return fill(dialect.assign, { place, context.locals:bare(op.operands[1]) })
  end

  -- Control.

  maps["cf.assert"] = function(op, _, context)
    local message = as_text(quote(dialect, op:attribute "msg"))
    return fill(dialect.assert, { context.locals.names[op.operands[1]], message })
  end

  maps["scf.if"] = function(op, render, context)
    local lines = {}
    for index, result in ipairs(op.results) do
      lines[index] = context.locals:declare(result)
    end
    local first = context.locals:scoped(0, render, op.regions[1])
    local second = context.locals:scoped(0, render, op.regions[2])
    lines[#lines + 1] = fill(
      second == "" and dialect.when or dialect.either,
      { context.locals:bare(op.operands[1]), first, second }
    )
    return join("\n", lines)
  end

  maps["scf.yield"] = function(op, _, context)
    local lines = {}
    for index, result in ipairs(op:ancestor("Operation").results) do
      lines[index] = fill(
        dialect.assign,
        { context.locals.names[result], context.locals:bare(op.operands[index]) }
      )
    end
    return join("\n", lines)
  end

  maps["scf.for"] = function(op, render, context)
    local locals = context.locals
    local names = locals:names_of(op.operands)
    local counter = locals:fresh()
    locals.names[op.regions[1].blocks[1].arguments[1]] = counter
    return fill(
      dialect.count,
      { counter, names[1], names[2], locals:scoped(4, render, op.regions[1]) }
    )
  end

  maps["scf.condition"] = ""

  maps["scf.while"] = function(op, render, context)
    return context.locals:scoped(0, function()
      local before = render(op.regions[1])
      local test = context.locals.names[op.regions[1].blocks[1].terminator.operands[1]]
      return fill(dialect.loop, { before, test, render(op.regions[2]) })
    end)
  end

  -- Functions.

  --- Callers outside pass the language's own strings, so a function that has some gets a second name.
  local function name_of(symbol, context)
    return symbol == context.entry and (context.is_wrapped and "irhost_entry" or dialect.entry)
      or symbol
  end

  maps["func.call"] = function(op, _, context)
    local call = fill(
      dialect.call,
      { name_of(op:attribute "callee", context), context.locals:list_of(op.operands) }
    )
    if #op.results < 2 then
      return op.result and context.locals:let(op.result, call) or fill(dialect.statement, { call })
    end
    local lines = {}
    for index, result in ipairs(op.results) do
      lines[index] = context.locals:declare(result)
    end
    lines[#lines + 1] =
      dialect.unpack(context.locals:names_of(op.results), call, context.locals:fresh())
    return join("\n", lines)
  end

  maps["func.return"] = function(op, _, context)
    local text = context.locals:list_of(op.operands)
    return text == "" and ""
      or fill(dialect.result, { op.operands[2] and fill(dialect.tuple, { text }) or text })
  end

  local function define(name, func, body, context)
    local inputs, results = func:signature()
    for index, tpe in ipairs(inputs) do
      inputs[index] = fill(dialect.parameter, { "x" .. index - 1, context.locals:type(tpe) })
    end
    for index, tpe in ipairs(results) do
      results[index] = context.locals:type(tpe)
    end
    local result = results[2] and "(" .. table.concat(results, ", ") .. ")" or results[1] or "Unit"
    return fill(dialect.func, { name, table.concat(inputs, ", "), body, result })
  end

  --- The function that callers outside see: it converts strings, and JavaScript's numbers.
  local function wrapper(func, context)
    local inputs, results = func:signature()
    local names = {}
    for index, tpe in ipairs(inputs) do
      inputs[index] = fill(dialect.imports[tpe] or "$1", { "x" .. index - 1 })
    end
    for index, tpe in ipairs(results) do
      names[index] = results[2]
          and fill(dialect.part, { "result", tostring(index), tostring(index - 1) })
        or "result"
      names[index] = tpe == STRING and as_text(names[index]) or names[index]
    end
    local call, text =
      fill(dialect.call, { "irhost_entry", table.concat(inputs, ", ") }), table.concat(names, ", ")
    local body = not results[1] and fill(dialect.statement, { call })
      or fill(dialect.let, { "result", call })
        .. "\n"
        .. fill(dialect.result, { results[2] and fill(dialect.tuple, { text }) or text })
    return define(dialect.entry or context.entry, func, body, context)
  end

  maps["func.func"] = function(func, render, context)
    local locals, symbol = new_locals(dialect, func, context), func:attribute "sym_name"
    context.locals = locals
    local body = render(func.regions[1].blocks[1])
    body = locals.spilled > 0 and "local spilled = {}\n" .. body or body
    return define(name_of(symbol, context), func, body, context)
  end

  function maps.File(root, render, context)
    local funcs, texts = root.body[1].regions[1].blocks[1].operations, {}
    local inputs, results = funcs[1]:signature()
    for _, tpe in ipairs(inputs) do
      context.is_wrapped = context.is_wrapped or dialect.imports[tpe] ~= nil
    end
    for _, tpe in ipairs(results) do
      context.is_wrapped = context.is_wrapped or tpe == STRING and dialect.text ~= nil
    end
    context.needs = {}
    for index, func in ipairs(funcs) do
      texts[index] = render(func)
    end
    texts[#texts + 1] = context.is_wrapped and wrapper(funcs[1], context) or nil
    local code = join("\n\n", { table.concat(context.needs, "\n"), table.concat(texts, "\n\n") })
    local helpers = table.concat(template.helpers_for(dialect.helpers, code), "\n")
    return fill(dialect.file, { context.entry, join("\n\n", { helpers, code }) })
  end

  ---@type stage.Hooks
  local hooks = {}

  function hooks.declare(value, context)
    return context.locals:declare(value)
  end

  function hooks.reserved(name)
    return name:find "^x%d+$" ~= nil
      or (" " .. dialect.reserved .. " "):find("%s" .. name .. "%s") ~= nil
  end

  function hooks.operand(value, context)
    local name = context.locals.names[value]
    return value.tpe == STRING and as_text(name) or name
  end

  function hooks.statement(op, text, context)
    if not op.result then
      return fill(dialect.statement, { text })
    end
    local import = op.result.tpe == STRING and dialect.imports[STRING]
    return context.locals:let(op.result, import and fill(import, { text }) or text)
  end

  function hooks.need(text, context)
    context.needs[#context.needs + 1] = not context.needs[text] and text or nil
    context.needs[text] = true
  end

  return ir.mapset(
    maps,
    { name = dialect.name, extension = dialect.extension, context = { stage = hooks } }
  )
end

return M
