/* Reading units, and knowing which must be read again. */
#include "analysis/scope_state.h"

static IrUnit *unit_at(const IrScopes *s, uint32_t index) { return &s->units.items[index]; }

static void cover_all_nodes(IrScopes *s) {
    ir_vec_extend(&s->entries, s->tree->top / IR_HEADER_WORDS + 1);
}

static void mark_stale(IrScopes *s, uint32_t unit) {
    if (!unit || unit_at(s, unit)->is_stale) return;
    unit_at(s, unit)->is_stale = true;
    ir_vec_push(&s->stale, unit);
}

/* Until there is an edit no node is read twice, so these maps are filled only when they
 * are asked. */

static uint32_t known_unit(IrScopes *s, IrId node) {
    for (uint32_t index = s->unit_at.count + 1; index < s->units.count; index++)
        ir_map_set(&s->unit_at, unit_at(s, index)->node, index);
    return ir_map_get(&s->unit_at, node);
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
    scope->has_moved = scope->parent != parent || scope->options != options ||
                       (outer->unit == s->unit ? outer->has_moved : unit_at(s, s->unit)->is_moved);
    scope->parent = parent;
    scope->outermost = parent ? outer->outermost : id;
    scope->options = (uint8_t)options;
    scope->unit = s->unit;
    if (options || !parent) scope->filter = UINT64_MAX; /* so that no search passes it by */
    /* Where a function is its own name, its entry is for that. */
    bool is_name = (*ir_entry(s, node) & IR_IS_USE) &&
                   s->uses.items[*ir_entry(s, node) - IR_IS_USE].node == node;
    if (!is_name) *ir_entry(s, node) = id;
    if (node == unit_at(s, s->unit)->node) unit_at(s, s->unit)->scope = id;
    return id;
}

static void collect_unit(IrScopes *s, uint32_t index, unsigned depth) {
    IrCollected around = s->collected;
    uint32_t outer = s->unit, kept = s->pending.count;
    s->unit = index;
    s->collected = (IrCollected){0};
    IrCollector collector = {s->tree, s, unit_at(s, index)->outer, depth};
    s->rules->open(&collector, unit_at(s, index)->node);
    ir_visit_pending(s, kept, depth);
    unit_at(s, index)->uses = s->collected;
    unit_at(s, index)->is_moved = false;
    s->unit = outer;
    s->collected = around;
}

void ir_scope_add_unit(IrCollector *c, IrId node, IrScopeId scope) {
    IrScopes *s = c->scopes;
    uint32_t index = unit_of_node(s, node);
    IrUnit *unit = unit_at(s, index);
    unit->is_moved |= !unit->is_live || unit->outer != scope || s->scopes.items[scope].has_moved;
    unit->is_live = true;
    unit->outer = scope;
    unit->owner = s->unit;
    unit->reading = s->reading;
    ir_vec_push(&unit_at(s, s->unit)->children, index);
    /* What was moved out of a function while that was detached left no record. */
    bool may_differ = ir_has(s->tree, node, IR_MOVED) && ir_has(s->tree, node, IR_DIRTY);
    /* A new one is collected now, so that nodes are read in the order in which they lie. */
    if (!unit->scope && !unit->is_stale && c->depth < IR_DEEPEST_VISIT) {
        ir_vec_push(&s->unlinked, index);
        collect_unit(s, index, c->depth);
    } else if (unit->is_moved || may_differ) {
        mark_stale(s, index);
    }
}

