--- One C file in the making: the C names of types, values, blocks and functions, and the definitions
--- that must precede the code. A map-set that extends `targets.c` gets it by `of(context)`.

local native = require "irhost.native"

local core = native.mlir()

local M = {}

--- C's types for MLIR's. A script may add its own.
---@type table<string, string>
-- stylua: ignore
M.types = {
  i1 = "bool", i8 = "int8_t", i16 = "int16_t", i32 = "int32_t", i64 = "int64_t", index = "int64_t",
  f32 = "float", f64 = "double",
}

--- Keywords, and the part of the library that generated code or a compiler may count on. The names of
--- math.h also come with `f`, `l`, `f64` and the like.
--- The rest of the library is hidden: see targets/c.lua.
local RESERVED = {}
for word in
  ([[
  alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern
  false float for goto if inline int long nullptr register restrict return short signed sizeof static struct
  switch true typedef typeof union unsigned void volatile while main linux unix errno NULL EOF NAN INFINITY
  acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp10 exp2 expm1 fabs
  fdim finite floor fma fmax fmin fmod fpclassify frexp gamma hypot ilogb isfinite isgreater isinf isless isnan
  isnormal j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint
  nextafter nexttoward pow remainder remquo rint round roundeven scalb scalbln scalbn signbit signgam
  significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn
  abort abs alloca atexit atof atoi atol bsearch calloc div drand48 exit free getenv labs ldiv llabs lldiv
  lrand48 malloc qsort rand random realloc select srand srandom strtod strtol system uint ulong ushort
  clearerr fclose feof ferror fflush fgetc fgets fileno fopen fprintf fputc fputs fread fscanf fseek ftell
  fwrite getc getchar getline gets getw perror printf putc putchar puts putw remove rename rewind scanf
  snprintf sprintf sscanf stderr stdin stdout bcmp bcopy bzero ffs index rindex memchr memcmp memcpy memmove
  memset strcat strchr strcmp strcpy strdup strlen strncmp strstr read write
  defined static_assert thread_local typeof_unqual INT64_MIN islessgreater isunordered strspn
  isalnum isalpha isascii isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit
  toascii tolower toupper ffsll imaxabs pow10 va_arg va_copy va_end va_start
]]):gmatch "%S+"
do
  RESERVED[word] = true
end

M.OPAQUE = [[
/* A compiler that sees the argument may round the result differently from the library. */
static inline double irhost_opaque(volatile double x) { return x; }]]

---@class c.Unit
---@field names table<ir.Node, string?>
---@field count integer of the names in the function
---@field declarations string[] of the function's variables
---@field definitions string[]
---@field defined table<string, boolean?>
---@field external table<string, boolean?>
local Unit = {}
Unit.__index = Unit

--- The unit of a rendering.
---@param context table
---@return c.Unit
function M.of(context)
  context.c_unit = context.c_unit
    or setmetatable(
      { names = {}, count = 0, declarations = {}, definitions = {}, defined = {}, external = {} },
      Unit
    )
  return context.c_unit
end

--- A C string literal.
---@param text string
---@return string
function M.quote(text)
  return '"'
    .. text:gsub('[%c"?\\\128-\255]', function(byte)
      return ("\\%03o"):format(byte:byte())
    end)
    .. '"'
end

--- The sizes and the element type of a memref with the plain layout; a size may be "?".
---@param tpe string
---@return string[]?, string
function M.shape(tpe)
  local sizes, rest = {}, core.resolve(tpe):gsub("%s", ""):match "^memref<(.*)>$"
  while rest and rest:find "^[%d?]+x" do
    sizes[#sizes + 1], rest = rest:match "^([%d?]+)x(.*)$"
  end
  return rest and not rest:find "^%*" and sizes or nil, rest
end

--- Puts `text` above the functions, once.
---@param text string
function Unit:need(text)
  if not self.defined[text] then
    self.defined[text], self.definitions[#self.definitions + 1] = true, text
  end
end

--- A memref is a pointer, or a struct with `data` and `size` if a size is not known.
---@param tpe string
---@param place? ir.Node
---@return string
function Unit:type(tpe, place)
  local known = M.types[tpe] or M.types[core.resolve(tpe)]
  if known then
    return known
  end
  local sizes, element = M.shape(tpe)
  if not sizes or not M.types[element] then
    return native.fail(("the C target has no type for %s"):format(tpe), place)
  elseif not table.concat(sizes):find "?" then
    return M.types[element] .. " *"
  end
  local name = ("irhost_memref%d_%s"):format(#sizes, (element:gsub("%W", "_")))
  self:need(
    ("typedef struct { %s *data; int64_t size[%d]; } %s;"):format(M.types[element], #sizes, name)
  )
  return name
end

--- `int64_t v3`
---@param value mlir.Value
---@param name? string
---@return string
function Unit:declaration(value, name)
  return (self:type(value.tpe, value) .. " "):gsub("%* $", "*") .. (name or self:name(value))
end

--- Names a value or a block, and leaves it to the caller to declare it.
---@param node ir.Node
---@return string
function Unit:introduce(node)
  self.count = self.count + 1
  self.names[node] = (node:is "Block" and "b" or "v") .. self.count
  return self.names[node]
end

--- The variable for a value, which is declared at the top of its function; or a block's label.
---@param node ir.Node
---@return string
function Unit:name(node)
  local name = self.names[node]
  if not name then
    name = self:introduce(node)
    if node:is "Value" then
      table.insert(self.declarations, self:declaration(node --[[@as mlir.Value]]) .. ";")
    end
  end
  return name
end

--- The names of variables, labels and temporaries.
local LOCAL_NAME = "^[vbt]%d+$"

--- Notes a function that is defined elsewhere, and so cannot be renamed.
---@param func mlir.Operation
function Unit:add_external(func)
  local symbol = func:attribute "sym_name"
  if not symbol:find "^[%a_][%w_]*$" or symbol:find(LOCAL_NAME) then
    native.fail(("the C target cannot call an outside function named %q"):format(symbol), func)
  end
  self.external[symbol] = true
end

---@param byte string
---@return string
local function escape(byte)
  return ("_%02x"):format(byte:byte())
end

--- Whether a name starts as the compiler's own do, or irhost's. `_Z` starts a name for C++ to call.
---@param name string
---@return boolean
local function has_reserved_start(name)
  return (name:find "^_[_A-Y]" or name:lower():find "^irhost_") ~= nil
end

--- Whether a name belongs to the language, to the compiler, or to the code that is generated.
---@param name string
---@return boolean
function M.is_reserved(name)
  return RESERVED[name]
    or RESERVED[name:gsub("[fl]$", "")]
    or RESERVED[name:gsub("[fd]%d+x?$", "")]
    or (name:find(LOCAL_NAME) or name:find "_t$") ~= nil
    or has_reserved_start(name)
end

--- A function keeps its name, unless C cannot take that; then it ends in `_`, as does one that did already.
---@param symbol string
---@return string
function Unit:symbol(symbol)
  if self.external[symbol] then
    return symbol
  end
  local name = symbol:gsub("[^%w_]", escape):gsub("^%d", escape)
  local suffix = (M.is_reserved(name) or name:find "_$" or name ~= symbol) and "_" or ""
  return (has_reserved_start(name) and "irhost_f_" or "") .. name .. suffix
end

return M
