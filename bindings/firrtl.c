/* `native.firrtl`: the analyses of lang/firrtl. passes-lua/firrtl/lib/api.lua documents them. */
#include "open.h"

#include "lang/firrtl/analysis.h"

static IrId firrtl_node(lua_State *L) {
    IrId id = lh_node(L, 1);
    if (ir_language_of(lh_tree(L), id) != &ir_firrtl)
        lh_fail(L, ir_location(lh_tree(L), id), "expected a FIRRTL node, found a %s one",
                ir_language_of(lh_tree(L), id)->name);
    return id;
}

static IrId circuit(lua_State *L) {
    IrId id = firrtl_node(L);
    if (ir_kind(lh_tree(L), id) != FIR_Circuit)
        lh_fail(L, ir_location(lh_tree(L), id), "expected a Circuit, found a %s",
                ir_type_name(lh_tree(L), id));
    ir_settle(lh_tree(L), id);
    return id;
}

static int type_of(lua_State *L) {
    IrId id = firrtl_node(L);
    lh_push_node(L, fir_type_node(lh_tree(L), id, fir_type_of(lh_tree(L), id)));
    return 1;
}

static int width_of(lua_State *L) {
    IrId id = firrtl_node(L);
    FirType type = fir_type_of(lh_tree(L), id);
    if (type.width < 0) lua_pushnil(L);
    else lua_pushinteger(L, type.width);
    lua_pushstring(L, ir_type(lh_tree(L), id)->schema->types[type.kind].name);
    return 2;
}

static int is_passive(lua_State *L) {
    IrId id = firrtl_node(L);
    lua_pushboolean(L, fir_is_passive(lh_tree(L), id, fir_type_of(lh_tree(L), id)));
    return 1;
}

static int flow_of(lua_State *L) {
    static const char *const names[] = {"source", "sink", "duplex", nullptr};
    lua_pushstring(L, names[fir_flow_of(lh_tree(L), firrtl_node(L))]);
    return 1;
}

static int evaluate(lua_State *L) {
    lh_push_node(L, fir_evaluate(lh_tree(L), firrtl_node(L)));
    return 1;
}

static int declaration_of(lua_State *L) {
    IrId id = firrtl_node(L);
    lh_push_node(L, fir_declaration_of(lh_tree(L), fir_scopes(lh_tree(L), id), id));
    return 1;
}

static int declarations_used(lua_State *L) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    IrId root = firrtl_node(L);
    IrScopes *scopes = fir_scopes(tree, root);
    host->items.count = 0;
    for (IrId id = root; id; id = ir_following(tree, root, id, true))
        if (ir_kind(tree, id) == FIR_Reference)
            ir_binding_nodes(scopes, ir_binding_of(scopes, id), IR_DECLARATIONS, &host->items);
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) lua_newtable(L), lua_replace(L, 2);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_Integer count = (lua_Integer)lua_rawlen(L, 2);
    for (uint32_t i = 0; i < host->items.count; i++) {
        lh_push_handle(L, tree, host->items.items[i], 0);
        lua_rawseti(L, 2, ++count);
    }
    return 1;
}

static int targeted(lua_State *L) {
    LhHost *host = lh_host(L);
    host->items.count = 0;
    fir_find_targeted(host->tree, circuit(L), lh_text(L, 2), &host->items);
    lh_push_nodes(L, IR_ITEMS_OF(&host->items));
    return 1;
}

static int retarget(lua_State *L) {
    LhHost *host = lh_host(L);
    host->text.length = 0;
    fir_retarget(host->tree, circuit(L), lh_text(L, 2), &host->text);
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

void lh_open_firrtl(lua_State *L) {
    static const luaL_Reg functions[] = {{"type_of", type_of},
                                         {"width_of", width_of},
                                         {"is_passive", is_passive},
                                         {"flow_of", flow_of},
                                         {"evaluate", evaluate},
                                         {"declaration_of", declaration_of},
                                         {"declarations_used", declarations_used},
                                         {"targeted", targeted},
                                         {"retarget", retarget},
                                         {}};
    luaL_newlib(L, functions);
    lua_setfield(L, -2, "firrtl");
}
