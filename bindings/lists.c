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
    lh_check_editable(L, list.id);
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
            luaL_tolstring(L, 2, NULL));
}

int lh_list_assign(lua_State *L, LhHandle list) {
    IrId old = checked_item(L, list, 2, true);
    if (!old) return lua_isnil(L, 3) ? 0 : insert_before(L, list, 0, 3);
    lh_check(L, ir_replace(lh_tree(L), old, items(L, list, 3), &lh_host(L)->error));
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
    lh_check_editable(L, list.id);
    IrId item =
        lua_isnoneornil(L, 2) ? item_at(L, list, count(L, list)) : checked_item(L, list, 2, true);
    lh_push_node(L, item);
    if (item) lh_check(L, ir_replace(lh_tree(L), item, IR_NO_ITEMS, &lh_host(L)->error));
    return 1;
}

/* native.set_list(list, items) */
static int set_list(lua_State *L) {
    LhHandle list = check_list(L);
    lh_check_editable(L, list.id);
    lh_set_field(L, list.id, &ir_type(lh_tree(L), list.id)->fields[list.list - 1], 2);
    return 0;
}

void lh_open_lists(lua_State *L) {
    lh_add_methods(
        L, LH_LIST_METHODS,
        (const luaL_Reg[]){{"append", append}, {"insert", insert}, {"remove", remove_item}, {0}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"set_list", set_list}, {0}}, 0);
}
