/* Lists: live views of a node's field. */
#include "open.h"

#include "ir/list.h"

static LhHandle check_list(lua_State *L) {
    LhHandle list = lh_handle(L, lh_tree(L), 1);
    if (!list.list)
        lh_fail(L, ir_location(lh_tree(L), list.id), "a %s is a node, not a list",
                ir_type_name(lh_tree(L), list.id));
    return list;
}

static void begin_edit(lua_State *L, LhHandle list) {
    lh_check_editable(L, list.id);
    lh_forget_former_items(L, list);
}

static uint32_t count(lua_State *L, LhHandle list) {
    return ir_list_count(lh_tree(L), list.id, list.list - 1);
}

static IrId item_at(lua_State *L, LhHandle list, lua_Integer position) {
    return position >= 1 && position <= UINT32_MAX
               ? ir_list_at(lh_tree(L), list.id, list.list - 1, (uint32_t)position - 1)
               : 0;
}

/* The item at the position at `index`; 0 if that is the end and `or_end`. */
static IrId checked_item(lua_State *L, LhHandle list, int index, bool or_end) {
    lua_Integer position = luaL_checkinteger(L, index);
    IrId item = item_at(L, list, position);
    if (!item && !(or_end && position == (lua_Integer)count(L, list) + 1))
        lh_fail(L, ir_location(lh_tree(L), list.id), "position %lld is outside this list of %u",
                (long long)position, count(L, list));
    return item;
}

static IrItems items(lua_State *L, LhHandle list, int index) {
    return lh_items(L, index, ir_type(lh_tree(L), list.id)->schema);
}

static int insert_before(lua_State *L, LhHandle list, IrId next, int index) {
    begin_edit(L, list);
    luaL_argexpected(L, !lua_isnoneornil(L, index), index, "node");
    lh_check(L, ir_insert(lh_tree(L), list.id, list.list - 1, next, items(L, list, index),
                          &lh_host(L)->error));
    return 0;
}

int lh_list_length(lua_State *L) {
    lua_pushinteger(L, count(L, check_list(L)));
    return 1;
}

int lh_list_index(lua_State *L, LhHandle list) {
    if (lua_type(L, 2) == LUA_TNUMBER) {
        lh_push_node(L, item_at(L, list, lua_tointeger(L, 2)));
        return 1;
    }
    lua_getfield(L, LUA_REGISTRYINDEX, LH_LIST_METHODS);
    lua_pushvalue(L, 2);
    if (lua_rawget(L, -2) != LUA_TNIL) return 1;
    const IrTree *tree = lh_tree(L);
    lh_fail(L, ir_location(tree, list.id), "%s.%s is a list, and has no '%.100s'",
            ir_type_name(tree, list.id), ir_type(tree, list.id)->fields[list.list - 1].name,
            luaL_tolstring(L, 2, nullptr));
}

/* In a graph, `list[1], list[2] = list[2], list[1]` is two replacements, and no change of order. */
static bool swaps_operations(const IrTree *tree, IrId old, IrItems fresh) {
    return ir_language_of(tree, old)->splice && (ir_type(tree, old)->options & IR_NAMED) &&
           fresh.count == 1 && fresh.ids[0] != old &&
           ir_type(tree, fresh.ids[0]) == ir_type(tree, old) &&
           ir_parent(tree, fresh.ids[0]) == ir_parent(tree, old);
}

int lh_list_assign(lua_State *L, LhHandle list) {
    IrId old = checked_item(L, list, 2, true);
    if (!old) return lua_isnil(L, 3) ? 0 : insert_before(L, list, 0, 3);
    begin_edit(L, list);
    IrItems fresh = items(L, list, 3);
    if (swaps_operations(lh_tree(L), old, fresh))
        lh_fail(L, ir_location(lh_tree(L), old),
                "this would give the uses of one operation to another; to reorder them, use "
                ":move_before() or table.sort()");
    lh_check(L, ir_replace(lh_tree(L), old, fresh, &lh_host(L)->error));
    return 0;
}

static int append(lua_State *L) { return insert_before(L, check_list(L), 0, 2); }

static int insert(lua_State *L) {
    LhHandle list = check_list(L);
    return lua_gettop(L) == 2 ? append(L)
                              : insert_before(L, list, checked_item(L, list, 2, true), 3);
}

static int remove_item(lua_State *L) {
    LhHandle list = check_list(L);
    begin_edit(L, list);
    IrId item =
        lua_isnoneornil(L, 2) ? item_at(L, list, count(L, list)) : checked_item(L, list, 2, true);
    lh_push_node(L, item);
    if (item) lh_check(L, ir_replace(lh_tree(L), item, IR_NO_ITEMS, &lh_host(L)->error));
    return 1;
}

/* The value of a scalar after a trip through Lua, which has one spelling for each number. */
static IrAtom value_in_lua(lua_State *L, IrId scalar) {
    lh_push_node(L, scalar);
    IrAtom value = lh_value(L, -1);
    lua_pop(L, 1);
    return value;
}

/* Exchanges each new scalar for one of the list's own that Lua cannot tell from it, so that
 * `1.50` and `"\u00e9"` keep their text, and a number too long for Lua its digits. */
static void reuse_scalars(lua_State *L, LhHandle list, IrIds *fresh) {
    const IrTree *tree = lh_tree(L);
    lua_newtable(L); /* for each value its first scalar, and for minus a scalar the next */
    for (uint32_t position = count(L, list); position; position--) {
        IrId own = ir_real(tree, item_at(L, list, position));
        if (ir_kind(tree, own) != IR_SCALAR) continue;
        IrAtom value = value_in_lua(L, own);
        lua_rawgeti(L, -1, value);
        lua_rawseti(L, -2, -(lua_Integer)own);
        lua_pushinteger(L, own);
        lua_rawseti(L, -2, value);
    }
    for (uint32_t i = 0; i < fresh->count; i++) {
        IrId *item = &fresh->items[i];
        if (ir_kind(tree, *item) != IR_SCALAR) continue;
        IrAtom value = ir_slots(tree, *item)[0];
        if (lua_rawgeti(L, -1, value) != LUA_TNIL) {
            *item = (IrId)lua_tointeger(L, -1);
            if (lua_rawgeti(L, -2, -(lua_Integer)*item) != LUA_TNIL) lua_rawseti(L, -3, value);
            else lua_pop(L, 1);
        }
        lua_pop(L, 1);
    }
}

/* native.set_list(list, items, is_assignment) */
static int set_list(lua_State *L) {
    LhHost *host = lh_host(L);
    LhHandle list = check_list(L);
    bool is_assignment = lua_toboolean(L, 3);
    begin_edit(L, list);
    items(L, list, 2);
    reuse_scalars(L, list, &host->items);
    IrItems fresh = IR_ITEMS_OF(&host->items);
    if (is_assignment) lh_replace_list(L, list.id, list.list - 1, fresh);
    else lh_check(L, ir_set_children(host->tree, list.id, list.list - 1, fresh, &host->error));
    return 0;
}

/* native.has_former_items(list): see replaced.c */
static int has_former_items(lua_State *L) {
    lua_pushboolean(L, lh_has_former_items(L, check_list(L)));
    return 1;
}

void lh_open_lists(lua_State *L) {
    lh_add_methods(
        L, LH_LIST_METHODS,
        (const luaL_Reg[]){{"append", append}, {"insert", insert}, {"remove", remove_item}, {}});
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"set_list", set_list}, {"has_former_items", has_former_items}, {}},
        0);
}