void ir_scope_expect_options(IrCollector *c, IrId node, unsigned options) {
    IrScopes *s = c->scopes;
    uint32_t unit = s->has_met_edits ? known_unit(s, node) : 0;
    if (s->scopes.items[unit_at(s, unit)->scope].options != options) mark_stale(s, unit);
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

/* Reading. */

static void link_unit(IrScopes *s, uint32_t index) {
    s->unit = index;
    ir_link_uses(s, unit_at(s, index)->uses);
    ir_settle_altered(s);
}

static void forget_uses(IrScopes *s, uint32_t unit) {
    ir_unlink_uses(s, unit_at(s, unit)->uses.first);
    unit_at(s, unit)->uses.first = 0;
}

/* Forgets a unit that is no longer in the tree, and those inside it. */
static void drop(IrScopes *s, uint32_t root) {
    IR_VEC(uint32_t) dropping = {0};
    ir_vec_push(&dropping, root);
    while (dropping.count) {
        uint32_t index = ir_vec_pop(&dropping);
        IrUnit *unit = unit_at(s, index);
        unit->is_live = false;
        forget_uses(s, index);
        while (unit->children.count) {
            uint32_t child = ir_vec_pop(&unit->children);
            if (unit_at(s, child)->owner == index && unit_at(s, child)->is_live)
                ir_vec_push(&dropping, child);
        }
    }
    ir_vec_free(&dropping);
}

static void read_unit(IrScopes *s, uint32_t index) {
    uint32_t old_children = unit_at(s, index)->children.count;
    s->reading++;
    s->is_first_reading = !unit_at(s, index)->scope;
    forget_uses(s, index);
    collect_unit(s, index, 0);

    IrUnit *unit = unit_at(s, index);
    for (uint32_t i = 0; i < old_children; i++) {
        const IrUnit *child = unit_at(s, unit->children.items[i]);
        if (child->owner == index && child->reading != s->reading && child->is_live)
            drop(s, unit->children.items[i]);
    }
    unit->children.count -= old_children;
    if (old_children)
        memmove(unit->children.items, unit->children.items + old_children,
                unit->children.count * sizeof(uint32_t));
    link_unit(s, index);
    s->is_first_reading = true;
    for (uint32_t i = 0; i < s->unlinked.count; i++) {
        s->reading++;
        link_unit(s, s->unlinked.items[i]);
    }
    s->unlinked.count = 0;
}

static void read_stale(IrScopes *s) {
    while (s->stale.count) {
        uint32_t index = ir_vec_pop(&s->stale);
        unit_at(s, index)->is_stale = false;
        if (unit_at(s, index)->is_live) read_unit(s, index);
    }
}

static IrScopeId scope_in_entry(const IrScopes *s, uint32_t entry) {
    return entry & IR_IS_USE ? s->uses.items[entry - IR_IS_USE].scope : entry;
}

/* Reading parts of units: see IrScopeRules.is_flat. A node that is not in a unit has no entry. */

/* The subtree that a change concerns; 0 if it concerns the root or a unit as a whole. */
static IrId part_changed(IrScopes *s, IrChange change) {
    IrId part = change.added ? change.added : change.removed ? change.removed : change.parent;
    bool is_whole =
        known_unit(s, part) || (!ir_parent(s->tree, change.parent) && known_unit(s, change.parent));
    return s->rules->is_flat && !is_whole ? part : 0;
}

/* The uses of one node follow each other in their unit's chain. */
static void forget_part(IrScopes *s, IrId part) {
    for (IrId node = part; node; node = ir_following(s->tree, part, node, true)) {
        uint32_t entry = *ir_entry(s, node), index = entry & IR_IS_USE ? entry - IR_IS_USE : 0;
        for (; s->uses.items[index].node == node; index = s->uses.items[index].next_in_unit)
            ir_unlink_use(s, index);
        *ir_entry(s, node) = 0;
    }
}

static void read_part(IrScopes *s, IrId part) {
    IrId parent = ir_parent(s->tree, part);
    if (!parent || !*ir_entry(s, parent) || *ir_entry(s, part)) return;
    IrScopeId scope = ir_scope_of(s, parent);
    IrUnit *unit = unit_at(s, s->unit = s->scopes.items[scope].unit);
    uint32_t older = unit->uses.first, last;
    if (!unit->is_live || unit->is_stale) return;
    s->collected = (IrCollected){0};
    IrCollector collector = {s->tree, s, scope};
    ir_scope_schedule_one(&collector, part, scope, 0);
    ir_visit_pending(s, 0, 0);
    unit = unit_at(s, s->unit);
    unit->uses = s->collected;
    if (unit->uses.first) ir_link_uses(s, unit->uses);
    ir_settle_altered(s);
    s->reading++;
    for (last = unit->uses.first; s->uses.items[last].next_in_unit;)
        last = s->uses.items[last].next_in_unit;
    *(last ? &s->uses.items[last].next_in_unit : &unit->uses.first) = older;
}

static void read_parts(IrScopes *s, uint32_t first_change) {
    const IrChange *changes = s->tree->changes.items;
    s->reading++;
    s->is_first_reading = false;
    for (uint32_t i = first_change; i < s->changes; i++)
        forget_part(s, part_changed(s, changes[i]));
    ir_link_uses(s, (IrCollected){0});
    ir_settle_altered(s);
    s->reading++;
    for (uint32_t i = first_change; i < s->changes; i++) read_part(s, part_changed(s, changes[i]));
}

void ir_scopes_catch_up(IrScopes *s) {
    const IrTree *tree = s->tree;
    uint32_t first_change = s->changes;
    IrMap passed = {0}; /* nodes that were never read, whose ancestors are dealt with */
    cover_all_nodes(s);
    s->has_met_edits |= first_change < tree->changes.count;
    for (; s->changes < tree->changes.count; s->changes++) {
        IrChange change = tree->changes.items[s->changes];
        if (part_changed(s, change)) continue;
        IrId node = change.parent;
        for (; node && !*ir_entry(s, node) && !ir_map_get(&passed, node);
             node = ir_parent(tree, node))
            ir_map_set(&passed, node, 1);
        if (!node || !*ir_entry(s, node)) continue;
        /* Parts of a function, such as its name, are read with what is around it. */
        uint32_t own = known_unit(s, node);
        mark_stale(s, own ? own : s->scopes.items[scope_in_entry(s, *ir_entry(s, node))].unit);
        IrId child = change.added ? change.added : change.removed;
        if (own && !(child && ir_is_statement(tree, child))) mark_stale(s, unit_at(s, own)->owner);
    }
    if (s->rules->is_flat && first_change < s->changes) read_parts(s, first_change);
    ir_map_free(&passed);
    read_stale(s);
}

/* Reads the tree of `node`, if that has not been done. */
static void reach(IrScopes *s, IrId node) {
    for (; !*ir_entry(s, node); node = ir_parent(s->tree, node)) {
        if (ir_parent(s->tree, node)) continue;
        if (ir_has(s->tree, node, IR_DRAFT)) return;
        if (s->rules->is_flat && ir_kind(s->tree, node) != IR_FIRST_KIND) return;
        uint32_t unit = unit_of_node(s, node);
        unit_at(s, unit)->is_live = true;
        mark_stale(s, unit);
        read_stale(s);
        return;
    }
}

IrScopeId ir_scope_of(IrScopes *s, IrId node) {
    reach(s, node);
    while (node && !*ir_entry(s, node)) node = ir_parent(s->tree, node);
    if (!s->has_met_edits && !(*ir_entry(s, node) & IR_IS_USE)) return *ir_entry(s, node);
    IrScopeId opened = node ? unit_at(s, known_unit(s, node))->scope : 0;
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
    for (uint32_t i = 0; i < s->units.count; i++) ir_vec_free(&s->units.items[i].children);
    void *arrays[] = {s->scopes.items,  s->bindings.items, s->uses.items,    s->units.items,
                      s->entries.items, s->names.items,    s->pending.items, s->stale.items,
                      s->altered.items, s->unlinked.items, s->routines};
    IrMap *maps[] = {&s->scope_at,    &s->binding_at,     &s->unit_at,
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
        *s = (IrScopes){tree, schema, schema->language->scopes, .changes = tree->changes.count};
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
