/* Visitors. C walks the tree and picks the handler. A loop in irhost/traverse.lua calls it, so that
 * walks may nest deeper than C calls may, and may yield; the outermost walk spares itself that. */
#include "open.h"

#include "ir/walk.h"

#define WALK "irhost.walk"

enum { BY_PLACE = UINT16_MAX }; /* the key depends on more than the node's kind */

typedef struct {
    IrSelector selector;
    const char *name;
    unsigned moments;
} Key;

/* Key i has its handlers at 2i + 1 (enter) and 2i + 2 (leave) of a table. */
typedef struct {
    IrWalk walk;
    uint32_t generation;
    IrId outer; /* the node that was being visited when this walk began */
    IrId node;  /* the last that it gave, and to which handler */
    int handler;
    const IrSchema *schema;
    IR_VEC(Key) keys;
    uint8_t *wanted;
    uint16_t *key_of; /* by kind: an index + 1, 0 or BY_PLACE */
} Visitor;

static int release(lua_State *L) {
    Visitor *visitor = lua_touserdata(L, 1);
    ir_walk_end(&visitor->walk);
    ir_vec_free(&visitor->keys);
    free(visitor->wanted);
    free(visitor->key_of);
    *visitor = (Visitor){};
    return 0;
}

/* Whether every type of category `a` is also a `b`. */
static bool is_within(const IrSchema *schema, IrCategories a, IrCategories b) {
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if ((schema->types[kind].categories & a) && !(schema->types[kind].categories & b))
            return false;
    return true;
}

/* Of categories that contain each other, the narrower has the higher bit. */
static uint64_t rank(const IrSelector *selector) {
    return selector->open_name ? UINT64_MAX
           : selector->type    ? UINT64_MAX - 1
                               : (uint64_t)selector->category + 1;
}

static bool covers(const IrSelector *selector, const IrType *type) {
    return selector->type ? selector->type == type
                          : !selector->category || (selector->category & type->categories);
}

static void choose_key(lua_State *L, Visitor *visitor, unsigned kind) {
    const IrType *type = &visitor->schema->types[kind];
    const Key *best = nullptr, *end = visitor->keys.items + visitor->keys.count;
    for (const Key *key = visitor->keys.items; key < end; key++)
        if (covers(&key->selector, type) && (!best || rank(&key->selector) > rank(&best->selector)))
            best = key;
    if (!best) return;
    bool by_place = best->selector.open_name ||
                    (!best->selector.type && type->schema->language->open_fields) ||
                    (best->selector.category && (type->options & IR_PLACED));
    visitor->key_of[kind] = by_place ? BY_PLACE : (uint16_t)(best - visitor->keys.items + 1);
    for (const Key *key = visitor->keys.items; key < end; key++) {
        if (key != best && !covers(&key->selector, type)) continue;
        if (key == best || by_place) visitor->wanted[kind] |= key->moments;
        if (key != best && best->selector.category && key->selector.category &&
            !is_within(visitor->schema, best->selector.category, key->selector.category))
            lh_fail(L, (IrSpan){}, "a %s is both a %s and a %s: give the visitor a key %s",
                    type->name, key->name, best->name, type->name);
    }
}

/* Takes the handlers of the value on top of the stack, for the key under it. */
static unsigned take_handlers(lua_State *L, int handlers, lua_Integer first) {
    static const char *const moments[] = {"enter", "leave"};
    unsigned found = 0, count = 0;
    if (lua_isfunction(L, -1)) {
        lua_pushvalue(L, -1);
        lua_rawseti(L, handlers, first + 1);
        return IR_LEAVE;
    }
    for (int i = 0; i < 2 && lua_istable(L, -1); i++) {
        if (lua_getfield(L, -1, moments[i]) == LUA_TFUNCTION) found |= 1U << i, count++;
        lua_rawseti(L, handlers, first + i);
    }
    for (lua_pushnil(L); found && lua_next(L, -2); lua_pop(L, 1)) count--;
    if (!found || count)
        lh_fail(L, (IrSpan){}, "the handler of %s must be a function, or { enter = f, leave = g }",
                lua_tostring(L, found ? -2 : -3));
    return found;
}

/* Pushes the visitor and its table of handlers, which also keeps the names of its keys alive. */
static Visitor *compile(lua_State *L, const IrSchema *schema, int table) {
    luaL_checktype(L, table, LUA_TTABLE);
    Visitor *visitor = lh_new_object(L, sizeof *visitor, 0, WALK, release);
    visitor->generation = lh_tree(L)->generation;
    visitor->outer = lh_host(L)->current;
    visitor->schema = schema;
    visitor->wanted = ir_alloc(schema->type_count);
    visitor->key_of = ir_alloc(schema->type_count * sizeof *visitor->key_of);
    /* Sized beforehand, the handlers stay in the array part, however many moments have none. */
    int count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    lua_createtable(L, 2 * count, count);
    int handlers = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            lh_fail(L, (IrSpan){}, "a visitor's keys are names of types, not a %s",
                    luaL_typename(L, -2));
        Key key = {lh_selector(L, schema, lua_absindex(L, -2)), lua_tostring(L, -2)};
        key.moments = take_handlers(L, handlers, 2 * (lua_Integer)visitor->keys.count + 1);
        ir_vec_push(&visitor->keys, key);
        lua_pushvalue(L, -2);
        lua_rawseti(L, handlers, -(lua_Integer)visitor->keys.count);
    }
    for (unsigned kind = IR_FIRST_KIND; kind < schema->type_count; kind++)
        if (schema->types[kind].name) choose_key(L, visitor, kind);
    return visitor;
}

