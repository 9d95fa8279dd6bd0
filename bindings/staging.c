/* What passes-lua/irhost/stage needs of C: the script's line, and calls into compiled programs.
 *
 * A signature has a letter for each value: i, f, b or s; I, F or B for an array; ? for one that
 * only Lua code can take. Compiled C gets copies of arrays, which are copied back, and all that it
 * allocates is freed when the call ends, so a trap can simply be a Lua error. */
#include "open.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>

/* caller(stop): the file and line of the innermost script, unless the function `stop` is
 * met first */
static int caller(lua_State *L) {
    lua_Debug frame;
    for (int level = 1; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sf", &frame);
        if (lua_rawequal(L, 1, -1)) return 0;
        lua_pop(L, 1);
        if (lh_is_library(&frame)) continue;
        lua_getinfo(L, "l", &frame);
        lua_pushstring(L, frame.short_src);
        lua_pushinteger(L, frame.currentline);
        return 2;
    }
    return 0;
}

/* These two are declared again in the C that compile.lua writes. */
typedef union {
    int64_t i;
    double f;
    bool b;
    struct {
        void *data;
        int64_t size;
    } memory;
} Slot;

typedef struct Services {
    void *(*allocate)(struct Services *, size_t count, size_t size);
    void (*release)(struct Services *, void *memory);
    void (*write)(struct Services *, const void *data, size_t size);
    void (*end_line)(struct Services *);
    void (*trap)(struct Services *, const char *message);
    uintptr_t stack_limit;
} Services;

/* In a ring, before the memory that it stands for. */
typedef struct Allocation {
    alignas(max_align_t) struct Allocation *next;
    struct Allocation *previous;
} Allocation;

enum { MOST_VALUES = 100 };

typedef struct {
    lua_State *L;
    Allocation ring;
    IrBuffer line;
    bool has_started;
    Slot *slots;
} Call;

typedef struct {
    Services services; /* first, so that each of them finds the rest */
    Call *call;        /* the innermost: `print` may call the function again */
    void *library;
    void (*entry)(Services *, Slot *);
    const char *name, *inputs, *results; /* the closure keeps them alive */
    int count;                           /* of inputs */
} Function;

/* Services. */

static Call *call_of(Services *services) { return ((Function *)services)->call; }

static void *allocate(Services *services, size_t count, size_t size) {
    Allocation *ring = &call_of(services)->ring;
    Allocation *made =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *made + count * size) : nullptr;
    if (!made) return nullptr;
    *made = (Allocation){ring->next, ring};
    ring->next->previous = made;
    ring->next = made;
    return made + 1;
}

static void release(Services *, void *memory) {
    if (!memory) return;
    Allocation *made = (Allocation *)memory - 1;
    made->previous->next = made->next;
    made->next->previous = made->previous;
    free(made);
}

static void write_text(Services *services, const void *data, size_t size) {
    ir_buffer_add(&call_of(services)->line, data, size);
}

static void end_line(Services *services) {
    Call *call = call_of(services);
    lua_getglobal(call->L, "print");
    lh_push_text(call->L, ir_buffer_view(&call->line));
    call->line.length = 0;
    lua_call(call->L, 1, 0);
}

static void trap(Services *services, const char *message) {
    lua_pushstring(call_of(services)->L, message);
    lua_error(call_of(services)->L);
}

/* Values. */

static bool is_array(char letter) { return letter == 'I' || letter == 'F' || letter == 'B'; }
static char item_letter(char letter) { return (char)(letter - 'A' + 'a'); }
static size_t item_size(char letter) { return letter == 'B' ? sizeof(bool) : sizeof(int64_t); }

static bool read_scalar(lua_State *L, int index, char letter, Slot *slot) {
    int type = lua_type(L, index), is_exact = 1;
    size_t size = 0;
    if (type != (letter == 's' ? LUA_TSTRING : letter == 'b' ? LUA_TBOOLEAN : LUA_TNUMBER))
        return false;
    if (letter == 'i') slot->i = lua_tointegerx(L, index, &is_exact);
    else if (letter == 'f') slot->f = lua_tonumber(L, index);
    else if (letter == 'b') slot->b = lua_toboolean(L, index);
    else slot->memory.data = (void *)lua_tolstring(L, index, &size);
    if (letter == 's') slot->memory.size = (int64_t)size;
    return is_exact;
}

