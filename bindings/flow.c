/* A control-flow graph as Lua tables. irhost/cfg.lua gives them their methods. */
#include "open.h"

#include "analysis/flow.h"

enum { BLOCKS = 3 }; /* where the table of blocks is on the stack */

static int release(lua_State *L) {
    ir_flow_free(lua_touserdata(L, 1));
    return 0;
}

static void push_block(lua_State *L, const IrFlow *flow, IrBlockId id) {
    lua_rawgeti(L, BLOCKS, flow->blocks.items[id].number);
}

static void set_blocks(lua_State *L, const IrFlow *flow, const char *name, const IrBlockIds *ids) {
    lua_createtable(L, (int)ids->count, 0);
    for (uint32_t i = 0; i < ids->count; i++) {
        push_block(L, flow, ids->items[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, name);
}

static void fill_block(lua_State *L, const IrFlow *flow, IrBlockId id) {
    const IrBlock *block = &flow->blocks.items[id];
    push_block(L, flow, id);
    lua_pushinteger(L, block->number);
    lua_setfield(L, -2, "id");
    lh_push_nodes(L, (IrItems){block->node_count ? flow->nodes.items + block->first_node : nullptr,
                               block->node_count});
    lua_setfield(L, -2, "nodes");
    set_blocks(L, flow, "successors", &block->successors);
    set_blocks(L, flow, "predecessors", &block->predecessors);
    lua_pushboolean(L, block->is_reachable);
    lua_setfield(L, -2, "reachable");
    push_block(L, flow, block->dominator);
    lua_setfield(L, -2, "dominator");
    lua_pop(L, 1);
}

/* native.flow_unit(node): its function or root, a number that changes when the tree does, and the
 * name of its language */
static int flow_unit(lua_State *L) {
    IrId unit = ir_flow_unit(lh_tree(L), lh_node(L, 1), &lh_host(L)->error);
    lh_check(L, unit);
    lh_push_node(L, unit);
    lua_pushinteger(L, ir_has(lh_tree(L), unit, IR_DRAFT) ? -(lua_Integer)lh_tree(L)->top
                                                          : lh_tree(L)->changes.count);
    lua_pushstring(L, ir_language_of(lh_tree(L), unit)->name);
    return 3;
}

/* native.flow(unit): its blocks, its statements, and the block that each of those starts in */
static int flow(lua_State *L) {
    IrId unit = lh_node(L, 1);
    lua_settop(L, 1);
    IrFlow *graph = lh_new_object(L, sizeof *graph, 0, "irhost.flow", release);
    ir_flow_build(lh_tree(L), unit, graph);
    lua_createtable(L, (int)graph->order.count, 0);
    for (uint32_t i = 0; i < graph->order.count; i++) {
        lua_createtable(L, 0, 6);
        lua_rawseti(L, BLOCKS, (lua_Integer)i + 1);
    }
    for (uint32_t i = 0; i < graph->order.count; i++) fill_block(L, graph, graph->order.items[i]);
    lua_createtable(L, (int)graph->starts.count, 0);
    lua_createtable(L, 0, (int)graph->starts.count);
    for (uint32_t i = 0; i < graph->starts.count; i++) {
        lh_push_node(L, graph->starts.items[i].node);
        lua_pushvalue(L, -1);
        lua_rawseti(L, BLOCKS + 1, (lua_Integer)i + 1);
        push_block(L, graph, graph->starts.items[i].block);
        lua_rawset(L, BLOCKS + 2);
    }
    ir_flow_free(graph);
    return 3;
}

/* node:unreachable() */
static int find_unreachable(lua_State *L) {
    LhHost *host = lh_host(L);
    host->items.count = 0;
    lh_check(L, ir_flow_unreachable(host->tree, lh_node(L, 1), &host->items, &host->error));
    lh_push_nodes(L, IR_ITEMS_OF(&host->items));
    return 1;
}

void lh_open_flow(lua_State *L) {
    lh_add_methods(L, LH_NODE_METHODS, (const luaL_Reg[]){{"unreachable", find_unreachable}, {}});
    luaL_setfuncs(L, (const luaL_Reg[]){{"flow_unit", flow_unit}, {"flow", flow}, {}}, 0);
}
