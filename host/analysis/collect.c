/* Reading units. */
#include "analysis/scope_state.h"

void ir_mark_stale(IrScopes *s, uint32_t unit) {
    if (!unit || ir_unit(s, unit)->is_stale) return;
    ir_unit(s, unit)->is_stale = true;
    ir_vec_push(&s->stale, (IrStale){unit});
}

/* Until there is an edit no node is read twice, so these maps are filled only when they
 * are asked. */

static uint32_t known_unit(IrScopes *s, IrId node) {
    for (uint32_t index = s->unit_at.count + 1; index < s->units.count; index++)
        ir_map_set(&s->unit_at, ir_unit(s, index)->node, index);
    return ir_map_get(&s->unit_at, node);
}

uint32_t ir_unit_at(IrScopes *s, IrId node) {
    uint32_t unit = known_unit(s, node);
    return ir_unit(s, unit)->is_live ? unit : 0;
}

static IrScopeId known_scope(IrScopes *s, IrId node, unsigned kind) {
    for (IrScopeId id = s->scope_at.count + 1; id < s->scopes.count; id++)
        ir_map_set(&s->scope_at, ir_pair(s->scopes.items[id].node, s->scopes.items[id].kind), id);
    return ir_map_get(&s->scope_at, ir_pair(node, kind));
}

static uint32_t unit_of_node(IrScopes *s, IrId node) {
    uint32_t unit = s->has_met_edits ? known_unit(s, node) : 0;
    if (!unit) ir_vec_push(&s->units, (IrUnit){node});
    return unit ? unit : s->units.count - 1;
}

/* What the language calls. */

IrScopeId ir_scope_open(IrCollector *c, IrId node, IrScopeId parent, unsigned kind,
                        unsigned options) {
    IrScopes *s = c->scopes;
    IrScopeId id = s->has_met_edits ? known_scope(s, node, kind) : 0;
    if (!id) {
        id = s->scopes.count;
        ir_vec_push(&s->scopes, (IrScope){node, .kind = (uint8_t)kind});
    }
    IrScope *scope = &s->scopes.items[id];
    const IrScope *outer = &s->scopes.items[parent];
    if (scope->parent != parent || scope->options != options ||
        (outer->unit == s->unit ? outer->moved_in == s->reading : ir_unit(s, s->unit)->is_moved))
        scope->moved_in = s->reading;
    scope->parent = parent;
    scope->outermost = parent ? outer->outermost : id;
    scope->options = (uint8_t)options;
    scope->unit = s->unit;
    if ((options & ~IR_SCOPE_OWN) || !parent)
        scope->filter = UINT64_MAX; /* so that no search passes it by */
    /* Where a function is its own name, its entry is for that. */
    bool is_name = (*ir_entry(s, node) & IR_IS_USE) &&
                   s->uses.items[*ir_entry(s, node) - IR_IS_USE].node == node;
    if (!is_name) *ir_entry(s, node) = id;
    if (node == ir_unit(s, s->unit)->node) ir_unit(s, s->unit)->scope = id;
    return id;
}

static void collect_unit(IrScopes *s, uint32_t index, unsigned depth) {
    IrCollected around = s->collected;
    uint32_t outer = s->unit, kept = s->pending.count;
    s->unit = index;
    s->collected = (IrCollected){0};
    IrCollector collector = {s->tree, s, ir_unit(s, index)->outer, depth};
    s->rules->open(&collector, ir_unit(s, index)->node);
    if (s->pending.count > kept) ir_visit_pending(s, kept, depth);
    ir_unit(s, index)->uses = s->collected;
    ir_unit(s, index)->is_moved = false;
    s->unit = outer;
    s->collected = around;
}

void ir_scope_add_unit(IrCollector *c, IrId node, IrScopeId scope) {
    IrScopes *s = c->scopes;
    uint32_t index = unit_of_node(s, node);
    IrUnit *unit = ir_unit(s, index);
    unit->is_moved |=
        !unit->is_live || unit->outer != scope || s->scopes.items[scope].moved_in == s->reading;
    unit->is_live = true;
    unit->outer = scope;
    unit->mark = ir_add_mark(s, (IrUse){.kind = IR_INNER_UNIT, .binding = index});
    s->reads_all = false;
    /* A new one is collected now, so that nodes are read in the order in which they lie. */
    if (!unit->scope && !unit->is_stale && c->depth < IR_DEEPEST_VISIT) {
        ir_vec_push(&s->unlinked, index);
        collect_unit(s, index, c->depth);
    } else if (unit->is_moved) {
        ir_mark_stale(s, index);
    }
}

