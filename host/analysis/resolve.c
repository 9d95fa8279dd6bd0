/* Keeping each use in the list of the binding that it means. A use of a name that nothing declares
 * is in the list of a binding of the outermost scope that has no declarations. */
#include "analysis/scope_state.h"

static inline uint64_t filter_bit(IrAtom name) { return (uint64_t)1 << name % 64; }

/* A small scope is searched. A large one's names are in `names`, or else in `binding_at`, whose
 * lookups miss the cache. */
enum { SMALL_SCOPE = 8 };
enum { PREFETCHED_USES = 128 };

[[gnu::noinline]] static IrBindingId search(const IrScopes *s, IrScopeId id, IrAtom name) {
    const IrScope *scope = &s->scopes.items[id];
    IrName *known = &s->names.items[name];
    IrBindingId found = 0;
    if (scope->binding_count <= SMALL_SCOPE)
        for (found = scope->first_binding; found && s->bindings.items[found].name != name;)
            found = s->bindings.items[found].next;
    else if (known->scope == id) found = known->binding;
    else if (known->is_in_map) found = ir_map_get(&s->binding_at, ir_pair(id, name));
    if (found) known->recent = found;
    return found;
}

IrBindingId ir_binding_in(const IrScopes *s, IrScopeId id, IrAtom name) {
    if (!(s->scopes.items[id].filter & filter_bit(name)) || name >= s->names.count) return 0;
    IrBindingId recent = s->names.items[name].recent;
    bool is_it = s->bindings.items[recent].scope == id && s->bindings.items[recent].name == name;
    return is_it ? recent : search(s, id, name);
}

IrBindingId ir_resolve(const IrScopes *s, IrScopeId id, IrAtom name, unsigned spaces) {
    for (bool is_own = true, is_early = false;; is_own = is_own && is_early) {
        const IrScope *scope = &s->scopes.items[id];
        while (!(scope->filter & filter_bit(name)) && scope->parent)
            scope = &s->scopes.items[id = scope->parent], is_own = is_early = false;
        IrBindingId found =
            is_own || !(scope->options & IR_SCOPE_OPAQUE) ? ir_binding_in(s, id, name) : 0;
        const IrBinding *binding = &s->bindings.items[found];
        if (binding->twin && !(binding->spaces & spaces) &&
            (s->bindings.items[binding->twin].spaces & spaces))
            binding = &s->bindings.items[found = binding->twin];
        if (!scope->parent) return found;
        if ((binding->spaces & spaces) && (binding->is_early || !is_early)) return found;
        is_early = scope->options & IR_SCOPE_EARLY;
        id = binding->forward ? binding->forward : scope->parent;
    }
}

void ir_take_name(IrScopes *s, IrAtom name) {
    ir_vec_extend(&s->names, name + 1);
    s->names.items[name].is_taken = true;
}

static void index_name(IrScopes *s, IrScopeId scope, IrAtom name, IrBindingId id) {
    IrName *known = &s->names.items[name];
    if (!name || s->scopes.items[scope].binding_count <= SMALL_SCOPE) return;
    if (!known->scope || known->scope == scope) {
        known->scope = scope, known->binding = id;
    } else {
        known->is_in_map = true;
        ir_map_set(&s->binding_at, ir_pair(scope, name), id);
    }
}

void ir_name_binding(IrScopes *s, IrBindingId id, IrAtom name) {
    IrBinding *binding = &s->bindings.items[id];
    /* A binding of that name that nothing declares or uses any more gives way. */
    IrBindingId heir = 0; /* of the old name */
    if (binding->name) {
        IrBinding *unused = &s->bindings.items[ir_binding_in(s, binding->scope, name)];
        unused->name = s->bindings.items[unused->twin].name = IR_ABSENT;
        IrBindingId first = ir_binding_in(s, binding->scope, binding->name);
        heir = first == id ? binding->twin : first;
        s->bindings.items[first].twin = 0;
    }
    ir_take_name(s, name);
    s->names.items[name].recent = id;
    index_name(s, binding->scope, binding->name, heir);
    index_name(s, binding->scope, binding->name = name, id);
    s->scopes.items[binding->scope].filter |= filter_bit(name);
}

