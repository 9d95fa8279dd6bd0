/* Visiting nodes: which of them the language's rules must see, and in which scope.
 *
 * Visits recurse, since a stack of our own made each node wait for the last one's memory. Past a
 * depth they are put off, so a tree may still be of any depth. */
#include "analysis/scope_state.h"

enum { DEEPEST_VISIT = 100, PREFETCHED_WORDS = 1024 };

static IrRoutine routine_for(const IrScopeRules *rules, const IrType *type, unsigned kind) {
    IrRoutine routine = {rules->visited[kind], .child_count = type->chain_count};
    if (rules->keyed && rules->keyed[kind].computed)
        return (IrRoutine){false, rules->keyed[kind].computed, 1, {rules->keyed[kind].other_child}};
    routine.is_visited |= routine.child_count > sizeof routine.children;
    memcpy(routine.children, type->chains, sizeof routine.children);
    return routine;
}

void ir_plan_visits(IrScopes *s) {
    const IrSchema *schema = s->schema;
    s->words = s->tree->words;
    s->routines = ir_alloc(schema->type_count * sizeof *s->routines);
    for (unsigned kind = 0; kind < schema->type_count; kind++)
        s->routines[kind] = routine_for(s->rules, &schema->types[kind], kind);
    s->name_type = s->rules->plain_name ? schema->types[s->rules->plain_name].id : UINT32_MAX;
    s->special_name = schema->word_atoms[s->rules->special_name];
}

static inline const IrNode *node_at(const IrScopes *s, IrId id) {
    return (const IrNode *)(s->words + id);
}

/* The functions that are not inlined keep their callers from saving registers for a leaf. */

[[gnu::noinline]] static void put_off(IrScopes *s, IrId node, IrScopeId scope, unsigned role) {
    ir_vec_push(&s->pending, (IrPending){node, scope, role});
}

[[gnu::noinline]] static void visit(IrScopes *s, IrId node, IrScopeId scope, unsigned depth,
                                    unsigned role) {
    IrCollector c = {s->tree, s, scope, depth + 1};
    if (depth >= DEEPEST_VISIT) {
        put_off(s, node, scope, role);
        return;
    }
    *ir_entry(s, node) = scope;
    if (!s->rules->visited[ir_kind(c.tree, node)] || !s->rules->visit(&c, node, role))
        ir_scope_schedule_children(&c, node, scope);
}

/* What follows is for nodes whose role is 0. */

[[gnu::noinline]] static void read_name(IrScopes *s, IrId node, IrScopeId scope, unsigned depth) {
    const uint32_t *slots = s->words + node + IR_HEADER_WORDS;
    const IrRoutine *routine = &s->routines[s->name_type % IR_KIND_LIMIT];
    bool is_plain = slots[0] != s->special_name;
    for (unsigned i = 0; i < routine->child_count; i++) is_plain &= !slots[routine->children[i]];
    if (is_plain) ir_add_use(s, (IrOccurrence){node, .flags = IR_READS}, slots[0], scope, 0);
    else visit(s, node, scope, depth, 0);
}

static void read_other(IrScopes *s, IrId node, IrScopeId scope, unsigned depth);

static inline void read_node(IrScopes *s, IrId node, IrScopeId scope, unsigned depth) {
    if (node_at(s, node)->type == s->name_type) read_name(s, node, scope, depth);
    else read_other(s, node, scope, depth);
}

static inline void read_chain(IrScopes *s, IrId first, IrScopeId scope, unsigned depth) {
    for (IrId node = first; node; node = node_at(s, node)->next) read_node(s, node, scope, depth);
}

[[gnu::noinline]] static void read_children(IrScopes *s, const uint32_t *slots, IrScopeId scope,
                                            unsigned depth, const IrRoutine *routine) {
    read_chain(s, slots[routine->children[0]], scope, depth);
    for (unsigned i = 1; i < routine->child_count; i++)
        read_chain(s, slots[routine->children[i]], scope, depth);
}

static void read_other(IrScopes *s, IrId node, IrScopeId scope, unsigned depth) {
    const uint32_t *slots = s->words + node + IR_HEADER_WORDS;
    const IrRoutine *routine = &s->routines[node_at(s, node)->type % IR_KIND_LIMIT];
    __builtin_prefetch(slots + PREFETCHED_WORDS);
    if (routine->is_visited || (routine->computed && slots[routine->computed]) ||
        depth >= DEEPEST_VISIT) {
        visit(s, node, scope, depth, 0);
        return;
    }
    *ir_entry(s, node) = scope;
    if (routine->child_count) read_children(s, slots, scope, depth + 1, routine);
}

void ir_scope_schedule_one(IrCollector *c, IrId node, IrScopeId scope, unsigned role) {
    if (node && role) visit(c->scopes, node, scope, c->depth, role);
    else if (node) read_node(c->scopes, node, scope, c->depth);
}

void ir_scope_schedule(IrCollector *c, IrId first, IrScopeId scope, unsigned role) {
    IR_EACH (node, c->tree, first) ir_scope_schedule_one(c, node, scope, role);
}

void ir_scope_schedule_children(IrCollector *c, IrId node, IrScopeId scope) {
    const IrType *type = ir_type(c->tree, node);
    if (!*ir_entry(c->scopes, node)) *ir_entry(c->scopes, node) = scope;
    for (unsigned i = 0; i < type->chain_count; i++)
        read_chain(c->scopes, ir_slots(c->tree, node)[type->chains[i]], scope, c->depth);
}

void ir_collect(IrScopes *s, IrId node, IrScopeId scope) {
    if (scope) read_node(s, node, scope, 0);
    else s->rules->open(&(IrCollector){s->tree, s}, node);
    while (s->pending.count) {
        IrPending next = ir_vec_pop(&s->pending);
        visit(s, next.node, next.scope, 0, next.role);
    }
}
