/* Errors name two places: the line of the script, and the place in the input. */
#include "host.h"

#include "lang/languages.h"

#include <stdarg.h>

#define LAST_FAILURE "irhost.last_failure"
/* The position that Lua gives in a module with no debug information: see embed.lua. */
#define NOWHERE "?:-1: "

bool lh_is_library(const lua_Debug *frame) {
    return !strcmp(frame->what, "C") || !strcmp(frame->source, "=?") ||
           !strncmp(frame->source, "@irhost/", 8);
}

/* The library is `irhost`, and the folder `lib` of each language. */
static bool is_script(const lua_Debug *frame) {
    for (const IrLanguage *const *each = ir_languages; *each; each++) {
        size_t length = strlen((*each)->name);
        if (!strncmp(frame->source + 1, (*each)->name, length) &&
            !strncmp(frame->source + 1 + length, "/lib/", 5))
            return false;
    }
    return !lh_is_library(frame);
}

/* Pushes "script.lua:3: ", for the innermost frame that is neither C nor the library. */
static void push_position(lua_State *L) {
    LhHost *host = lh_host(L);
    lua_Debug frame;
    int culprit = host->culprit;
    host->culprit = 0;
    if (culprit && lua_isfunction(L, culprit)) {
        lua_pushvalue(L, culprit);
        lua_getinfo(L, ">S", &frame);
        lua_pushfstring(L, "%s:%d: in what this function returns: ", frame.short_src,
                        frame.linedefined);
        return;
    }
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (!is_script(&frame)) continue;
        lua_pushfstring(L, "%s:%d: ", frame.short_src, frame.currentline);
        return;
    }
    lua_pushliteral(L, "");
}

void lh_raise(lua_State *L) {
    LhHost *host = lh_host(L);
    host->failed_at = host->error.span;
    luaL_checkstack(L, 4, nullptr);
    push_position(L);
    lua_pushstring(L, host->error.message);
    lua_concat(L, 2);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, LAST_FAILURE);
    lua_error(L);
    abort();
}

void lh_fail(lua_State *L, IrSpan span, const char *format, ...) {
    IrError *error = &lh_host(L)->error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->span = span;
    lh_raise(L);
}

/* Adds a line for each frame of a script to the message on top of the stack, but for the frame that
 * it starts by naming. Finding a frame takes time in proportion to its depth, hence the limit. */
static void add_traceback(lua_State *L) {
    enum { MOST_SHOWN = 12, DEEPEST = 1000 };
    lua_Debug frame;
    bool is_first = true;
    for (int level = 0, shown = 0; level < DEEPEST && lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sln", &frame);
        if (!is_script(&frame)) continue;
        const char *position = lua_pushfstring(L, "%s:%d:", frame.short_src, frame.currentline);
        bool is_named = is_first && ir_text_starts(lh_text(L, -2), position);
        lua_pop(L, 1);
        is_first = false;
        if (is_named) continue;
        bool has_name =
            frame.name && strcmp(frame.name, "handler") != 0 && strcmp(frame.name, "?") != 0;
        if (shown == MOST_SHOWN) lua_pushliteral(L, "\n  from ...");
        else
            lua_pushfstring(L, has_name ? "\n  from %s:%d, in %s" : "\n  from %s:%d",
                            frame.short_src, frame.currentline, frame.name);
        lua_concat(L, 2);
        if (shown++ == MOST_SHOWN) break;
    }
}

/* Makes any error a string, and notes its place. */
static int describe_error(lua_State *L) {
    LhHost *host = lh_host(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LAST_FAILURE);
    if (!lua_rawequal(L, 1, -1) || !host->failed_at.from)
        host->failed_at = ir_location(host->tree, host->current);
    const char *message = luaL_tolstring(L, 1, nullptr);
    bool is_nowhere = !strncmp(message, NOWHERE, strlen(NOWHERE));
    if (is_nowhere || lua_type(L, 1) != LUA_TSTRING) push_position(L);
    else lua_pushliteral(L, "");
    if (is_nowhere) lua_pushstring(L, message + strlen(NOWHERE));
    else lua_pushvalue(L, -2);
    lua_concat(L, 2);
    if (lua_checkstack(L, 4)) add_traceback(L);
    return 1;
}

typedef struct {
    const char *module, *function;
} Callee;

static int call_by_name(lua_State *L) {
    const Callee *callee = lua_touserdata(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, "irhost.require");
    lua_pushstring(L, callee->module);
    lua_call(L, 1, 1);
    lua_getfield(L, -1, callee->function);
    lua_replace(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

bool lh_call(LhHost *host, const char *module, const char *function, int arguments, int results) {
    lua_State *L = host->lua;
    int base = lua_gettop(L) - arguments + 1;
    lua_pushcfunction(L, describe_error);
    lua_pushcfunction(L, call_by_name);
    lua_pushlightuserdata(L, &(Callee){module, function});
    lua_rotate(L, base, 3);
    host->current = 0;
    host->failed_at = (IrSpan){};
    bool done = lua_pcall(L, arguments + 1, results, base) == LUA_OK;
    if (!done) {
        ir_report(host->tree, IR_ERROR, host->failed_at,
                  lua_isstring(L, -1) ? lua_tostring(L, -1) : "a script failed");
        lua_pop(L, 1);
    }
    lua_remove(L, base);
    host->is_readonly = false;
    return done;
}
