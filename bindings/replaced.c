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
    *replaced = (LhReplaced){0};
}

void lh_replace_list(lua_State *L, IrId id, const IrField *field, int index) {
    LhHost *host = lh_host(L);
    const IrTree *tree = host->tree;
    LhReplaced *replaced = &host->replaced;
    if (replaced->generation != tree->generation + 1) lh_replaced_free(replaced);
    replaced->generation = tree->generation + 1;
    uint32_t start = replaced->items.count, edition = lh_edition(host, id, field->index);
    for (IrId item = ir_list_at(tree, id, field->index, 0); item; item = ir_list_next(tree, item))
        ir_vec_push(&replaced->items, ir_real(tree, item));
    ir_vec_push(&replaced->items, 0);
    lh_set_field(L, id, field, index);
    ir_map_set(&replaced->starts, key_of(id, field->index, edition), start + 1);
    ir_map_set(&replaced->editions, ir_pair(id, field->index), edition + 1);
}

bool lh_add_former_items(lua_State *L, LhHandle list, IrIds *items) {
    const LhHost *host = lh_host(L);
    bool is_field = !(ir_type(host->tree, list.id)->options & IR_LIST_VIEW);
    if (!is_field || list.edition == lh_edition(host, list.id, list.list - 1)) return false;
    uint32_t start =
        ir_map_get(&host->replaced.starts, key_of(list.id, list.list - 1, list.edition));
    for (const IrId *item = &host->replaced.items.items[start - 1]; *item; item++) {
        if (ir_kind(host->tree, *item) == IR_FREED)
            lh_fail(L, (IrSpan){0}, "this list is stale: what it held was freed");
        ir_vec_push(items, *item);
    }
    return true;
}
