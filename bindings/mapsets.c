/* Map-sets. The printer stops at each map that is a function, and irhost/mapset.lua calls it. */
#include "open.h"

#include "lang/languages.h"
#include "print/filters.h"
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
    rendering->printer = nullptr;
    return 0;
}

/* A misspelt key would silently leave the language's own template in force. */
static void check_key(lua_State *L, const IrLanguage *language, const char *key) {
    LhHost *host = lh_host(L);
    IrSelector unused;
    if (!strcmp(key, "UnknownNode")) return;
    for (const IrLanguage *const *each = ir_languages; *each; each++) {
        const IrSchema *dialect =
            (*each)->extends == language ? ir_tree_schema(host->tree, *each) : nullptr;
        if (dialect && ir_selector_resolve(dialect, key, &unused, &host->error)) return;
    }
    const IrSchema *schema = ir_tree_schema(host->tree, language);
    lh_check(L, !schema || ir_selector_resolve(schema, key, &unused, &host->error));
}

/* native.mapset(maps, name, extends): `extends` is a native set, a language or nil */
static int new_set(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    IrMapSet *set = lh_new_object(L, sizeof *set, 2, MAPSET, release_set);
    set->name = luaL_optstring(L, 2, nullptr);
    set->extends = luaL_testudata(L, 3, MAPSET);
    if (!set->extends && !lua_isnil(L, 3)) set->extends_language = lh_language(L, 3);
    for (int kept = 1; kept <= 2; kept++) {
        lua_pushvalue(L, kept + 1);
        lua_setiuservalue(L, -2, kept);
    }
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            lh_fail(L, (IrSpan){}, "a map-set's keys are names of types, not a %s",
                    luaL_typename(L, -2));
        const char *key = lua_tostring(L, -2);
        if (ir_mapset_language(set)) check_key(L, ir_mapset_language(set), key);
        if (lua_isfunction(L, -1)) ir_mapset_add_function(set, key);
        else if (lua_type(L, -1) == LUA_TSTRING)
            lh_check(L, ir_mapset_add_template(set, key, lh_text(L, -1), &lh_host(L)->error));
        else lh_fail(L, (IrSpan){}, "the map for %.100s must be a template or a function", key);
    }
    return 1;
}

/* native.add_operator(set, level, fixity, type, symbol) */
static int add_operator(lua_State *L) {
    static const char *const fixities[] = {"left", "right", "none", "prefix", "postfix", nullptr};
    IrOperator given = {.level = (uint32_t)luaL_checkinteger(L, 2),
                        .fixity = luaL_checkoption(L, 3, nullptr, fixities),
                        .type = (char *)luaL_checkstring(L, 4),
                        .symbol = (char *)luaL_optstring(L, 5, nullptr)};
    ir_mapset_add_operator(luaL_checkudata(L, 1, MAPSET), given);
    return 0;
}

/* native.filter(value, name): the text that `{value|name}` would give, and whether it is quoted.
 * `name` may be nil */
static int filter(lua_State *L) {
    LhHost *host = lh_host(L);
    uint8_t filters[2] = {};
    if (!lua_isnoneornil(L, 2))
        lh_check(L, (filters[0] = ir_filter_named(lh_text(L, 2), &host->error)));
    bool is_string = lua_type(L, 1) == LUA_TSTRING;
    host->text.length = 0;
    ir_buffer_text(&host->text,
                   is_string ? lh_text(L, 1) : ir_atom_text(host->tree, lh_value(L, 1)));
    if (is_string || !ir_filters_keep_literals(filters)) ir_filters_apply(filters, &host->text, 0);
    lh_push_text(L, ir_buffer_view(&host->text));
    lua_pushboolean(L, ir_filters_quote(filters));
    return 2;
}

