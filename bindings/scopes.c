/* Scopes and bindings in Lua. Each has one object, whose fields are worked out when they
 * are read. */
#include "open.h"

#include "analysis/scopes.h"

#define SCOPE "irhost.scope"
#define BINDING "irhost.binding"
#define OBJECTS "irhost.scope_objects"

typedef struct {
    uint32_t id, generation;
    IrId node; /* one of its language */
} Object;

typedef struct {
    IrScopes *scopes;
    Object object;
} Subject;

static IrScopes *scopes_of(lua_State *L, IrId node) {
    IrScopes *scopes = ir_scopes(lh_tree(L), node, &lh_host(L)->error);
    lh_check(L, scopes);
    return scopes;
}

static Subject subject(lua_State *L, const char *type) {
    const Object *object = luaL_checkudata(L, 1, type);
    lh_check_generation(L, object->generation);
    IrScopes *scopes = scopes_of(L, object->node);
    IrScopeId scope = strcmp(type, SCOPE) ? ir_binding(scopes, object->id)->scope : object->id;
    if (ir_kind(lh_tree(L), ir_scope(scopes, scope)->node) == IR_FREED)
        lh_fail(L, (IrSpan){}, "this is stale: its tree was freed");
    return (Subject){scopes, *object};
}

/* Pushes the table of this job's objects. */
static void push_objects(lua_State *L) {
    lua_Integer generation = lh_tree(L)->generation;
    if (lua_getfield(L, LUA_REGISTRYINDEX, OBJECTS) == LUA_TTABLE) {
        bool is_current =
            lua_rawgeti(L, -1, 0) == LUA_TNUMBER && lua_tointeger(L, -1) == generation;
        lua_pop(L, 1);
        if (is_current) return;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushinteger(L, generation);
    lua_rawseti(L, -2, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, OBJECTS);
}

static int push_object(lua_State *L, bool is_scope, uint32_t id, IrId node) {
    if (!id) return lua_pushnil(L), 1;
    lua_Integer key =
        (lua_Integer)ir_pair(ir_type(lh_tree(L), node)->schema->base, 2 * id + is_scope);
    push_objects(L);
    if (lua_rawgeti(L, -1, key) == LUA_TNIL) {
        lua_pop(L, 1);
        *(Object *)lh_new_object(L, sizeof(Object), 0, is_scope ? SCOPE : BINDING, nullptr) =
            (Object){id, lh_tree(L)->generation, node};
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, key);
    }
    lua_remove(L, -2);
    return 1;
}

/* Pushes the host's scratch nodes, in the order of the source. */
static int push_nodes(lua_State *L) {
    LhHost *host = lh_host(L);
    ir_sort_by_location(host->tree, &host->items);
    lh_push_nodes(L, IR_ITEMS_OF(&host->items));
    return 1;
}

static int node_scope(lua_State *L) {
    IrId node = lh_node(L, 1);
    IrScopeId id = ir_scope_of(scopes_of(L, node), node);
    if (!id)
        lh_fail(L, (IrSpan){}, "this %s is in no scope until it is attached",
                ir_type_name(lh_tree(L), node));
    return push_object(L, true, id, node);
}

static int node_binding(lua_State *L) {
    IrId node = lh_node(L, 1);
    return push_object(L, false, ir_binding_of(scopes_of(L, node), node), node);
}

/* node:access(): whether the name that it is gets read there, written, and declared */
static int node_access(lua_State *L) {
    IrId node = lh_node(L, 1);
    const IrUse *use = ir_use_of(scopes_of(L, node), node);
    for (const unsigned *flag = (const unsigned[]){IR_READS, IR_WRITES, IR_DECLARES, 0}; *flag;
         flag++)
        lua_pushboolean(L, use && (use->flags & *flag));
    return 3;
}

/* native.is_builtin(node, name): in the node's language */
static int is_builtin(lua_State *L) {
    IrScopes *scopes = scopes_of(L, lh_node(L, 1));
    lua_pushboolean(L, ir_scopes_have_builtin(scopes, ir_string(lh_tree(L), lh_text(L, 2))));
    return 1;
}

/* Scopes. */

static int lookup(lua_State *L) {
    Subject it = subject(L, SCOPE);
    return push_object(
        L, false, ir_scope_lookup(it.scopes, it.object.id, ir_string(lh_tree(L), lh_text(L, 2))),
        it.object.node);
}

static int fresh(lua_State *L) {
    Subject it = subject(L, SCOPE);
    IrAtom name = ir_scopes_fresh(it.scopes, lua_isnoneornil(L, 2) ? ir_text("tmp") : lh_text(L, 2),
                                  &lh_host(L)->error);
    lh_check(L, name);
    lh_push_value(L, name);
    return 1;
}

/* In the order of their first declarations. */
static int push_bindings(lua_State *L, Subject it) {
    IrIds *nodes = &lh_host(L)->items;
    for (IrBindingId id = ir_scope(it.scopes, it.object.id)->first_binding; id;
         id = ir_binding(it.scopes, id)->next)
        ir_binding_nodes(it.scopes, id, IR_DECLARATIONS, nodes);
    ir_sort_by_location(lh_tree(L), nodes);
    lua_newtable(L);
    lua_newtable(L);
    for (uint32_t i = 0, count = 0; i < nodes->count; i++) {
        IrBindingId id = ir_binding_of(it.scopes, nodes->items[i]);
        bool is_repeat = lua_rawgeti(L, -1, id) != LUA_TNIL;
        lua_pop(L, 1);
        if (is_repeat) continue;
        lua_pushboolean(L, true);
        lua_rawseti(L, -2, id);
        push_object(L, false, id, it.object.node);
        lua_rawseti(L, -3, ++count);
    }
    lua_pop(L, 1);
    return 1;
}

