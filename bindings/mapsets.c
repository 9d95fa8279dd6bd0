/* Map-sets. The printer stops at each map that is a function, and irhost/mapset.lua calls it. */
#include "open.h"

#include "print/printer.h"

#define MAPSET "irhost.mapset"
#define RENDERING "irhost.rendering"

typedef struct {
    IrPrinter *printer;
    const IrMapSet *set;
    uint32_t generation;
    bool is_waiting;
} Rendering;

static int release_set(lua_State *L) {
    ir_mapset_free(lua_touserdata(L, 1));
    return 0;
}

static int release_rendering(lua_State *L) {
    Rendering *rendering = lua_touserdata(L, 1);
    if (rendering->printer) ir_render_free(rendering->printer);
    rendering->printer = NULL;
    return 0;
}

/* native.mapset(maps, name, extends): `extends` is a native set, a language or nil */
static int new_set(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    IrMapSet *set = lh_new_object(L, sizeof *set, 2, MAPSET, release_set);
    set->name = luaL_optstring(L, 2, NULL);
    set->extends = luaL_testudata(L, 3, MAPSET);
    if (!set->extends && !lua_isnil(L, 3)) set->extends_language = lh_language(L, 3);
    for (int kept = 1; kept <= 2; kept++) {
        lua_pushvalue(L, kept + 1);
        lua_setiuservalue(L, -2, kept);
    }
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            lh_fail(L, (IrSpan){0}, "a map-set's keys are names of types, not a %s",
                    luaL_typename(L, -2));
        const char *key = lua_tostring(L, -2);
        if (lua_isfunction(L, -1)) ir_mapset_add_function(set, key);
        else if (lua_type(L, -1) == LUA_TSTRING)
            lh_check(L, ir_mapset_add_template(set, key, lh_text(L, -1), &lh_host(L)->error));
        else lh_fail(L, (IrSpan){0}, "the map for %.100s must be a template or a function", key);
    }
    return 1;
}

/* native.prepare_rendering(set, node) */
static int prepare_rendering(lua_State *L) {
    ir_render_prepare(lh_tree(L), luaL_checkudata(L, 1, MAPSET), lh_node(L, 2));
    return 0;
}

/* native.rendering(set, node, overridden) */
static int begin_rendering(lua_State *L) {
    IrMapSet *set = luaL_checkudata(L, 1, MAPSET);
    IrId id = lh_node(L, 2);
    const IrMapSet *overridden = luaL_testudata(L, 3, MAPSET);
    Rendering *rendering = lh_new_object(L, sizeof *rendering, 1, RENDERING, release_rendering);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    ir_settle(lh_tree(L), id);
    *rendering =
        (Rendering){ir_render_begin(lh_tree(L), set, id, overridden), set, lh_tree(L)->generation};
    return 1;
}

/* Follows a dotted path through the context, which is at index 2. */
static IrAtom look_up(void *data, IrText path) {
    lua_State *L = data;
    lua_pushvalue(L, 2);
    for (size_t at = 0, length; at < path.length; at += length + 1) {
        const char *dot = memchr(path.data + at, '.', path.length - at);
        length = dot ? (size_t)(dot - path.data) - at : path.length - at;
        lua_pushlstring(L, path.data + at, length);
        if (lua_istable(L, -2)) lua_gettable(L, -2);
        else lua_pop(L, 1), lua_pushnil(L);
        lua_remove(L, -2);
    }
    IrAtom value = lua_istable(L, -1) ? IR_TRUE : lh_value(L, -1);
    lua_pop(L, 1);
    return value;
}

/* native.render(rendering, context, text): the whole text; or a node, its key, and how many sets
 * lie before the one that has its function. `text` answers the call before. */
static int render(lua_State *L) {
    LhHost *host = lh_host(L);
    Rendering *rendering = luaL_checkudata(L, 1, RENDERING);
    lh_check_generation(L, rendering->generation);
    if (rendering->is_waiting) ir_render_resume(rendering->printer, lh_text(L, 3));
    IrRenderResult result;
    IrRenderStatus status = ir_render_run(rendering->printer, (IrContext){look_up, L}, &result);
    rendering->is_waiting = status == IR_RENDER_CALL;
    if (status == IR_RENDER_FAILED) lh_fail(L, result.error.span, "%s", result.error.message);
    if (status == IR_RENDER_DONE) {
        lh_push_text(L, result.text);
        release_rendering(L);
        return 1;
    }
    int depth = 0;
    for (const IrMapSet *set = rendering->set; set != result.mapping->owner; set = set->extends)
        depth++;
    lh_push_node(L, host->current = result.node);
    lua_pushstring(L, result.mapping->key);
    lua_pushinteger(L, depth);
    return 3;
}

void lh_open_mapsets(lua_State *L) {
    static const luaL_Reg functions[] = {{"mapset", new_set},
                                         {"prepare_rendering", prepare_rendering},
                                         {"rendering", begin_rendering},
                                         {"render", render},
                                         {0}};
    luaL_setfuncs(L, functions, 0);
}
