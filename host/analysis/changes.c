/* Following the tree's log of edits: which pieces and units must be read again. All that is out of
 * date is found before any of it is read, since a node may have been moved several times. */
#include "analysis/scope_state.h"

typedef struct {
    IrScopes *scopes;
    IrMap added;  /* the last change that added each node, plus 1 */
    IrMap passed; /* nodes whose change, or a change under which, has been dealt with */
} Follower;

/* Has `node` read as a piece, if it can be. */
static bool read_later(Follower *f, IrId node) {
    if (!ir_unit_for_piece(f->scopes, node)) return false;
    ir_vec_push(&f->scopes->stale, (IrStale){.piece = node});
    ir_map_set(&f->passed, node, 1);
    return true;
}

/* Finds the piece or unit that holds an edit of `node`. What is outside the statements of a
 * function, such as its name, may be read with what is around it. */
static void climb(Follower *f, IrId node, bool is_in_statement) {
    IrScopes *s = f->scopes;
    for (; node; node = ir_parent(s->tree, node)) {
        uint32_t unit = ir_unit_at(s, node);
        ir_mark_stale(s, unit);
        if ((unit && is_in_statement) || ir_map_get(&f->passed, node)) return;
        ir_map_set(&f->passed, node, 1);
        if (ir_forget_piece(s, node) && read_later(f, node)) return;
        is_in_statement |= ir_is_statement(s->tree, node);
    }
}

/* Whether the change concerns only an item that came or went, or a node that did both. */
static bool follow_item(Follower *f, IrChange change, uint32_t index) {
    IrScopes *s = f->scopes;
    if (!change.added)
        return change.removed &&
               (ir_forget_piece(s, change.removed) || ir_map_get(&f->added, change.removed));
    ir_map_set(&f->added, change.added, index + 1);
    ir_forget_piece(s, change.added);
    return ir_parent(s->tree, change.added) != change.parent || read_later(f, change.added);
}

/* What came from elsewhere may have been read there, or as a tree of its own, and not all of it
 * will be visited where it is now. */
static void forget_places(const Follower *f, IrId added) {
    IrScopes *s = f->scopes;
    for (IrId node = added; node;) {
        uint32_t unit = ir_unit_at(s, node);
        if (unit && !ir_unit(s, unit)->outer) ir_drop_unit(s, unit);
        bool descends =
            !ir_unit(s, unit)->is_live && (node == added || !ir_map_get(&f->added, node));
        if (descends) *ir_entry(s, node) = 0;
        node = ir_following(s->tree, added, node, descends);
    }
}

static void follow(IrScopes *s, const IrChange *changes, uint32_t count) {
    Follower f = {s};
    IR_VEC(IrChange) others = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!follow_item(&f, changes[i], i)) ir_vec_push(&others, changes[i]);
    for (uint32_t i = 0; i < count; i++)
        if (ir_map_get(&f.added, changes[i].added) == i + 1) forget_places(&f, changes[i].added);
    for (uint32_t i = 0; i < others.count; i++) {
        IrChange change = others.items[i];
        IrId child = change.added ? change.added : change.removed;
        climb(&f, change.parent, child && ir_is_statement(s->tree, child));
    }
    ir_read_stale(s);
    ir_vec_free(&others);
    ir_map_free(&f.added);
    ir_map_free(&f.passed);
}

void ir_scopes_catch_up(IrScopes *s) {
    const IrTree *tree = s->tree;
    uint32_t first = s->changes;
    ir_vec_extend(&s->entries, tree->top / IR_HEADER_WORDS + 1);
    if (first >= tree->changes.count) return;
    s->changes = tree->changes.count;
    s->has_met_edits = true;
    s->name_type = UINT32_MAX; /* so that a name in a list can be a piece */
    follow(s, tree->changes.items + first, s->changes - first);
}