/* native.prepare_rendering(set, node): the node, or what it holds if it is glue with no map */
static int prepare_rendering(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrMapSet *set = luaL_checkudata(L, 1, MAPSET);
    IrId id = lh_node(L, 2);
    ir_render_prepare(tree, set, id);
    if (ir_role(tree, id) == IR_ROLE_GLUE && !ir_mapset_language(set) &&
        !ir_mapset_find(set, tree, id))
        lh_push_node(L, ir_first_child(tree, id));
    else lua_settop(L, 2);
    return 1;
}

/* native.rendering(set, node, overridden, caller) */
static int begin_rendering(lua_State *L) {
    IrMapSet *set = luaL_checkudata(L, 1, MAPSET);
    IrId id = lh_node(L, 2);
    const IrMapSet *overridden = luaL_testudata(L, 3, MAPSET);
    IrId caller = lua_isnoneornil(L, 4) ? 0 : lh_node(L, 4);
    Rendering *rendering = lh_new_object(L, sizeof *rendering, 1, RENDERING, release_rendering);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    ir_settle(lh_tree(L), id);
    *rendering = (Rendering){ir_render_begin(lh_tree(L), set, id, overridden, caller), set,
                             lh_tree(L)->generation};
    return 1;
}

/* The list on top of the stack, as a chain that borrows its items. */
static IrId chain_of(lua_State *L) {
    IrTree *tree = lh_tree(L);
    const IrSchema *schema = tree->schemas[0];
    IrItems items = lh_items(L, lua_gettop(L), schema);
    IrId first = 0;
    for (uint32_t i = 0; i < items.count; i++) {
        IrId link = ir_draft(tree, &schema->types[IR_BORROW]);
        ir_settle(tree, items.ids[i]);
        ir_slots(tree, link)[0] = items.ids[i];
        ir_chain_append(tree, &first, link);
    }
    return first;
}

static IrFound found_on_top(lua_State *L) {
    if (lua_istable(L, -1) && !lua_rawlen(L, -1)) {
        lua_pushnil(L);
        if (lua_next(L, -2)) return (IrFound){IR_FOUND_VALUE, .value = IR_TRUE};
    }
    bool is_handle = lua_islightuserdata(L, -1) && lua_touserdata(L, -1);
    if (lua_istable(L, -1) || (is_handle && lh_handle(L, lh_tree(L), -1).list))
        return (IrFound){IR_FOUND_LIST, .node = chain_of(L)};
    if (is_handle) {
        ir_settle(lh_tree(L), lh_node(L, -1));
        return (IrFound){IR_FOUND_CHILD, .node = lh_node(L, -1)};
    }
    IrAtom value = lh_value(L, -1);
    return (IrFound){value ? IR_FOUND_VALUE : IR_FOUND_NOTHING, .value = value};
}

/* Follows a dotted path through the context, which is at index 2. */
static IrFound look_up(void *data, IrText path) {
    lua_State *L = data;
    int top = lua_gettop(L);
    lua_pushvalue(L, 2);
    for (size_t at = 0, length; at < path.length; at += length + 1) {
        const char *dot = memchr(path.data + at, '.', path.length - at);
        length = dot ? (size_t)(dot - path.data) - at : path.length - at;
        lua_pushlstring(L, path.data + at, length);
        if (lua_istable(L, -2) || (lua_islightuserdata(L, -2) && lua_touserdata(L, -2)))
            lua_gettable(L, -2);
        else lua_pop(L, 1), lua_pushnil(L);
        lua_remove(L, -2);
    }
    IrFound found = found_on_top(L);
    lua_settop(L, top);
    return found;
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
                                         {"add_operator", add_operator},
                                         {"filter", filter},
                                         {"prepare_rendering", prepare_rendering},
                                         {"rendering", begin_rendering},
                                         {"render", render},
                                         {}};
    luaL_setfuncs(L, functions, 0);
    lua_pushliteral(L, IR_KEPT_LINE_END);
    lua_setfield(L, -2, "kept_line_end");
}