__attribute__((noinline)) void ir_grow_uses(IrScopes *s) {
    ir_vec_reserve(&s->uses, (size_t)s->uses.count + 1);
}

void ir_scope_note(IrCollector *c, IrId node, IrAtom name, IrScopeId owner, unsigned field,
                   unsigned flags, unsigned kind, unsigned spaces) {
    IrScopes *s = c->scopes;
    ir_add_use(s,
               (IrOccurrence){node, (uint8_t)field, (uint8_t)flags, (uint8_t)kind, (uint8_t)spaces},
               name ? name : ir_value(c->tree, node, field), c->scope, owner);
    if (!(flags & IR_DECLARES)) return;
    s->uses.items[s->collected.first].next = s->collected.first_declaration;
    s->collected.first_declaration = s->collected.first;
}

void ir_scope_forward(IrCollector *c, IrOccurrence it, IrScopeId target) {
    c->scopes->has_forwards = true;
    ir_scope_note(c, it.node, it.name, target, it.field, it.flags | IR_FORWARDS, it.kind,
                  it.spaces);
}

void ir_scope_expose(IrCollector *c, IrId node) {
    ir_add_use(c->scopes, (IrOccurrence){node, .flags = IR_PINS}, IR_EXPOSURE, c->scope, 0);
}

/* Reading and forgetting. */

uint32_t ir_add_mark(IrScopes *s, IrUse mark) {
    ir_add_use(s, (IrOccurrence){.flags = IR_PINS}, 0, 0, 0);
    IrUse *link = &s->uses.items[s->collected.first];
    mark.flags = IR_MARK;
    mark.next_in_unit = link->next_in_unit;
    *link = mark;
    return s->collected.first;
}

void ir_forget_uses(IrScopes *s, uint32_t first, uint32_t end) {
    for (uint32_t index = first, next; index != end; index = next) {
        IrUse *use = &s->uses.items[index];
        if (use->flags != IR_MARK) {
            ir_unlink_use(s, index);
        } else if (use->kind != IR_INNER_UNIT) {
            ir_forget_mark(s, index);
        } else if (ir_unit(s, use->binding)->mark == index) {
            ir_unit(s, use->binding)->mark = 0;
            ir_vec_push(&s->unmet, use->binding);
        }
        next = use->next_in_unit;
        *use = (IrUse){.next_in_unit = s->free_use};
        s->free_use = index;
    }
}

static void forget_unit(IrScopes *s, uint32_t index) {
    ir_forget_uses(s, ir_unit(s, index)->uses.first, 0);
    ir_unit(s, index)->uses.first = 0;
}

static void link_unit(IrScopes *s, uint32_t index) {
    s->unit = index;
    ir_link_uses(s, ir_unit(s, index)->uses);
}

static void read_unit(IrScopes *s, uint32_t index) {
    s->is_first_reading = !ir_unit(s, index)->scope;
    s->reads_all = true;
    forget_unit(s, index);
    collect_unit(s, index, s->has_met_edits ? IR_DEEPEST_VISIT : 0);
    link_unit(s, index);
    s->is_first_reading = true;
    for (uint32_t i = 0; i < s->unlinked.count; i++) link_unit(s, s->unlinked.items[i]);
    s->unlinked.count = 0;
    s->is_first_reading = s->reads_all = false;
}

/* Whether all that is around a unit is up to date. Until then it may be anywhere, even inside one
 * that it seems to hold. */
static bool is_in_place(const IrScopes *s, const IrUnit *unit) {
    while (unit->outer) {
        if (!unit->mark) return false;
        unit = ir_unit(s, s->scopes.items[unit->outer].unit);
        if (unit->is_stale) return false;
    }
    return true;
}

/* False if it must wait. */
static bool try_to_read(IrScopes *s, IrStale stale) {
    IrUnit *unit = ir_unit(s, stale.piece ? ir_unit_for_piece(s, stale.piece) : stale.unit);
    if (!is_in_place(s, unit)) return false;
    if (!stale.piece) unit->is_stale = false;
    if (!unit->is_live || unit->is_stale) return true;
    if (stale.piece) ir_read_piece(s, stale.piece);
    else read_unit(s, stale.unit);
    return true;
}

/* Reads from the outside in. What waits to the end is no longer in the tree. */
static void read_in_place(IrScopes *s) {
    for (bool has_read = true; has_read;) {
        uint32_t waiting = 0, i = 0;
        for (; i < s->stale.count; i++)
            if (!try_to_read(s, s->stale.items[i])) s->stale.items[waiting++] = s->stale.items[i];
        has_read = waiting < i;
        s->stale.count = waiting;
    }
    while (s->stale.count) ir_unit(s, ir_vec_pop(&s->stale).unit)->is_stale = false;
}