static void push_scalar(lua_State *L, char letter, const Slot *slot) {
    if (letter == 'i') lua_pushinteger(L, slot->i);
    else if (letter == 'f') lua_pushnumber(L, slot->f);
    else if (letter == 'b') lua_pushboolean(L, slot->b);
    else lua_pushlstring(L, slot->memory.data, (size_t)slot->memory.size);
}

[[noreturn]] static void refuse(lua_State *L, const Function *function, int position,
                                int64_t item) {
    char letter = function->inputs[position - 1];
    letter = (char)(item ? item_letter(letter) : letter);
    const char *wanted = letter == 'i'   ? "an integer"
                         : letter == 'f' ? "a number"
                         : letter == 'b' ? "a boolean"
                         : letter == 's' ? "a string"
                                         : "a table";
    const char *found = luaL_typename(L, item ? -1 : position);
    lh_fail(L, (IrSpan){}, "%sargument %d of %s must be %s, not %s",
            item ? lua_pushfstring(L, "item %I of ", (lua_Integer)item) : "", position,
            function->name, wanted,
            strcmp(found, "number") != 0 || letter != 'i' ? found : "a fraction");
}

/* Copies the items to `data`; or if that is null, makes each the right kind of number where
 * it is. */
static void read_items(lua_State *L, const Function *function, int position, char *data) {
    char letter = function->inputs[position - 1];
    for (lua_Integer i = 0, size = (lua_Integer)lua_rawlen(L, position); i < size; i++) {
        Slot item = {};
        lua_rawgeti(L, position, i + 1);
        if (!read_scalar(L, -1, item_letter(letter), &item)) refuse(L, function, position, i + 1);
        if (data && letter == 'B') ((bool *)data)[i] = item.b;
        else if (data) memcpy(data + i * (lua_Integer)sizeof item.i, &item, sizeof item.i);
        else if (letter != 'B' && lua_isinteger(L, -1) != (letter == 'I')) {
            push_scalar(L, item_letter(letter), &item);
            lua_rawseti(L, position, i + 1);
        }
        lua_pop(L, 1);
    }
}

static void write_items(lua_State *L, int table, char letter, const Slot *array) {
    for (int64_t i = 0; i < array->memory.size; i++) {
        Slot item = {};
        if (letter == 'B') item.b = ((bool *)array->memory.data)[i];
        else memcpy(&item, (int64_t *)array->memory.data + i, sizeof item.i);
        push_scalar(L, item_letter(letter), &item);
        lua_rawseti(L, table, i + 1);
    }
}

/* Whether an earlier argument is the same table, whose position this then gives. */
static int check_array(lua_State *L, const Function *function, int position) {
    if (!lua_istable(L, position)) refuse(L, function, position, 0);
    for (int earlier = 1; earlier < position; earlier++) {
        if (!lua_rawequal(L, earlier, position) || !is_array(function->inputs[earlier - 1]))
            continue;
        if (function->inputs[earlier - 1] == function->inputs[position - 1]) return earlier;
        lh_fail(L, (IrSpan){}, "arguments %d and %d of %s are one table, but differ in type",
                earlier, position, function->name);
    }
    return 0;
}

/* Calls. */

enum { FUNCTION = 1, LUA_CODE = 5 }; /* upvalues; the three strings lie between */

static int call_lua(lua_State *L) {
    const Function *function = lua_touserdata(L, lua_upvalueindex(FUNCTION));
    luaL_checkstack(L, function->count + 4, nullptr);
    lua_settop(L, function->count);
    for (int position = 1; position <= function->count; position++) {
        char letter = function->inputs[position - 1];
        Slot slot;
        if (is_array(letter)) {
            if (!check_array(L, function, position)) read_items(L, function, position, nullptr);
        } else if (letter != '?') {
            if (!read_scalar(L, position, letter, &slot)) refuse(L, function, position, 0);
            if (letter == 's') continue;
            push_scalar(L, letter, &slot);
            lua_replace(L, position);
        }
    }
    lua_pushvalue(L, lua_upvalueindex(LUA_CODE));
    lua_insert(L, 1);
    lua_call(L, function->count, LUA_MULTRET);
    return lua_gettop(L);
}

static void read_argument(lua_State *L, Function *function, int position) {
    char letter = function->inputs[position - 1];
    Slot *slots = function->call->slots, *slot = &slots[position - 1];
    int same = is_array(letter) ? check_array(L, function, position) : 0;
    if (same) {
        *slot = slots[same - 1];
    } else if (is_array(letter)) {
        slot->memory.size = (int64_t)lua_rawlen(L, position);
        slot->memory.data =
            allocate(&function->services, (size_t)slot->memory.size, item_size(letter));
        if (!slot->memory.data) trap(&function->services, "out of memory");
        read_items(L, function, position, slot->memory.data);
    } else if (!read_scalar(L, position, letter, slot)) {
        refuse(L, function, position, 0);
    }
}

