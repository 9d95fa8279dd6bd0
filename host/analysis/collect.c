/* Keeping what a language says of a tree's nodes, and finding it by node. */
#include "analysis/scope_state.h"

/* Until there is an edit no node is read twice, so the map is filled only when it is asked. */
static IrScopeId known_scope(IrScopes *s, IrId node, unsigned kind) {
    for (IrScopeId id = s->scope_at.count + 1; id < s->scopes.count; id++)
        ir_map_set(&s->scope_at, ir_pair(s->scopes.items[id].node, s->scopes.items[id].kind), id);
    return ir_map_get(&s->scope_at, ir_pair(node, kind));
}

IrScopeId ir_scope_open(IrCollector *c, IrId node, IrScopeId parent, unsigned kind,
                        unsigned options) {
    IrScopes *s = c->scopes;
    IrScopeId id = s->has_met_edits ? known_scope(s, node, kind) : 0;
    if (!id) {
        id = s->scopes.count;
        ir_vec_push(&s->scopes, (IrScope){node, .kind = (uint8_t)kind});
    }
    IrScope *scope = &s->scopes.items[id];
    scope->parent = parent;
    scope->outermost = parent ? s->scopes.items[parent].outermost : id;
    scope->options = (uint8_t)options;
    scope->reading = s->reading;
    s->has_dynamic_scopes |= (options & IR_SCOPE_DYNAMIC) != 0;
    if ((options & IR_HIDING_OPTIONS) || !parent)
        scope->filter = UINT64_MAX; /* so that no search passes it by */
    if (*ir_entry(s, node) & IR_IS_USE) ir_map_set(&s->opened_by, node, id);
    else *ir_entry(s, node) = id;
    return id;
}

[[gnu::noinline]] void ir_grow_uses(IrScopes *s) {
    ir_vec_reserve(&s->uses, (size_t)s->uses.count + 1);
}

void ir_scope_note(IrCollector *c, IrId node, IrAtom name, IrScopeId owner, unsigned field,
                   unsigned flags, unsigned kind, unsigned spaces) {
    IrScopes *s = c->scopes;
    ir_add_use(s,
               (IrOccurrence){node, (uint8_t)field, (uint8_t)flags, (uint8_t)kind, (uint8_t)spaces},
               name ? name : ir_value(c->tree, node, field), c->scope, owner);
    if (IR_UNLIKELY(flags == IR_PINS && s->has_met_edits))
        ir_map_set(&s->pin_at, node, s->last_use);
    if (!(flags & IR_DECLARES)) return;
    s->uses.items[s->last_use].next = s->last_declaration;
    s->last_declaration = s->last_use;
}

void ir_scope_forward(IrCollector *c, IrOccurrence it, IrScopeId target) {
    c->scopes->has_forwards = true;
    ir_scope_note(c, it.node, it.name, target, it.field, it.flags | IR_FORWARDS, it.kind,
                  it.spaces);
}

void ir_scope_expose(IrCollector *c, IrId node) {
    ir_scope_use(c, (IrOccurrence){node, .flags = IR_PINS, .name = IR_EXPOSURE});
}

/* Questions. */

IrScopeId ir_scope_inside(const IrScopes *s, IrId node) {
    IrScopeId opened = *ir_entry(s, node) & IR_IS_USE ? ir_map_get(&s->opened_by, node) : 0;
    return opened ? opened : ir_scope_in_entry(s, node);
}

/* The nearest of `node` and its ancestors that has a scope, once their tree has been read; or 0. */
static IrId reach(IrScopes *s, IrId node) {
    IrId at = node;
    while (!ir_scope_in_entry(s, at) && ir_parent(s->tree, at)) at = ir_parent(s->tree, at);
    if (ir_scope_in_entry(s, at)) return at;
    if (ir_has(s->tree, at, IR_DRAFT)) return 0;
    if (s->rules->needs_file && ir_kind(s->tree, at) != IR_FIRST_KIND) return 0;
    ir_read_tree(s, at);
    while (!*ir_entry(s, node)) node = ir_parent(s->tree, node);
    return node;
}

IrScopeId ir_scope_of(IrScopes *s, IrId node) { return ir_scope_inside(s, reach(s, node)); }

const IrUse *ir_use_of(IrScopes *s, IrId node) {
    if (!(*ir_entry(s, node) & IR_IS_USE)) reach(s, node);
    uint32_t entry = *ir_entry(s, node);
    return entry & IR_IS_USE ? &s->uses.items[entry - IR_IS_USE] : nullptr;
}

static void free_scopes(void *data) {
    IrScopes *s = data;
    void *arrays[] = {s->scopes.items,    s->bindings.items, s->uses.items,    s->entries.items,
                      s->names.items,     s->pending.items,  s->altered.items, s->unsorted.items,
                      s->unsettled.items, s->routines};
    IrMap *maps[] = {&s->scope_at, &s->binding_at,  &s->opened_by,     &s->pin_at,
                     &s->found,    &s->next_suffix, &s->passes_through};
    for (size_t i = 0; i < IR_COUNT(arrays); i++) free(arrays[i]);
    for (size_t i = 0; i < IR_COUNT(maps); i++) ir_map_free(maps[i]);
    free(s);
}

IrScopes *ir_scopes(IrTree *tree, IrId node, IrError *error) {
    const IrSchema *schema = ir_type(tree, node)->schema;
    if (!schema->language->scopes) {
        ir_fail(error, ir_location(tree, node), "%s has no scopes", schema->language->name);
        return nullptr;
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
        ir_vec_push(&s->scopes, (IrScope){.filter = UINT64_MAX});
        ir_vec_push(&s->bindings, (IrBinding){});
        ir_vec_push(&s->uses, (IrUse){});
        ir_tree_attach(tree, (IrAttachment){key, s, free_scopes});
    }
    ir_scopes_catch_up(s);
    return s;
}
