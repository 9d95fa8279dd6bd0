/* A list is a view of its field, so `a.body, a.orelse = a.orelse, a.body` would read one that it
 * has just overwritten. To give what a Lua table would, each assignment starts a new edition of the
 * list, and a handle of an earlier one, put somewhere, stands for the items of its time. */
#include "host.h"

#include "ir/list.h"

static uint64_t key_of(IrId id, unsigned field, unsigned edition) {
    return ir_pair(id, field * LH_EDITIONS + edition);
}

void lh_replaced_free(LhReplaced *replaced) {
    ir_map_free(&replaced->editions);
    ir_map_free(&replaced->starts);
    ir_vec_free(&replaced->items);
    *replaced = (LhReplaced){};
}

void lh_replace_list(lua_State *L, IrId id, unsigned field, IrItems items) {
    LhHost *host = lh_host(L);
    IrTree *tree = host->tree;
    LhReplaced *replaced = &host->replaced;
    if (replaced->generation != tree->generation + 1) lh_replaced_free(replaced);
    replaced->generation = tree->generation + 1;
    uint32_t start = replaced->items.count, edition = lh_edition(host, id, field);
    for (IrId item = ir_list_at(tree, id, field, 0); item; item = ir_list_next(tree, item))
        ir_vec_push(&replaced->items, ir_real(tree, item));
    ir_vec_push(&replaced->items, 0);
    lh_check(L, ir_set_children(tree, id, field, items, &host->error));
    ir_map_set(&replaced->starts, key_of(id, field, edition), start + 1);
    ir_map_set(&replaced->editions, ir_pair(id, field), edition + 1);
}

/* An index + 1 into the saved items, or 0. */
static uint32_t start_of(const LhHost *host, LhHandle list) {
    if (list.edition == lh_edition(host, list.id, list.list - 1)) return 0;
    return ir_map_get(&host->replaced.starts, key_of(list.id, list.list - 1, list.edition));
}

bool lh_has_former_items(lua_State *L, LhHandle list) { return start_of(lh_host(L), list); }

void lh_forget_former_items(lua_State *L, LhHandle list) {
    if (lh_has_former_items(L, list))
        ir_map_set(&lh_host(L)->replaced.starts, key_of(list.id, list.list - 1, list.edition), 0);
}

void lh_add_former_items(lua_State *L, LhHandle list, IrIds *items) {
    const LhHost *host = lh_host(L);
    for (const IrId *item = &host->replaced.items.items[start_of(host, list) - 1]; *item; item++) {
        if (ir_kind(host->tree, *item) == IR_FREED)
            lh_fail(L, (IrSpan){}, "this list is stale: what it held was freed");
        ir_vec_push(items, *item);
    }
}
