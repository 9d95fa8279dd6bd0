--- Staged programs as C: MLIR's own C target, with strings, `print` and a script's types and templates.

local ir = require "irhost"
local native = require "irhost.native"
local set_of = require "irhost.set_of"
local template = require "irhost.stage.template"
local units = require "mlir.lib.c.unit"

local mlir = ir.language "mlir"

local STRING = "memref<?xi8>"

local HELPERS = {
  [[
static irhost_memref1_i8 irhost_string(const void *data, int64_t size) {
    return (irhost_memref1_i8){(int8_t *)data, {size}};
}]],
  [[
static irhost_memref1_i8 irhost_concat(irhost_memref1_i8 a, irhost_memref1_i8 b) {
    int8_t *data = calloc((size_t)(a.size[0] + b.size[0]) + 1, 1);
    if (!data) IRHOST_TRAP("out of memory");
    memcpy(data, a.data, (size_t)a.size[0]);
    memcpy(data + a.size[0], b.data, (size_t)b.size[0]);
    return irhost_string(data, a.size[0] + b.size[0]);
}]],
  [[
static bool irhost_less(irhost_memref1_i8 a, irhost_memref1_i8 b) {
    int order = memcmp(a.data, b.data, (size_t)(a.size[0] < b.size[0] ? a.size[0] : b.size[0]));
    return order ? order < 0 : a.size[0] < b.size[0];
}]],
  [[
static irhost_memref1_i8 irhost_format_i64(char text[32], int64_t x) {
    return irhost_string(text, snprintf(text, 32, "%lld", (long long)x));
}]],
  [[
static irhost_memref1_i8 irhost_format_f64(char text[32], double x) {
    snprintf(text, 32, "%.14g", isnan(x) ? NAN : x);
    if (!text[strspn(text, "-0123456789")]) strcat(text, ".0");
    return irhost_string(text, (int64_t)strlen(text));
}]],
  [[
static void irhost_write(irhost_memref1_i8 text) { IRHOST_WRITE(text.data, (size_t)text.size[0]); }]],
}

local OUTPUT = [[
#ifndef IRHOST_WRITE
#define IRHOST_WRITE(data, size) fwrite(data, 1, size, stdout)
#define IRHOST_END_LINE() putchar('\n')
#endif]]

--- Puts the helpers that a statement names above the functions.
---@param text string
---@param context table
---@return string
local function with_helpers(text, context)
  local unit = units.of(context)
  unit:type(STRING)
  for _, helper in ipairs(template.helpers_for(HELPERS, text)) do
    unit:need(helper)
  end
  return text
end

---@type table<string, string|ir.MapFunction>
local maps = { ["stage.yield"] = "" }

for name, formula in pairs {
  byte = "$0 = (uint8_t)$1.data[$2];",
  slice = "$0 = irhost_string($1.data + $2, $3 - $2);",
  concat = "$0 = irhost_concat($1, $2);",
  equal = "$0 = $1.size[0] == $2.size[0] && !memcmp($1.data, $2.data, (size_t)$2.size[0]);",
  less = "$0 = irhost_less($1, $2);",
} do
  maps["stage." .. name] = function(op, render, context)
    local texts = { [0] = render(op.result) }
    for index, operand in ipairs(op.operands) do
      texts[index] = render(operand)
    end
    return with_helpers(template.fill(formula, texts), context)
  end
end

--- The text of a number lasts only to the end of its block.
---@param value mlir.Value
---@param render function
---@return string
local function text_of(value, render)
  return value.tpe == STRING and render(value)
    or ("irhost_format_%s((char[32]){0}, %s)"):format(value.tpe, render(value))
end

maps["stage.format"] = function(op, render, context)
  local copy = '%s = irhost_concat(%s, irhost_string("", 0));'
  return with_helpers(copy:format(render(op.result), text_of(op.operands[1], render)), context)
end

maps["stage.string"] = function(op, render, context)
  local text = op:attribute "value"
  local start = with_helpers(render(op.result) .. " = irhost_string(", context)
  return ("%s%s, %d);"):format(start, units.quote(text), #text)
end

maps["stage.print"] = function(op, render, context)
  local lines = {}
  units.of(context):need(OUTPUT)
  for index, operand in ipairs(op.operands) do
    lines[index] = (index > 1 and 'IRHOST_WRITE("\\t", 1);\n' or "")
      .. ("irhost_write(%s);"):format(text_of(operand, render))
  end
  lines[#lines + 1] = "IRHOST_END_LINE();"
  return with_helpers(table.concat(lines, "\n"), context)
end

--- Under `stage.compile`, recursion that is too deep is an error and not a crash.
maps["func.call"] = function(_, _, context, inherited)
  return (context.is_hosted and "IRHOST_CHECK_STACK();\n" or "") .. inherited()
end

function maps.File(_, _, context, inherited)
  local unit = units.of(context)
  local built_in = unit.type
  rawset(unit, "type", function(_, tpe, place)
    local own = context.types[tpe]
    return not own and built_in(unit, tpe, place)
      or own.targets.c
      or native.fail(("the type %s has no name for c"):format(own.name))
  end)
  return inherited()
end

---@type stage.Hooks
local hooks = {}

function hooks.statement(op, text, context)
  return (op.result and units.of(context):name(op.result) .. " = " or "") .. text .. ";"
end

local MAKERS = { "stage.concat", "stage.format" }
local READERS = set_of "stage.byte stage.concat stage.equal stage.less stage.print memref.dim"

---@param text mlir.Value
---@return boolean
local function is_only_read(text)
  for _, user in ipairs(text.users) do
    if not (READERS[user.type] or user.type == "stage.slice" and is_only_read(user.result)) then
      return false
    end
  end
  return true
end

--- A new string that nothing keeps ends with its block.
function hooks.prepare(root)
  for _, maker in ipairs(MAKERS) do
    for op in root:find(maker) do
      if is_only_read(op.result) then
        mlir.builder(op.parent.terminator):op("memref.dealloc", { operands = { op.result } })
      end
    end
  end
end

function hooks.need(text, context)
  local unit = units.of(context)
  unit:type(STRING)
  unit:need(OUTPUT)
  unit:need(text)
end

return ir.mapset(
  maps,
  { name = "c", extension = ".c", extends = require "targets.c", context = { stage = hooks } }
)
