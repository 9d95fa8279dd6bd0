/* Pieces: items of lists that can be read again on their own, so that an edit in a large unit costs
 * little.
 *
 * A piece's uses lie between two marks in its unit's chain, with those of the pieces inside it.
 * `mark_at` has each piece's start, and for each list the end of one of its pieces, where others
 * can be added. Marks are made only once there has been an edit. Every visit is then put off, so
 * that it passes through here. */
#include "analysis/scope_state.h"

static uint64_t piece_key(IrId node) { return ir_pair(node, 0); }
static uint64_t list_key(IrId owner, unsigned field) { return ir_pair(owner, field + 1); }

static uint64_t key_of(const IrUse *mark) {
    return mark->kind == IR_PIECE_START ? piece_key(mark->node) : list_key(mark->node, mark->field);
}

static uint32_t add_mark(IrScopes *s, IrUse mark) {
    uint32_t index = ir_add_mark(s, mark);
    ir_map_set(&s->mark_at, key_of(&mark), index);
    return index;
}

void ir_forget_mark(IrScopes *s, uint32_t mark) {
    uint64_t key = key_of(&s->uses.items[mark]);
    if (ir_map_get(&s->mark_at, key) == mark) ir_map_set(&s->mark_at, key, 0);
}

static bool stands_alone(IrScopes *s, IrId node, IrScopeId scope) {
    return ir_in_list(s->tree, node) &&
           s->rules->stands_alone(&(IrCollector){s->tree, s, scope}, node);
}

/* A chain grows at its head, so a piece's end comes first. Its start waits among the visits, below
 * those of its children, as one with no scope. */
static void begin_piece(IrScopes *s, IrPending visit) {
    const IrNode *node = ir_node(s->tree, visit.node);
    uint32_t end = add_mark(s, (IrUse){node->parent, visit.role, visit.scope, .field = node->field,
                                       .kind = IR_PIECE_END});
    ir_vec_push(&s->pending, (IrPending){visit.node, .role = end});
}

void ir_visit_pending(IrScopes *s, uint32_t kept, unsigned depth) {
    while (s->pending.count > kept) {
        IrPending next = ir_vec_pop(&s->pending);
        if (!next.scope) {
            add_mark(s, (IrUse){next.node, .next = next.role, .kind = IR_PIECE_START});
            continue;
        }
        if (s->has_met_edits && stands_alone(s, next.node, next.scope)) begin_piece(s, next);
        ir_visit_now(s, next, depth);
    }
}

bool ir_forget_piece(IrScopes *s, IrId node) {
    uint32_t index = ir_map_get(&s->mark_at, piece_key(node));
    IrUse *start = &s->uses.items[index];
    if (!index) return false;
    ir_forget_uses(s, start->next_in_unit, start->next);
    start->next_in_unit = start->next;
    ir_forget_mark(s, index);
    return true;
}

static uint32_t end_in_list_of(const IrScopes *s, IrId item) {
    const IrNode *node = ir_node(s->tree, item);
    return ir_map_get(&s->mark_at, list_key(node->parent, node->field));
}

uint32_t ir_unit_for_piece(IrScopes *s, IrId node) {
    IrScopeId scope = s->uses.items[end_in_list_of(s, node)].scope;
    bool is_unread = !ir_map_get(&s->mark_at, piece_key(node));
    return scope && is_unread && stands_alone(s, node, scope) ? s->scopes.items[scope].unit : 0;
}

void ir_read_piece(IrScopes *s, IrId node) {
    uint32_t end = end_in_list_of(s, node);
    IrUse sibling = s->uses.items[end];
    s->unit = s->scopes.items[sibling.scope].unit;
    s->collected = (IrCollected){0};
    ir_vec_push(&s->pending, (IrPending){node, sibling.scope, sibling.name});
    ir_visit_pending(s, 0, IR_DEEPEST_VISIT);
    ir_link_uses(s, s->collected);
    s->uses.items[s->uses.items[s->collected.first].next].next_in_unit = sibling.next_in_unit;
    s->uses.items[end].next_in_unit = s->collected.first;
}