/* The index of the name at 2 among `names`. */
static int member(lua_State *L, const char *what, const char *const *names) {
    IrGuess guess = {.wrong = luaL_checkstring(L, 2)};
    for (int i = 0; names[i]; i++)
        if (!strcmp(names[i], guess.wrong)) return i;
    while (*names) ir_guess_offer(&guess, *names++);
    ir_fail(&lh_host(L)->error, (IrSpan){}, "a %s has no '%.100s'", what, guess.wrong);
    ir_guess_suggest(&guess, &lh_host(L)->error);
    lh_raise(L);
}

static int index_scope(lua_State *L) {
    enum { LOOKUP, FRESH, KIND, NODE, PARENT, BINDINGS, UNRESOLVED, DYNAMIC };
    static const char *const names[] = {"lookup",   "fresh",      "kind",    "node", "parent",
                                        "bindings", "unresolved", "dynamic", nullptr};
    Subject it = subject(L, SCOPE);
    const IrScope *scope = ir_scope(it.scopes, it.object.id);
    lh_host(L)->items.count = 0;
    switch (member(L, "scope", names)) {
    case LOOKUP: lua_pushcfunction(L, lookup); return 1;
    case FRESH: lua_pushcfunction(L, fresh); return 1;
    case KIND: lua_pushstring(L, ir_scope_kind(it.scopes, it.object.id)); return 1;
    case NODE: lh_push_node(L, scope->node); return 1;
    case PARENT: return push_object(L, true, scope->parent, it.object.node);
    case BINDINGS: return push_bindings(L, it);
    case UNRESOLVED:
        for (IrBindingId id = scope->first_binding; id; id = ir_binding(it.scopes, id)->next)
            ir_binding_nodes(it.scopes, id, IR_UNRESOLVED, &lh_host(L)->items);
        return push_nodes(L);
    default: lua_pushboolean(L, ir_scope_is_exposed(it.scopes, it.object.id)); return 1;
    }
}

/* Bindings. */

static int rename_binding(lua_State *L) {
    Subject it = subject(L, BINDING);
    lh_check_editable(L, ir_scope(it.scopes, ir_binding(it.scopes, it.object.id)->scope)->node);
    lh_check(L, ir_binding_rename(it.scopes, it.object.id, ir_string(lh_tree(L), lh_text(L, 2)),
                                  &lh_host(L)->error));
    return 0;
}

static int can_rename(lua_State *L) {
    Subject it = subject(L, BINDING);
    IrError why;
    bool can = ir_binding_check_rename(it.scopes, it.object.id,
                                       ir_string(lh_tree(L), lh_text(L, 2)), &why);
    lua_pushboolean(L, can);
    lua_pushstring(L, can ? nullptr : why.message);
    return 2;
}

static int index_binding(lua_State *L) {
    enum { NAME = IR_UNRESOLVED, DECLARATION, KIND, SCOPE_OF, PINNED, IS_READ, RENAME, CAN_RENAME };
    static const char *const names[] = {"declarations", "references", "writes",     "name",
                                        "declaration",  "kind",       "scope",      "pinned",
                                        "is_read",      "rename",     "can_rename", nullptr};
    Subject it = subject(L, BINDING);
    IrError unused;
    int which = member(L, "binding", names);
    switch (which) {
    case NAME: lh_push_value(L, ir_binding(it.scopes, it.object.id)->name); return 1;
    case DECLARATION: lh_push_node(L, ir_binding_declaration(it.scopes, it.object.id)); return 1;
    case KIND: lua_pushstring(L, ir_binding_kind(it.scopes, it.object.id)); return 1;
    case SCOPE_OF:
        return push_object(L, true, ir_binding(it.scopes, it.object.id)->scope, it.object.node);
    case PINNED:
        lua_pushboolean(L, ir_binding_is_pinned(it.scopes, it.object.id, &unused));
        return 1;
    case IS_READ: lua_pushboolean(L, ir_binding_is_read(it.scopes, it.object.id)); return 1;
    case RENAME: lua_pushcfunction(L, rename_binding); return 1;
    case CAN_RENAME: lua_pushcfunction(L, can_rename); return 1;
    default:
        lh_host(L)->items.count = 0;
        ir_binding_nodes(it.scopes, it.object.id, (IrUseSet)which, &lh_host(L)->items);
        return push_nodes(L);
    }
}

static void add_type(lua_State *L, const char *type, lua_CFunction index) {
    luaL_newmetatable(L, type);
    lua_pushcfunction(L, index);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);
}

void lh_open_scopes(lua_State *L) {
    add_type(L, SCOPE, index_scope);
    add_type(L, BINDING, index_binding);
    lh_add_methods(
        L, LH_NODE_METHODS,
        (const luaL_Reg[]){
            {"scope", node_scope}, {"binding", node_binding}, {"access", node_access}, {}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"is_builtin", is_builtin}, {}}, 0);
}