static unsigned key_by_place(const Visitor *visitor, const IrTree *tree, IrId id) {
    unsigned best = 0;
    for (unsigned i = 0; i < visitor->keys.count; i++) {
        const IrSelector *selector = &visitor->keys.items[i].selector;
        if ((!best || rank(selector) > rank(&visitor->keys.items[best - 1].selector)) &&
            ir_selects(tree, selector, id))
            best = i + 1;
    }
    return best;
}

static inline bool push_next_call(lua_State *L, Visitor *visitor, int handlers) {
    LhHost *host = lh_host(L);
    if (IR_UNLIKELY(visitor->generation != host->tree->generation))
        lh_check_generation(L, visitor->generation);
    for (IrStep next; ir_walk_next(&visitor->walk, &next);) {
        unsigned key = visitor->key_of[ir_kind(host->tree, next.node)];
        if (key == BY_PLACE) key = key_by_place(visitor, host->tree, next.node);
        if (!key || !(visitor->keys.items[key - 1].moments & next.moment)) continue;
        lua_rawgeti(L, handlers, visitor->handler = 2 * ((int)key - 1) + (int)next.moment);
        lh_push_handle(L, host->tree, host->current = visitor->node = next.node, 0);
        return true;
    }
    ir_walk_end(&visitor->walk);
    host->current = visitor->outer;
    return false;
}

/* The iterator: gives a handler and its node; and its result, if it was called and gave one. */
static int step(lua_State *L) {
    enum { HANDLERS = 2, FILE_ARGUMENT };
    Visitor *visitor = lua_touserdata(L, 1);
    if (visitor->outer || lua_isyieldable(L))
        return push_next_call(L, visitor, lua_upvalueindex(1)) ? 2 : 0;
    lua_copy(L, lua_upvalueindex(1), HANDLERS);
    lua_pushvalue(L, lua_upvalueindex(2));
    for (; push_next_call(L, visitor, HANDLERS); lua_settop(L, FILE_ARGUMENT)) {
        lua_pushvalue(L, FILE_ARGUMENT);
        lua_call(L, 2, 1);
        if (!lua_toboolean(L, -1)) continue;
        lua_rawgeti(L, HANDLERS, visitor->handler);
        lh_push_handle(L, lh_tree(L), visitor->node, 0);
        lua_pushvalue(L, -3);
        return 3;
    }
    return 0;
}

/* native.walk(node, visitor, file): an iterator and its state */
static int walk(lua_State *L) {
    IrId id = lh_node(L, 1);
    lua_settop(L, 3);
    Visitor *visitor = compile(L, ir_type(lh_tree(L), id)->schema, 2);
    ir_walk_begin(&visitor->walk, lh_tree(L), id, visitor->wanted);
    lua_pushvalue(L, 3);
    lua_pushcclosure(L, step, 2);
    lua_insert(L, -2);
    return 2;
}

/* native.check_visitor(language, visitor) */
static int check_visitor(lua_State *L) {
    compile(L, lh_schema(L, 1), 2);
    return 0;
}

/* native.skip(state) */
static int skip(lua_State *L) {
    Visitor *visitor = luaL_checkudata(L, 1, WALK);
    ir_walk_skip(&visitor->walk);
    return 0;
}

/* native.apply(node, result, handler): puts what a handler returned in its node's place */
static int apply(lua_State *L) {
    LhHost *host = lh_host(L);
    host->culprit = 3;
    IrId id = lh_node_to_edit(L, 1);
    if (!lua_istable(L, 2) && !lua_islightuserdata(L, 2))
        lh_fail(L, ir_location(host->tree, id), "expected a node, a list or nothing, found a %s",
                luaL_typename(L, 2));
    if (!ir_replace(host->tree, id, lh_items(L, 2, ir_type(host->tree, id)->schema),
                    &host->error)) {
        host->error.span = ir_location(host->tree, id);
        lh_raise(L);
    }
    host->culprit = 0;
    return 0;
}

/* native.children(node, category): a table of them, or nothing if there are none */
static int children(lua_State *L) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    IrId id = lh_node(L, 1);
    IrSelector selector = lh_selector(L, ir_type(tree, id)->schema, 2);
    ir_settle(tree, id);
    host->items.count = 0;
    for (IrId child = ir_first_child(tree, id); child;) {
        bool is_selected = ir_selects(tree, &selector, child);
        if (is_selected) ir_vec_push(&host->items, child);
        child = ir_following(tree, id, child, !is_selected && ir_role(tree, child) != IR_ROLE_NODE);
    }
    if (!host->items.count) return 0;
    lh_push_nodes(L, IR_ITEMS_OF(&host->items));
    return 1;
}

void lh_open_walks(lua_State *L) {
    static const luaL_Reg functions[] = {{"walk", walk},         {"check_visitor", check_visitor},
                                         {"skip", skip},         {"apply", apply},
                                         {"children", children}, {}};
    luaL_setfuncs(L, functions, 0);
}
