/* Following the tree's log of edits. A node may have moved several times, so all that is out of
 * date is forgotten before any of it is read again. Each step goes over a node at most once. */
#include "analysis/scope_state.h"

/* The entry of the top of a subtree that waits to be read. The entries under it are 0. */
enum { WAITS = IR_IS_GONE | (IR_IS_GONE - 1) };

typedef struct {
    IrScopes *scopes;
    IrIds waiting;
    IrMap climbed; /* nodes with no entry, whose ancestors are dealt with */
} Follower;

/* Forgetting. */

/* The uses of one node were collected in a row. */
static void free_uses(IrScopes *s, IrId node, uint32_t last) {
    for (uint32_t earlier; s->uses.items[last].node == node; last = earlier) {
        earlier = s->uses.items[last].earlier;
        ir_free_use(s, last);
    }
}

static void forget_node(IrScopes *s, IrId node, uint32_t entry) {
    uint32_t old = *ir_entry(s, node);
    if (old & IR_IS_USE) free_uses(s, node, old - IR_IS_USE);
    free_uses(s, node, ir_map_get(&s->pin_at, node));
    *ir_entry(s, node) = entry;
}

static void forget_removed(IrScopes *s, IrId top) {
    for (IrId node = top; node;) {
        bool descends = !(*ir_entry(s, node) & IR_IS_GONE);
        forget_node(s, node, IR_IS_GONE | ir_scope_inside(s, node));
        node = ir_following(s->tree, top, node, descends);
    }
}

/* A subtree that waits under it no longer does. */
static void forget_under(IrScopes *s, IrId top) {
    for (IrId node = ir_following(s->tree, top, top, true); node;) {
        bool descends = *ir_entry(s, node) != WAITS;
        forget_node(s, node, 0);
        node = ir_following(s->tree, top, node, descends);
    }
}

static void add_waiting(Follower *f, IrId top) {
    forget_node(f->scopes, top, WAITS);
    ir_vec_push(&f->waiting, top);
}

/* Finding what must be read. */

static bool is_current(const IrScopes *s, IrId node) {
    return *ir_entry(s, node) && !(*ir_entry(s, node) & IR_IS_GONE);
}

static bool stands_alone(IrScopes *s, IrId parent, unsigned field, IrId child) {
    if (!is_current(s, parent)) return false;
    if (!s->rules->stands_alone) return true;
    /* If it is a name, and yet not visited, then it is read with an ancestor. */
    if (!s->rules->visited[ir_kind(s->tree, parent)]) return !(*ir_entry(s, parent) & IR_IS_USE);
    IrCollector collector = {s->tree, s, ir_scope_inside(s, parent)};
    return s->rules->stands_alone(&collector, parent, &ir_type(s->tree, parent)->fields[field],
                                  child);
}

static bool can_be_read(IrScopes *s, IrId id) {
    const IrNode *node = ir_node(s->tree, id);
    return node->parent ? stands_alone(s, node->parent, node->field, id) : is_current(s, id);
}

/* Has the least subtree that holds `node` and can be read on its own wait. */
static void climb(Follower *f, IrId node) {
    IrScopes *s = f->scopes;
    for (; node && !(*ir_entry(s, node) & IR_IS_GONE); node = ir_parent(s->tree, node)) {
        if (can_be_read(s, node)) {
            add_waiting(f, node);
            forget_under(s, node);
            return;
        }
        if (*ir_entry(s, node)) continue;
        if (ir_map_get(&f->climbed, node)) return;
        ir_map_set(&f->climbed, node, 1);
    }
}

static void find_waiting(Follower *f, const IrChange *first, const IrChange *end) {
    IrScopes *s = f->scopes;
    for (const IrChange *change = first; change < end; change++)
        if (!change->added) forget_removed(s, change->removed);
    for (const IrChange *change = first; change < end; change++)
        if (ir_parent(s->tree, change->added) && *ir_entry(s, change->added) != WAITS)
            add_waiting(f, change->added);
    uint32_t added_count = f->waiting.count;
    for (uint32_t i = 0; i < added_count; i++) forget_under(s, f->waiting.items[i]);
    for (uint32_t i = 0; i < added_count; i++) {
        IrId added = f->waiting.items[i];
        if (!can_be_read(s, added)) climb(f, ir_parent(s->tree, added));
    }
    for (const IrChange *change = first; change < end; change++)
        if (!change->added &&
            !(change->removed && stands_alone(s, change->parent, change->field, 0)))
            climb(f, change->parent);
}

/* Reading. */

static void read_waiting(Follower *f) {
    IrScopes *s = f->scopes;
    for (uint32_t i = 0; i < f->waiting.count; i++) {
        IrId top = f->waiting.items[i], parent = ir_parent(s->tree, top);
        if (*ir_entry(s, top) != WAITS) continue;
        *ir_entry(s, top) = 0;
        if (!parent || is_current(s, parent)) ir_collect(s, top, ir_scope_inside(s, parent));
    }
    ir_link_uses(s);
    f->waiting.count = 0;
    ir_map_free(&f->climbed);
}

static void index_pins(IrScopes *s) {
    for (uint32_t index = 1; index < s->uses.count; index++)
        if (s->uses.items[index].flags == IR_PINS)
            ir_map_set(&s->pin_at, s->uses.items[index].node, index);
}

static void follow(IrScopes *s, const IrChange *first, const IrChange *end) {
    Follower f = {s};
    if (!s->has_met_edits) index_pins(s);
    s->has_met_edits = true;
    find_waiting(&f, first, end);
    read_waiting(&f);
    while (s->unsettled.count) {
        while (s->unsettled.count) climb(&f, ir_vec_pop(&s->unsettled));
        read_waiting(&f);
    }
    ir_vec_free(&f.waiting);
}

void ir_scopes_catch_up(IrScopes *s) {
    const IrTree *tree = s->tree;
    uint32_t first = s->changes;
    ir_vec_extend(&s->entries, tree->top / IR_HEADER_WORDS + 1);
    if (first >= tree->changes.count) return;
    s->changes = tree->changes.count;
    follow(s, tree->changes.items + first, tree->changes.items + s->changes);
}

void ir_read_tree(IrScopes *s, IrId root) {
    if (s->has_met_edits) forget_under(s, root);
    ir_collect(s, root, 0);
    ir_link_uses(s);
}
