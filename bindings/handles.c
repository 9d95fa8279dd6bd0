/* Nodes, lists and values as they cross between C and Lua. */
#include "host.h"

#include "ir/list.h"

#include <math.h>

void lh_refuse_handle(lua_State *L, int index) {
    if (!lua_islightuserdata(L, index))
        lh_fail(L, (IrSpan){}, "expected a node, found %s", luaL_typename(L, index));
    if (!lua_touserdata(L, index)) lh_fail(L, (IrSpan){}, "expected a node, found ir.null");
    lh_fail(L, (IrSpan){}, "this node is stale: its file is done, or its tree was freed");
}

void lh_check_generation(lua_State *L, uint32_t generation) {
    if (generation != lh_tree(L)->generation)
        lh_fail(L, (IrSpan){}, "this is stale: its file is done");
}

IrId lh_node(lua_State *L, int index) {
    LhHandle handle = lh_handle(L, lh_tree(L), index);
    if (handle.list)
        lh_fail(L, ir_location(lh_tree(L), handle.id), "expected a node, found a list");
    return handle.id;
}

void lh_check_editable(lua_State *L, IrId id) {
    const LhHost *host = lh_host(L);
    if (!host->is_readonly || ir_has(host->tree, id, IR_DRAFT)) return;
    if (host->pipeline.wants_all || ir_is_within(host->tree, id, host->tree->root))
        lh_fail(L, ir_location(host->tree, id), "this pass is readonly, and cannot edit the file");
}

IrId lh_node_to_edit(lua_State *L, int index) {
    IrId id = lh_node(L, index);
    lh_check_editable(L, id);
    return id;
}

void lh_push_node(lua_State *L, IrId id) {
    const IrTree *tree = lh_tree(L);
    id = ir_real(tree, id);
    if (!id) lua_pushnil(L);
    else if (ir_kind(tree, id) == IR_SCALAR) lh_push_value(L, ir_slots(tree, id)[0]);
    else if (IR_UNLIKELY(ir_type(tree, id)->options & IR_REFERENCE))
        lh_push_handle(L, tree, ir_slots(tree, id)[0], 0);
    else if (IR_UNLIKELY(ir_type(tree, id)->options & IR_LIST_VIEW)) lh_push_list(L, id, 0);
    else lh_push_handle(L, tree, id, 0);
}

void lh_push_nodes(lua_State *L, IrItems nodes) {
    lua_createtable(L, (int)nodes.count, 0);
    for (uint32_t i = 0; i < nodes.count; i++) {
        lh_push_node(L, nodes.ids[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

void lh_push_value(lua_State *L, IrAtom value) {
    const IrTree *tree = lh_tree(L);
    IrText text = ir_atom_text(tree, value);
    if (value == IR_ABSENT) lua_pushnil(L);
    else if (value == IR_NULL) lua_pushlightuserdata(L, nullptr);
    else if (value < IR_FIRST_ATOM) lua_pushboolean(L, value == IR_TRUE);
    else if (ir_is_string(tree, value) || !lua_stringtonumber(L, text.data)) lh_push_text(L, text);
}

/* The shortest text that gives the number back; a float's has a point or an exponent. */
static IrAtom number_atom(lua_State *L, int index) {
    char text[40];
    double number = lua_tonumber(L, index);
    if (lua_isinteger(L, index)) {
        snprintf(text, sizeof text, "%lld", (long long)lua_tointeger(L, index));
    } else if (isinf(number)) {
        snprintf(text, sizeof text, "%s1e999", number < 0 ? "-" : "");
    } else {
        if (isnan(number)) lh_fail(L, (IrSpan){}, "NaN has no literal");
        int digits = 15, length;
        do length = snprintf(text, sizeof text, "%.*g", digits++, number);
        while (strtod(text, nullptr) != number);
        if (!strpbrk(text, ".e")) memcpy(text + length, ".0", sizeof ".0");
    }
    return ir_atoms_add(&lh_tree(L)->atoms, IR_ATOM_NUMBER, ir_text(text));
}

IrAtom lh_value(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return IR_ABSENT;
    case LUA_TBOOLEAN: return lua_toboolean(L, index) ? IR_TRUE : IR_FALSE;
    case LUA_TNUMBER: return number_atom(L, index);
    case LUA_TSTRING: return ir_string(lh_tree(L), lh_text(L, index));
    default:
        if (lua_islightuserdata(L, index) && !lua_touserdata(L, index)) return IR_NULL;
        lh_fail(L, (IrSpan){}, "expected a string, number or boolean, found a %s",
                lua_islightuserdata(L, index) ? "node" : luaL_typename(L, index));
    }
}

static void add_item(lua_State *L, int index, const IrSchema *schema, IrIds *items) {
    IrTree *tree = lh_tree(L);
    if (!lua_islightuserdata(L, index) || !lua_touserdata(L, index)) {
        if (lua_type(L, index) > LUA_TSTRING || lua_isnil(L, index)) lh_refuse_handle(L, index);
        IrId scalar = ir_draft_scalar(tree, schema, lh_value(L, index));
        ir_vec_push(items, scalar);
        return;
    }
    LhHandle handle = lh_handle(L, tree, index);
    /* The list that a field holds gives its items; a nested or new one is an item itself. */
    if ((ir_type(tree, handle.id)->options & IR_LIST_VIEW) &&
        (ir_in_list(tree, handle.id) || !ir_parent(tree, handle.id)))
        handle.list = 0;
    if (!handle.list) ir_vec_push(items, handle.id);
    else if (lh_has_former_items(L, handle)) {
        lh_add_former_items(L, handle, items);
        return;
    }
    for (IrId item = handle.list ? ir_list_at(tree, handle.id, handle.list - 1, 0) : 0; item;
         item = ir_list_next(tree, item))
        ir_vec_push(items, ir_real(tree, item));
}

void lh_add_items(lua_State *L, int index, const IrSchema *schema, IrIds *items) {
    if (!lua_istable(L, index)) {
        if (!lua_isnoneornil(L, index)) add_item(L, index, schema, items);
        return;
    }
    index = lua_absindex(L, index);
    lua_Unsigned length = lua_rawlen(L, index), count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    if (count != length)
        lh_fail(L, (IrSpan){},
                "expected a node or a list of nodes, found a table with named keys or gaps");
    for (lua_Unsigned i = 1; i <= length; i++) {
        lua_rawgeti(L, index, (lua_Integer)i);
        add_item(L, -1, schema, items);
        lua_pop(L, 1);
    }
}

IrItems lh_items(lua_State *L, int index, const IrSchema *schema) {
    LhHost *host = lh_host(L);
    host->items.count = 0;
    lh_add_items(L, index, schema, &host->items);
    return IR_ITEMS_OF(&host->items);
}

void *lh_new_object(lua_State *L, size_t size, int values, const char *type,
                    lua_CFunction release) {
    void *object = memset(lua_newuserdatauv(L, size, values), 0, size);
    if (luaL_newmetatable(L, type) && release) {
        lua_pushcfunction(L, release);
        lua_setfield(L, -2, "__gc");
    }
    lua_setmetatable(L, -2);
    return object;
}