static IrBindingId binding_for(IrScopes *s, IrScopeId scope, IrAtom name) {
    IrBindingId id = ir_binding_in(s, scope, name);
    if (id) return id;
    IrScope *owner = &s->scopes.items[scope];
    ir_vec_push(&s->bindings,
                (IrBinding){.scope = scope, .next = owner->first_binding, .version = 1});
    if (owner->binding_count++ == SMALL_SCOPE)
        for (IrBindingId each = owner->first_binding; each; each = s->bindings.items[each].next) {
            index_name(s, scope, s->bindings.items[each].name, each);
            if (s->bindings.items[each].twin) each = s->bindings.items[each].twin;
        }
    ir_name_binding(s, id = owner->first_binding = s->bindings.count - 1, name);
    return id;
}

/* Lists. */

static uint32_t *list_for(const IrScopes *s, const IrUse *use) {
    IrBinding *binding = &s->bindings.items[use->binding];
    binding->version++;
    return use->flags & IR_DECLARES ? &binding->first_declaration : &binding->first_use;
}

static void join(IrScopes *s, IrUse *use, IrBindingId binding) {
    __builtin_prefetch(use - PREFETCHED_USES);
    use->binding = binding;
    s->bindings.items[binding].flags_seen |= use->flags;
    uint32_t *first = list_for(s, use), index = (uint32_t)(use - s->uses.items);
    use->prev = 0;
    use->next = *first;
    s->uses.items[*first].prev = index;
    *first = index;
}

static void leave(IrScopes *s, const IrUse *use) {
    uint32_t *first = list_for(s, use);
    *(use->prev ? &s->uses.items[use->prev].next : first) = use->next;
    s->uses.items[use->next].prev = use->prev;
}

void ir_move_use(IrScopes *s, IrUse *use, IrBindingId binding) {
    leave(s, use);
    join(s, use, binding);
}

[[gnu::noinline]] static IrBindingId binding_of_use(IrScopes *s, const IrUse *use) {
    IrBindingId id = ir_resolve(s, use->scope, use->name, use->spaces);
    return id ? id : binding_for(s, s->scopes.items[use->scope].outermost, use->name);
}

/* Most uses mean what their name last did: then that binding's scope is the first that may have it.
 */
static inline void resolve(IrScopes *s, IrUse *use) {
    const IrScope *scopes = s->scopes.items;
    IrScopeId at = use->scope;
    uint64_t bit = filter_bit(use->name);
    const IrName *known = &s->names.items[use->name];
    IrBindingId id = known->recent;
    const IrBinding *recent = &s->bindings.items[id];
    while (!(scopes[at].filter & bit)) at = scopes[at].parent;
    bool is_it = recent->scope == at && recent->name == use->name &&
                 (recent->spaces & use->spaces) && !(scopes[at].options & IR_HIDING_OPTIONS);
    join(s, use, is_it ? id : binding_of_use(s, use));
}

/* Declarations. */

/* Whether this reading has all the uses in the binding's scope. */
static bool is_all_read(const IrScopes *s, const IrBinding *binding) {
    return s->scopes.items[binding->scope].reading == s->reading;
}

/* Called before a binding's declarations change. */
static IrBinding *alter(IrScopes *s, IrBindingId id) {
    IrBinding *binding = &s->bindings.items[id];
    if (!is_all_read(s, binding) && !binding->is_altered) {
        binding->is_altered = true;
        ir_vec_push(&s->altered, (IrAltered){id, *binding});
    }
    return binding;
}

static void may_have_twin(IrScopes *s, IrBindingId id) {
    if (s->rules->has_twins) ir_vec_push(&s->unsorted, id);
}

static void declare(IrScopes *s, IrUse *use) {
    IrScopeId owner = use->binding,
              forward = s->has_forwards
                            ? s->bindings.items[ir_binding_in(s, owner, use->name)].forward
                            : 0;
    if (forward && s->scopes.items[forward].parent) {
        use->flags &= (uint8_t)~IR_DECLARES;
        return;
    }
    IrBindingId id = binding_for(s, forward ? forward : owner, use->name);
    const IrBinding *binding = &s->bindings.items[id];
    if (binding->twin || (binding->spaces && !(binding->spaces & use->spaces)))
        may_have_twin(s, id);
    if (binding->twin && !(use->spaces & 1)) id = binding->twin;
    ir_add_declaration(alter(s, id), use);
    join(s, use, id);
}

/* What is left of the declarations of bindings that lost some. */
static void recount_altered(IrScopes *s) {
    for (uint32_t i = 0; i < s->altered.count; i++) {
        const IrBinding *before = &s->altered.items[i].before;
        IrBinding *binding = &s->bindings.items[s->altered.items[i].binding];
        binding->spaces = binding->is_early = 0;
        IR_EACH_USE (use, s, binding->first_declaration) {
            ir_add_declaration(binding, use);
            if (binding->spaces == before->spaces && binding->is_early == before->is_early) break;
        }
    }
}