/* The stack holds the arguments and the results so far. An array that is one of them stays that
 * table. */
static void push_result(lua_State *L, const Function *function, int index) {
    const Slot *slots = function->call->slots, *slot = &slots[function->count + index];
    char letter = function->results[index];
    if (!is_array(letter)) {
        push_scalar(L, letter, slot);
        return;
    }
    for (int other = 0; other < function->count + index; other++) {
        if (lua_istable(L, other + 1) && slots[other].memory.data == slot->memory.data) {
            lua_pushvalue(L, other + 1);
            return;
        }
    }
    lua_createtable(L, (int)slot->memory.size, 0);
    write_items(L, lua_gettop(L), letter, slot);
}

/* Protected. It takes the arguments, and then the Function. */
static int run(lua_State *L) {
    Function *function = lua_touserdata(L, -1);
    lua_pop(L, 1);
    for (int position = 1; position <= function->count; position++)
        read_argument(L, function, position);
    function->call->has_started = true;
    function->entry(&function->services, function->call->slots);
    int count = (int)strlen(function->results);
    luaL_checkstack(L, count + 2, nullptr);
    for (int index = 0; index < count; index++) push_result(L, function, index);
    return count;
}

static int call_c(lua_State *L) {
    Function *function = lua_touserdata(L, lua_upvalueindex(FUNCTION));
    Slot slots[MOST_VALUES];
    Call call = {L, {&call.ring, &call.ring}, .slots = slots}, *outer = function->call;
    luaL_checkstack(L, 2 * function->count + 4, nullptr);
    lua_settop(L, function->count);
    lua_pushcfunction(L, run);
    for (int position = 1; position <= function->count; position++) lua_pushvalue(L, position);
    lua_pushlightuserdata(L, function);
    function->call = &call;
    int status = lua_pcall(L, function->count + 1, LUA_MULTRET, 0);
    function->call = outer;
    for (int i = 0; call.has_started && i < function->count; i++)
        if (is_array(function->inputs[i])) write_items(L, i + 1, function->inputs[i], &slots[i]);
    for (Allocation *each = call.ring.next, *next; each != &call.ring; each = next) {
        next = each->next;
        free(each);
    }
    ir_buffer_free(&call.line);
    return status == LUA_OK ? lua_gettop(L) - function->count : lua_error(L);
}

static int close_library(lua_State *L) {
    Function *function = lua_touserdata(L, 1);
    if (function->library) dlclose(function->library);
    return 0;
}

/* Leaves an eighth of this thread's stack for what compiled code calls. */
static uintptr_t find_stack_limit() {
    pthread_attr_t attributes;
    void *lowest = nullptr;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes)) return 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)lowest + size / 8;
}

/* staged_function(name, inputs, results, a Lua function or the path of a library) */
static int staged_function(lua_State *L) {
    lua_settop(L, 4);
    Function *function = lh_new_object(L, sizeof *function, 0, "irhost.staged", close_library);
    *function = (Function){
        .name = luaL_checkstring(L, 1),
        .inputs = luaL_checkstring(L, 2),
        .results = luaL_checkstring(L, 3),
        .count = (int)lua_rawlen(L, 2),
    };
    if (lua_rawlen(L, 2) + lua_rawlen(L, 3) > MOST_VALUES)
        lh_fail(L, (IrSpan){}, "%s has more than %d parameters and results", function->name,
                MOST_VALUES);
    if (!lua_isfunction(L, 4)) {
        function->services =
            (Services){allocate, release, write_text, end_line, trap, find_stack_limit()};
        function->library = dlopen(luaL_checkstring(L, 4), RTLD_NOW);
        if (function->library)
            *(void **)&function->entry = dlsym(function->library, "irhost_entry");
        if (!function->entry) lh_fail(L, (IrSpan){}, "cannot load compiled code: %s", dlerror());
    }
    lua_insert(L, 1);
    lua_pushcclosure(L, function->entry ? call_c : call_lua, LUA_CODE);
    return 1;
}

void lh_open_staging(lua_State *L) {
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"caller", caller}, {"staged_function", staged_function}, {}}, 0);
}
