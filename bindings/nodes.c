/* The methods of a node that read it, edit it, or report on it. */
#include "open.h"

#include "analysis/scopes.h"
#include "ir/copy.h"
#include "ir/list.h"
#include "ir/trivia.h"
#include "print/printer.h"

static const IrSchema *schema_of(lua_State *L, IrId id) { return ir_type(lh_tree(L), id)->schema; }

static int is(lua_State *L) {
    IrId id = lh_node(L, 1);
    IrSelector selector = lh_selector(L, schema_of(L, id), 2);
    lua_pushboolean(L, ir_selects(lh_tree(L), &selector, id));
    return 1;
}

static int text(lua_State *L) {
    LhHost *host = lh_host(L);
    IrId id = lh_node(L, 1);
    if (!ir_has(host->tree, id, IR_DIRTY | IR_LOOSE) && !ir_language_of(host->tree, id)->print) {
        lh_push_text(L, ir_span_text(host->tree, ir_own_text(host->tree, id)));
        return 1;
    }
    lh_check(L, ir_print_node(host->tree, id, &host->text, &host->error));
    lh_push_text(L, ir_buffer_view(&host->text));
    return 1;
}

static int in_list(lua_State *L) {
    lua_pushboolean(L, ir_in_list(lh_tree(L), lh_node(L, 1)));
    return 1;
}

static int field(lua_State *L) {
    IrId id = lh_node(L, 1);
    const IrOpenFields *open = ir_language_of(lh_tree(L), id)->open_fields;
    if (open) lh_push_value(L, open->name_of(lh_tree(L), id));
    else lua_pushstring(L, ir_parent(lh_tree(L), id) ? ir_field_of(lh_tree(L), id)->name : nullptr);
    return 1;
}

static int prev(lua_State *L) {
    lh_push_node(L, ir_list_prev(lh_tree(L), lh_node(L, 1)));
    return 1;
}

static int next(lua_State *L) {
    lh_push_node(L, ir_list_next(lh_tree(L), lh_node(L, 1)));
    return 1;
}

/* node:precedes(other), for two items of one list */
static int precedes(lua_State *L) {
    const IrTree *tree = lh_tree(L);
    IrId a = lh_node(L, 1), b = lh_node(L, 2);
    if (!ir_parent(tree, a) || ir_parent(tree, a) != ir_parent(tree, b) ||
        ir_field_of(tree, a)->holder != ir_field_of(tree, b)->holder)
        lh_fail(L, ir_location(tree, a), "these nodes are not in one list");
    lua_pushboolean(L, ir_precedes(tree, a, b));
    return 1;
}

static int ancestor(lua_State *L) {
    IrId id = lh_node(L, 1);
    IrSelector selector = lh_selector(L, schema_of(L, id), 2);
    do id = ir_parent(lh_tree(L), id);
    while (id && !ir_selects(lh_tree(L), &selector, id));
    lh_push_node(L, id);
    return 1;
}

static int equals(lua_State *L) {
    lua_pushboolean(L, ir_equals(lh_tree(L), lh_node(L, 1), lh_node(L, 2), nullptr));
    return 1;
}

static void set_integer(lua_State *L, const char *name, lua_Integer value) {
    lua_pushinteger(L, value);
    lua_setfield(L, -2, name);
}

void lh_push_location(lua_State *L, IrSpan span) {
    const IrSources *sources = &lh_tree(L)->sources;
    if (!span.from) {
        lua_pushnil(L);
        return;
    }
    IrPosition from = ir_sources_position(sources, span.from),
               to = ir_sources_position(sources, span.to);
    lua_createtable(L, 0, 5);
    lua_pushstring(L, ir_sources_find(sources, span.from)->name);
    lua_setfield(L, -2, "file");
    set_integer(L, "line", from.line);
    set_integer(L, "column", from.column);
    set_integer(L, "end_line", to.line);
    set_integer(L, "end_column", to.column);
}

static int location(lua_State *L) {
    lh_push_location(L, ir_location(lh_tree(L), lh_node(L, 1)));
    return 1;
}

/* Editing. */

static int replace(lua_State *L) {
    IrId id = lh_node_to_edit(L, 1);
    luaL_argexpected(L, !lua_isnoneornil(L, 2), 2, "node");
    lh_check(L, ir_replace(lh_tree(L), id, lh_items(L, 2, schema_of(L, id)), &lh_host(L)->error));
    lua_settop(L, 2);
    return 1;
}

static int remove_node(lua_State *L) {
    lh_check(L, ir_replace(lh_tree(L), lh_node_to_edit(L, 1), IR_NO_ITEMS, &lh_host(L)->error));
    return 0;
}

static int insert_beside(lua_State *L, bool after) {
    IrId id = lh_node_to_edit(L, 1);
    luaL_argexpected(L, !lua_isnoneornil(L, 2), 2, "node");
    lh_check(L, ir_insert_beside(lh_tree(L), id, after, lh_items(L, 2, schema_of(L, id)),
                                 &lh_host(L)->error));
    return 0;
}

static int insert_before(lua_State *L) { return insert_beside(L, false); }
static int insert_after(lua_State *L) { return insert_beside(L, true); }

static int clone(lua_State *L) {
    lh_push_node(L, ir_copy(lh_tree(L), lh_node(L, 1)));
    return 1;
}

static int free_tree(lua_State *L) {
    IrTree *tree = lh_tree(L);
    IrId id = lh_node(L, 1);
    if (ir_parent(tree, id) || id == tree->root)
        lh_fail(L, ir_location(tree, id),
                "only the root of a tree other than the file's can be freed");
    IrError unused;
    ir_scopes(tree, id, &unused); /* they must learn of the last edits while these can be read */
    ir_release(tree, id);
    return 0;
}

/* Reporting. */

static int report(lua_State *L, IrLevel level) {
    ir_report(lh_tree(L), level, ir_location(lh_tree(L), lh_node(L, 1)), luaL_checkstring(L, 2));
    return 0;
}

static int error(lua_State *L) { return report(L, IR_ERROR); }
static int warn(lua_State *L) { return report(L, IR_WARNING); }
static int note(lua_State *L) { return report(L, IR_NOTE); }

/* native.kind_of(value): "node", "list", "null" or nil; and a number that orders handles */
static int kind_of(lua_State *L) {
    if (!lua_islightuserdata(L, 1)) return 0;
    uint64_t bits = (uint64_t)lua_touserdata(L, 1);
    lua_pushstring(L, !bits ? "null" : (uint8_t)(bits >> LH_LIST_SHIFT) ? "list" : "node");
    lua_pushinteger(L, (lua_Integer)(bits & (((uint64_t)1 << LH_GENERATION_SHIFT) - 1)));
    return 2;
}

void lh_open_nodes(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"is", is},
        {"text", text},
        {"in_list", in_list},
        {"field", field},
        {"prev", prev},
        {"next", next},
        {"precedes", precedes},
        {"ancestor", ancestor},
        {"equals", equals},
        {"location", location},
        {"replace", replace},
        {"remove", remove_node},
        {"insert_before", insert_before},
        {"insert_after", insert_after},
        {"clone", clone},
        {"free", free_tree},
        {"error", error},
        {"warn", warn},
        {"note", note},
        {},
    };
    lh_add_methods(L, LH_NODE_METHODS, methods);
    luaL_setfuncs(L, (const luaL_Reg[]){{"kind_of", kind_of}, {}}, 0);
}