void ir_free_use(IrScopes *s, uint32_t index) {
    IrUse *use = &s->uses.items[index];
    if (use->flags & (IR_DECLARES | IR_JOINS)) alter(s, use->binding);
    IrBindingId forwarder = use->flags & IR_FORWARDS ? ir_binding_in(s, use->scope, use->name) : 0;
    if (forwarder) alter(s, forwarder)->forward = 0;
    leave(s, use);
    *use = (IrUse){.earlier = s->free_use};
    s->free_use = index;
}

void ir_resolve_again(IrScopes *s, IrBindingId id) {
    for (uint32_t index = s->bindings.items[id].first_use, next; index; index = next) {
        IrUse *use = &s->uses.items[index];
        next = use->next;
        if (ir_resolve(s, use->scope, use->name, use->spaces) == id) continue;
        leave(s, use);
        resolve(s, use);
        if (use->flags & IR_JOINS) may_have_twin(s, id), may_have_twin(s, use->binding);
    }
}

/* Uses that used to pass a scope by may now stop there. They are found among the binding's uses, or
 * by reading the scope again if that has fewer nodes. */
static void capture_uses(IrScopes *s, IrBindingId id, IrScopeId scope) {
    IrId top = s->scopes.items[scope].node, node = top;
    IR_EACH_USE (use, s, s->bindings.items[id].first_use)
        if (!(node = ir_following(s->tree, top, node, true))) break;
    if (node) ir_resolve_again(s, id);
    else ir_vec_push(&s->unsettled, top);
}

[[gnu::noinline]] static void settle(IrScopes *s, IrAltered altered) {
    s->bindings.items[altered.binding].is_altered = false;
    IrBinding now = s->bindings.items[altered.binding], before = altered.before;
    bool gains = (now.spaces & ~before.spaces) || now.is_early > before.is_early;
    may_have_twin(s, altered.binding);
    if (is_all_read(s, &now)) return;
    if (now.forward != before.forward) /* which moves declarations too */
        ir_vec_push(&s->unsettled, s->scopes.items[now.scope].node);
    if (now.spaces != before.spaces || now.is_early != before.is_early)
        ir_resolve_again(s, altered.binding);
    for (IrScopeId outer = gains ? now.scope : 0; outer; outer = s->scopes.items[outer].parent)
        IR_EACH_NAMESAKE (each, s, outer, now.name)
            if (each != altered.binding) capture_uses(s, each, now.scope);
}

[[gnu::flatten]] void ir_link_uses(IrScopes *s) {
    IrUse *uses = s->uses.items;
    ir_vec_extend(&s->names, s->tree->atoms.records.count);
    recount_altered(s);
    for (IrUse *use = &uses[s->last_use]; s->has_forwards && use != uses; use = &uses[use->earlier])
        if ((use->flags & IR_FORWARDS) && s->scopes.items[use->scope].parent)
            alter(s, binding_for(s, use->scope, use->name))->forward = use->binding;
    for (uint32_t index = s->last_declaration, next; index; index = next) {
        next = uses[index].next;
        declare(s, &uses[index]);
    }
    for (IrUse *use = &uses[s->last_use]; use != uses; use = &uses[use->earlier]) {
        if (use->flags & IR_DECLARES) continue;
        resolve(s, use);
        if (IR_UNLIKELY(use->flags & IR_JOINS)) may_have_twin(s, use->binding);
    }
    while (s->altered.count) settle(s, ir_vec_pop(&s->altered));
    ir_sort_twins(s);
    s->last_use = s->last_declaration = 0;
    s->reading++;
    ir_map_free(&s->found);
}

bool ir_passes_through(IrScopes *s, IrBindingId id, IrScopeId scope) {
    const IrBinding *binding = &s->bindings.items[id];
    if (!id) return false;
    if (ir_map_get(&s->passes_through, ir_pair(id, 0)) != binding->version) {
        ir_map_set(&s->passes_through, ir_pair(id, 0), binding->version);
        for (int list = 0; list < 2; list++)
            IR_EACH_USE (use, s, list ? binding->first_use : binding->first_declaration)
                for (IrScopeId at = use->scope;
                     ir_map_get(&s->passes_through, ir_pair(id, at)) != binding->version;
                     at = s->scopes.items[at].parent)
                    ir_map_set(&s->passes_through, ir_pair(id, at), binding->version);
    }
    return ir_map_get(&s->passes_through, ir_pair(id, scope)) == binding->version;
}
