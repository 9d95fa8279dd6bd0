--- `stage.compile`: a staged function as a Lua function. bindings/staging.c checks and converts its
--- arguments, and calls C through one entry that takes an array of slots, so the C needs no Lua header.

local native = require "irhost.native"
local program = require "irhost.stage.program"
local template = require "irhost.stage.template"
local types = require "irhost.stage.types"
local units = require "mlir.lib.c.unit"

local M = {}

--- Each type's letter in a signature. Lua passes a type that has none as it is.
-- stylua: ignore
local LETTERS = {
  i64 = "i", f64 = "f", bool = "b", string = "s", ["i64[]"] = "I", ["f64[]"] = "F", ["bool[]"] = "B",
}

---@param list stage.Type[]
---@return string
local function signature(list)
  local letters = {}
  for index, tpe in ipairs(list) do
    letters[index] = LETTERS[types.stored(tpe).name] or "?"
  end
  return table.concat(letters)
end

--- The two types are those of bindings/staging.c.
local PRELUDE = [[
typedef union { int64_t i; double f; bool b; struct { void *data; int64_t size; } memory; } irhost_Slot;
typedef struct irhost_Host {
    void *(*allocate)(struct irhost_Host *, size_t, size_t);
    void (*release)(struct irhost_Host *, void *);
    void (*write)(struct irhost_Host *, const void *, size_t);
    void (*end_line)(struct irhost_Host *);
    void (*trap)(struct irhost_Host *, const char *);
    uintptr_t stack_limit;
} irhost_Host;
static irhost_Host *irhost_host;
#define calloc(count, size) irhost_host->allocate(irhost_host, count, size)
#define free(memory) irhost_host->release(irhost_host, memory)
#define IRHOST_WRITE(data, size) irhost_host->write(irhost_host, data, size)
#define IRHOST_END_LINE() irhost_host->end_line(irhost_host)
#define IRHOST_TRAP(message) (irhost_host->trap(irhost_host, message), __builtin_unreachable())
#define IRHOST_CHECK_STACK() \
    if ((uintptr_t)__builtin_frame_address(0) < irhost_host->stack_limit) IRHOST_TRAP("stack overflow")]]

local MODULE = [[
$1
__attribute__((visibility("default"))) void irhost_entry(irhost_Host *irhost_given, irhost_Slot *irhost_slots) {
    irhost_host = irhost_given;
    $2
}]]

--- Calls the function on the slots, and puts its results in those that follow.
---@param func stage.Func
---@param symbol string
---@return string
local function entry(func, symbol)
  local arguments, results = {}, func.results --[[@as stage.Type[] ]]
  local unit = units.of {}
  for index, tpe in ipairs(func.params) do
    local slot, letter = ("irhost_slots[%d]"):format(index - 1), signature { tpe }
    arguments[index] = letter:find "[ifb]" and slot .. "." .. letter
      or template.fill("($1){$2.memory.data, {$2.memory.size}}", { unit:type(tpe.mlir), slot })
  end
  local call = ("%s(%s);"):format(unit:symbol(symbol), table.concat(arguments, ", "))
  local lines = { results[1] and "__auto_type irhost_result = " .. call or call }
  for index, tpe in ipairs(results) do
    local letter = signature { tpe }
    lines[index + 1] = template.fill(
      letter:find "[ifb]" and "$1.$3 = $2;"
        or "$1.memory.data = $2.data, $1.memory.size = $2.size[0];",
      {
        ("irhost_slots[%d]"):format(#func.params + index - 1),
        results[2] and "irhost_result.r" .. index or "irhost_result",
        letter,
      }
    )
  end
  return table.concat(lines, "\n")
end

---@param word string
---@return string
local function shell_quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

local FLAGS =
  "-O2 -fPIC -shared -fvisibility=hidden -fno-math-errno -Werror=implicit-function-declaration"

--- Builds a shared library in a private folder, which is gone when `use` has returned.
---@param source string
---@param use fun(path: string): function
---@return function
local function with_library(source, use)
  local maker = assert(io.popen "mktemp -d")
  local folder = maker:read "l"
  if not maker:close() then
    native.fail "cannot make a temporary folder for the C compiler"
  end
  local source_path, library = folder .. "/staged.c", folder .. "/staged.so"
  local _ <close> = setmetatable({}, {
    __close = function()
      for _, path in ipairs { source_path, library, folder } do
        os.remove(path)
      end
    end,
  })
  local file = assert(io.open(source_path, "wb"))
  assert(file:write(source))
  assert(file:close())
  local compiler = assert(
    io.popen(
      ("${CC:-cc} %s $CFLAGS %s -o %s -lm 2>&1"):format(
        FLAGS,
        shell_quote(source_path),
        shell_quote(library)
      )
    )
  )
  local messages = compiler:read "a"
  if not compiler:close() then
    native.fail("the C compiler ($CC, or cc) failed:\n" .. messages)
  end
  return use(library)
end

--- `stage.compile(f, "c")(21.0)`
---@param func stage.Func
---@param target? "lua"|"c"|ir.MapSet a map-set must extend one of those two
---@return function
function M.compile(func, target)
  local set = program.target(target or "lua")
  local base = set --[[@as ir.MapSet?]]
  while base and base ~= program.target "lua" and base ~= program.target "c" do
    base = base.extends
  end
  if not base then
    return native.fail 'compile takes "lua" or "c"; stage.emit gives the text for other targets'
  end
  local text, symbol = program.render(func, set, { is_hosted = true, c_prelude = PRELUDE })
  local inputs, results = signature(func.params), signature(func.results or {})
  if base.name == "lua" then
    local chunk, failure = load(text, "=staged " .. symbol, "t")
    return native.staged_function(func.name, inputs, results, (chunk or native.fail(failure))())
  elseif (inputs .. results):find("?", 1, true) then
    native.fail(
      ("%s takes or gives a type with no 'like', which cannot pass between Lua and C"):format(
        func.name
      )
    )
  end
  return with_library(template.fill(MODULE, { text, entry(func, symbol) }) .. "\n", function(path)
    return native.staged_function(func.name, inputs, results, path)
  end)
end

return M
