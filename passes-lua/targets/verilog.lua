--- `--emit verilog`: FIRRTL with ground types of known width and no `when`, as Verilog-2005. Anything
--- else is refused by name.
---
--- Each operation gets a wire of its own width, which keeps Verilog's width rules out of the matter. A
--- value of width 0 is `1'h0`. The field `b` of an instance `a` is the wire `\a.b`. A `cover` prints its
--- name when the macro PRINT_COVER is defined.

local ir = require "irhost"
local operations = require "firrtl.lib.verilog_operations"
local verilog_name = require "firrtl.lib.verilog_names"
local fir = ir.language "firrtl"

--- What the maps share within one module.
---@class firrtl.VerilogModule
---@field scope ir.Scope
---@field has_async_reset boolean somewhere in the circuit
---@field lines string[] wires for the operations rendered so far
---@field drivers table<string, ir.Node> by sink, the last statement that drives it
---@field clocks table<string|integer, string[]> the lines of each clock's commands, in order and by its origin

local GROUND =
  { UIntType = true, SIntType = true, ClockType = true, ResetType = true, AsyncResetType = true }

---@param node ir.Node
---@param what string
---@return string
local function refuse(node, what)
  node:error("verilog has no map for " .. what)
  return ""
end

---@param node ir.Node an expression or a declaration
---@return integer width
---@return boolean signed
local function ground(node)
  local width, kind = fir.width_of(node)
  if not GROUND[kind] then
    refuse(node, kind == "UnknownType" and "a value that is undeclared or wrongly typed" or kind)
  elseif not width then
    refuse(node, "UnknownWidth")
  end
  return width or 1, kind == "SIntType"
end

---@param width integer
---@return string
local function range(width)
  return width > 1 and ("[%d:0] "):format(width - 1) or ""
end

---@param expression ir.Node
---@param render ir.Render
---@return firrtl.Operand
local function operand(expression, render)
  local width, signed = ground(expression)
  local bits = width > 0 and render(expression) or "1'h0"
  return { bits = bits, value = signed and "$signed(" .. bits .. ")" or bits, width = width }
end

--- `a.b.c`, for a field of an instance or a memory.
---@param reference ir.Node
---@return string
local function path(reference)
  if reference:is "SubField" then
    return path(reference.expr) .. "." .. reference.name
  end
  return reference:is "Reference" and reference.name or refuse(reference, reference.type)
end

--- A map for an expression, from a function that gives its value.
---@param value fun(node: ir.Node, render: ir.Render): string
---@return ir.MapFunction
local function on_own_wire(value)
  return function(node, render, module)
    local text, name = value(node, render), module.scope:fresh "_v"
    table.insert(module.lines, ("wire %s%s = %s;"):format(range((ground(node))), name, text))
    return name
  end
end

local maps = {}

---@type ir.MapFunction
local function unsupported(node)
  return refuse(node, node:is "Conditionally" and "Conditionally (when)" or node.type)
end

maps.Node = unsupported

-- Expressions.

function maps.Reference(reference)
  return verilog_name(path(reference))
end

maps.SubField = maps.Reference

function maps.Literal(literal)
  local sign, digits = tostring(literal.value):match "^(-?)(.*)"
  if
    digits ~= "0" and fir.width_of(fir[literal.type] { value = literal.value }) > ground(literal)
  then
    refuse(literal, "a literal that does not fit its width")
  end
  return (sign == "" and "%d'd%s" or "{-%d'd%s}"):format(ground(literal), digits)
end

maps.Mux = on_own_wire(function(mux, render)
  return ("%s ? %s : %s"):format(
    operand(mux.cond, render).bits,
    operand(mux.tval, render).value,
    operand(mux.fval, render).value
  )
end)

maps.ValidIf = on_own_wire(function(valid, render)
  return operand(valid.value, render).value
end)