void ir_drop_unit(IrScopes *s, uint32_t unit) {
    if (ir_unit(s, unit)->mark) return;
    ir_unit(s, unit)->is_live = false;
    forget_unit(s, unit);
}

void ir_read_stale(IrScopes *s) {
    do {
        read_in_place(s);
        while (s->unmet.count) ir_drop_unit(s, ir_vec_pop(&s->unmet));
        if (s->altered.count) ir_link_uses(s, (IrCollected){0});
    } while (s->stale.count);
}

static IrScopeId scope_in_entry(const IrScopes *s, uint32_t entry) {
    return entry & IR_IS_USE ? s->uses.items[entry - IR_IS_USE].scope : entry;
}

/* Reads the tree of `node`, if that has not been done. */
static void reach(IrScopes *s, IrId node) {
    for (; !*ir_entry(s, node); node = ir_parent(s->tree, node)) {
        if (ir_parent(s->tree, node)) continue;
        if (ir_has(s->tree, node, IR_DRAFT)) return;
        if (s->rules->needs_file && ir_kind(s->tree, node) != IR_FIRST_KIND) return;
        uint32_t unit = unit_of_node(s, node);
        ir_unit(s, unit)->is_live = true;
        ir_mark_stale(s, unit);
        ir_read_stale(s);
        return;
    }
}

IrScopeId ir_scope_of(IrScopes *s, IrId node) {
    reach(s, node);
    while (node && !*ir_entry(s, node)) node = ir_parent(s->tree, node);
    if (!s->has_met_edits && !(*ir_entry(s, node) & IR_IS_USE)) return *ir_entry(s, node);
    IrScopeId opened = node ? ir_unit(s, ir_unit_at(s, node))->scope : 0;
    return opened ? opened : scope_in_entry(s, *ir_entry(s, node));
}

const IrUse *ir_use_of(IrScopes *s, IrId node) {
    reach(s, node);
    uint32_t entry = *ir_entry(s, node);
    const IrUse *use = entry & IR_IS_USE ? &s->uses.items[entry - IR_IS_USE] : NULL;
    return use && use->node == node ? use : NULL;
}

static void free_scopes(void *data) {
    IrScopes *s = data;
    void *arrays[] = {s->scopes.items,  s->bindings.items, s->uses.items,    s->units.items,
                      s->entries.items, s->names.items,    s->pending.items, s->stale.items,
                      s->altered.items, s->unlinked.items, s->unmet.items,   s->unsorted.items,
                      s->routines};
    IrMap *maps[] = {&s->scope_at,    &s->binding_at,     &s->unit_at,   &s->mark_at,
                     &s->next_suffix, &s->passes_through, &s->altered_in};
    for (size_t i = 0; i < IR_COUNT(arrays); i++) free(arrays[i]);
    for (size_t i = 0; i < IR_COUNT(maps); i++) ir_map_free(maps[i]);
    free(s);
}

IrScopes *ir_scopes(IrTree *tree, IrId node, IrError *error) {
    const IrSchema *schema = ir_type(tree, node)->schema;
    if (!schema->language->scopes) {
        ir_fail(error, ir_location(tree, node), "%s has no scopes", schema->language->name);
        return NULL;
    }
    uint64_t key = ir_key(IR_KEY_ANALYSIS, 0, schema->base);
    IrScopes *s = ir_tree_attachment(tree, key);
    if (!s) {
        s = ir_alloc(sizeof *s);
        *s = (IrScopes){tree, schema, schema->language->scopes, .changes = tree->changes.count,
                        .reading = 1};
        ir_plan_visits(s);
        /* Room that is not used costs nothing, and growing costs a copy. */
        ir_vec_reserve(&s->uses, tree->top / 16);
        ir_vec_reserve(&s->bindings, tree->top / 64);
        ir_vec_reserve(&s->scopes, tree->top / 128);
        ir_vec_reserve(&s->units, tree->top / 256);
        ir_vec_push(&s->scopes, (IrScope){.filter = UINT64_MAX});
        ir_vec_push(&s->bindings, (IrBinding){0});
        ir_vec_push(&s->uses, (IrUse){0});
        ir_vec_push(&s->units, (IrUnit){0});
        ir_tree_attach(tree, (IrAttachment){key, s, free_scopes});
    }
    ir_scopes_catch_up(s);
    return s;
}