maps.DoPrim = on_own_wire(function(operation, render)
  local operands, parts = {}, {}
  for index, argument in ipairs(operation.args) do
    operands[index] = operand(argument, render)
    parts[#parts + 1] = operands[index].width > 0 and operands[index].bits or nil
  end
  local write = operations[operation.op]
  if operation.op == "cat" then
    return "{" .. table.concat(parts, ", ") .. "}"
  elseif not write then
    return refuse(operation, "the operation " .. operation.op)
  end
  return write(operands[1], operands[2] or operation.consts[1], operation.consts[2])
end)

-- Statements. Declarations give their own lines; what drives them comes with the last connection.

---@param keyword string
---@param name string
---@param node ir.Node that has its type
---@return string
local function declare(keyword, name, node)
  return ("%s %s%s;"):format(keyword, range((ground(node))), verilog_name(name))
end

function maps.Block(block, render, module)
  for _, statement in ipairs(block.stmts) do
    local text = render(statement)
    module.lines[#module.lines + 1] = text ~= "" and text or nil
  end
  return ""
end

maps.EmptyStmt = ""

function maps.DefWire(wire)
  return declare("wire", wire.name, wire)
end

function maps.DefNode(node, render)
  return ("wire %s%s = %s;"):format(
    range((ground(node))),
    verilog_name(node.name),
    operand(node.value, render).value
  )
end

---@param register ir.Node
---@param source ir.Node? of its next value
---@param render ir.Render
---@param module firrtl.VerilogModule
---@return string
local function update(register, source, render, module)
  local name, edges = verilog_name(register.name), "posedge " .. render(register.clock)
  local step = ("%s <= %s;"):format(name, source and operand(source, render).value or name)
  local reset = register.reset
  if reset and not (reset:is "Literal" and reset.value == 0) then
    local signal, _, kind = operand(reset, render).bits, fir.width_of(reset)
    if kind == "AsyncResetType" then
      edges = edges .. " or posedge " .. signal
    elseif kind == "ResetType" and module.has_async_reset then
      refuse(reset, "a ResetType in a circuit that has an AsyncReset: it might be either kind")
    end
    step = ("if (%s) %s <= %s; else %s"):format(
      signal,
      name,
      operand(register.init, render).value,
      step
    )
  end
  return ("always @(%s) %s"):format(edges, step)
end

function maps.DefRegister(register, render, module)
  table.insert(module.lines, declare("reg", register.name, register))
  return module.drivers[register.name] and "" or update(register, nil, render, module)
end

---@type ir.MapFunction
local function drive(statement, render, module)
  local sink, source = statement.loc or statement.expr, statement.loc and statement.expr
  local declaration = fir.declaration_of(sink)
  if
    not source
    and declaration
    and (declaration:is "DefInstance" or declaration:is "DefMemory")
  then
    return "" -- its inputs float, which is one of the values that they may have
  elseif ground(sink) == 0 or module.drivers[path(sink)] ~= statement or not declaration then
    return ""
  elseif declaration:is "DefRegister" then
    return update(declaration, source, render, module)
  elseif fir.flow_of(sink) == "source" then
    return source and refuse(statement, "a connection to what is only a source") or ""
  end
  return ("assign %s = %s;"):format(render(sink), source and operand(source, render).value or "0")
end

maps.Connect, maps.PartialConnect, maps.IsInvalid = drive, drive, drive

---@param parameter ir.Node
---@param value string|integer
---@return string
local function given(parameter, value)
  return (".%s(%s)"):format(verilog_name(parameter.name), value)
end

function maps.IntParam(parameter)
  local value = parameter.value
  local sign, digits = tostring(value):match "^(-?)(.*)"
  local fits = math.type(value) == "integer" and value >= -0x7fffffff and value <= 0x7fffffff
  return given(parameter, fits and value or ("%s%d'sd%s"):format(sign, 4 * #digits + 1, digits))
end

function maps.DoubleParam(parameter)
  return given(parameter, parameter.value)
end

--- Verilog's escapes are octal, and it lacks C's `\?`.
---@param text string
---@return string
local function quoted(text)
  return '"'
    .. text:gsub('[%c"\\]', function(c)
      return c == "\n" and "\\n" or c:find "%c" and ("\\%03o"):format(c:byte()) or "\\" .. c
    end)
    .. '"'
end

function maps.StringParam(parameter)
  return given(parameter, quoted(parameter.value))
end

function maps.RawStringParam(parameter)
  return given(parameter, (parameter.value:gsub("\\'", "'")))
end

function maps.DefInstance(instance, render, module)
  local binding = module.scope.parent:lookup(instance.module)
  local target = binding and binding.declaration
  if not target or not (target:is "Module" or target:is "ExtModule") then
    return refuse(
      instance,
      target and target.type or "an instance of a module that is not declared"
    )
  end
  local connections = {}
  for _, port in ipairs(target.ports) do
    local wire = instance.name .. "." .. port.name
    table.insert(module.lines, declare("wire", wire, port))
    connections[#connections + 1] = ground(port) > 0
        and (".%s(%s)"):format(verilog_name(port.name), verilog_name(wire))
      or nil
  end
  local parameters = target.params
      and #target.params > 0
      and " #(" .. render(target.params, ", ") .. ")"
    or ""
  return ("%s%s %s (%s);"):format(
    verilog_name(target.defname or target.name),
    parameters,
    verilog_name(instance.name),
    table.concat(connections, ", ")
  )
end

--- The logic of a memory's port, by its kind and the latency of reading. `$` is the memory and `@x`
--- the port's field `x`.
local MEMORY_PORTS = {
  reader = {
    [0] = "assign @data = $[@addr];",
    "reg %s@held;\nalways #(posedge @clk) if (@en) @held <= @addr;\nassign @data = $[@held];",
  },
  writer = "always #(posedge @clk) if (@en & @mask) $[@addr] <= @data;",
}

function maps.DefMemory(memory, _, module)
  local lines, name = module.lines, verilog_name(memory.name)
  if memory.writeLatency ~= 1 or memory.readLatency > 1 then
    return refuse(memory, "a DefMemory with these latencies")
  elseif memory.readLatency == 1 and memory.readUnderWrite == "old" then
    return refuse(memory, "a DefMemory that reads old data under a write")
  end
  lines[#lines + 1] = ("reg %s%s [0:%d];"):format(
    range((ground(memory.dataType))),
    name,
    memory.depth - 1
  )
  local port_types = fir.type_of(memory).fields
  for index, port in ipairs(memory.ports) do
    local prefix, fields = memory.name .. "." .. port.name .. ".", port_types[index].tpe.fields
    for _, field in ipairs(fields) do
      lines[#lines + 1] = declare("wire", prefix .. field.name, field)
    end
    local logic = port.kind == "reader" and MEMORY_PORTS.reader[memory.readLatency]
      or MEMORY_PORTS[port.kind]
    lines[#lines + 1] = (logic or refuse(port, "a readwriter"))
      :format(range((ground(fields[1]))))
      :gsub("([$#@])(%a*)", function(mark, field)
        return mark == "$" and name or mark == "#" and "@" or verilog_name(prefix .. field)
      end)
  end
  return ""
end

-- Commands.

---@param format string
---@param command ir.Node
---@param render ir.Render
---@return string
local function message(format, command, render)
  if format:find "{{" then
    refuse(command, "a special substitution, {{...}}")
  end
  local arguments = { quoted(format) }
  for _, argument in ipairs(command.args) do
    arguments[#arguments + 1] = operand(argument, render).value
  end
  return ("$fwrite(32'h80000002, %s);"):format(table.concat(arguments, ", "))
end

---@param command ir.Node
---@param render ir.Render
---@param action string
---@param condition? string besides its enable
---@return string
local function enabled(command, render, action, condition)
  local enable = operand(command.en, render).bits
  return ("  if (%s%s) %s"):format(enable, condition and " & " .. condition or "", action)
end

--- What a clock is called where it starts, back through the nodes and wires that pass it on.
---@param clock ir.Node
---@param module firrtl.VerilogModule
---@return string
local function origin_of(clock, module)
  local seen = {}
  while clock:is "Reference" and not seen[clock.name] do
    local declaration, driver = fir.declaration_of(clock), module.drivers[clock.name]
    seen[clock.name] = true
    if declaration and declaration:is "DefNode" then
      clock = declaration.value
    elseif declaration and declaration:is "DefWire" and driver and driver.loc then
      clock = driver.expr
    end
  end
  return clock:text()
end

--- The commands of one clock run in the order of the source, so they share a block.
---@param text_of fun(command: ir.Node, render: ir.Render): string
---@return ir.MapFunction
local function clocked(text_of)
  return function(command, render, module)
    local clocks, key = module.clocks, origin_of(command.clk, module)
    if not clocks[key] then
      clocks[key] = { ("always @(posedge %s) begin"):format(render(command.clk)) }
      clocks[#clocks + 1] = clocks[key]
    end
    table.insert(clocks[key], text_of(command, render))
    return ""
  end
end

maps.Print = clocked(function(command, render)
  return enabled(command, render, message(command.string, command, render))
end)

maps.Stop = clocked(function(command, render)
  return enabled(command, render, command.ret == 0 and "$finish;" or "$fatal;")
end)

maps.Verification = clocked(function(command, render)
  local pred = operand(command.pred, render).bits
  if command.op == "cover" then
    local action = ('$display("cover %%m %%s", %s);'):format(quoted(command.name or command.msg))
    return "`ifdef PRINT_COVER\n" .. enabled(command, render, action, pred) .. "\n`endif"
  end
  local format = command.args[1] and command.msg or command.msg:gsub("%%%%?", "%%%%")
  local action = ("begin %s $fatal; end"):format(message(format .. "\n", command, render))
  return enabled(command, render, action, "~" .. pred)
end)

-- Modules.

function maps.Module(module, render, circuit)
  local ports = {}
  local state = { scope = module:scope(), lines = {}, drivers = {}, clocks = {} }
  state.has_async_reset = circuit.has_async_reset
  for _, port in ipairs(module.ports) do
    local width = ground(port)
    ports[#ports + 1] = width > 0
        and ("\n  %s %s%s"):format(
          port.direction.type:lower(),
          range(width),
          verilog_name(port.name)
        )
      or nil
  end
  for statement in module:find "Statement" do
    local sink = statement.loc or statement:is "IsInvalid" and statement.expr
    if sink then
      state.drivers[path(sink)] = statement
    end
  end
  local last = render(module.body, nil, state)
  state.lines[#state.lines + 1] = last ~= "" and last or nil
  for _, lines in ipairs(state.clocks) do
    table.insert(state.lines, table.concat(lines, "\n") .. "\nend")
  end
  local body = ("\n" .. table.concat(state.lines, "\n")):gsub("\n([^\n])", "\n  %1")
  return ("module %s (%s\n);%s\nendmodule"):format(
    verilog_name(module.name),
    table.concat(ports, ","),
    #state.lines > 0 and body or ""
  )
end

function maps.Circuit(circuit, render)
  local modules = {}
  local shared = {
    has_async_reset = (circuit:find "AsyncResetType"() or circuit:find "asAsyncReset($_)"()) ~= nil,
  }
  for _, module in ipairs(circuit.modules) do
    modules[#modules + 1] = not module:is "ExtModule" and render(module, nil, shared) or nil
  end
  return table.concat(modules, "\n\n")
end

return ir.mapset(maps, { name = "verilog", extension = ".v" })
