/* Questions about scopes and bindings. */
#include "analysis/scope_state.h"

const IrScope *ir_scope(const IrScopes *s, IrScopeId id) { return &s->scopes.items[id]; }
const IrBinding *ir_binding(const IrScopes *s, IrBindingId id) { return &s->bindings.items[id]; }
const char *ir_scope_kind(const IrScopes *s, IrScopeId id) {
    return s->rules->scope_kinds[ir_scope(s, id)->kind];
}

IrBindingId ir_binding_of(IrScopes *s, IrId node) {
    const IrUse *use = ir_use_of(s, node);
    return use && (ir_binding(s, use->binding)->spaces & use->spaces) ? use->binding : 0;
}

IrBindingId ir_scope_lookup(const IrScopes *s, IrScopeId scope, IrAtom name) {
    IrBindingId id = ir_resolve(s, scope, name, UINT8_MAX);
    return ir_binding(s, id)->spaces ? id : 0;
}

bool ir_scope_mentions(const IrScopes *s, IrScopeId scope, IrAtom name, IrIds *out) {
    const IrBinding *binding = ir_binding(s, ir_binding_in(s, ir_scope(s, scope)->outermost, name));
    IR_EACH_USE (use, s, out ? binding->first_use : 0) ir_vec_push(out, use->node);
    return binding->first_use && !binding->spaces;
}

bool ir_scopes_have_builtin(const IrScopes *s, IrAtom name) {
    return s->rules->builtins && ir_words_have(s->rules->builtins, ir_atom_text(s->tree, name));
}

/* A name in a list of names is no node, so the list's owner stands for it. */
static IrId node_of(const IrScopes *s, const IrUse *use) {
    return ir_kind(s->tree, use->node) == IR_SCALAR ? ir_parent(s->tree, use->node) : use->node;
}

void ir_binding_nodes(const IrScopes *s, IrBindingId id, IrUseSet set, IrIds *out) {
    const IrBinding *binding = ir_binding(s, id);
    IR_EACH_USE (use, s,
                 set == IR_DECLARATIONS || set == IR_ALL_WRITES ? binding->first_declaration : 0)
        if (set == IR_DECLARATIONS || (use->flags & IR_WRITES)) ir_vec_push(out, use->node);
    IR_EACH_USE (use, s, set == IR_DECLARATIONS ? 0 : binding->first_use) {
        bool is_resolved = binding->spaces & use->spaces;
        if (use->flags != IR_PINS && is_resolved != (set == IR_UNRESOLVED) &&
            (set != IR_ALL_WRITES || (use->flags & IR_WRITES)))
            ir_vec_push(out, node_of(s, use));
    }
}

IrId ir_only_declaration(const IrScopes *s, IrBindingId id, unsigned spaces) {
    IrId found = 0;
    IR_EACH_USE (use, s, ir_binding(s, id)->first_declaration) {
        if (!(use->spaces & spaces)) continue;
        if (found) return 0;
        found = use->node;
    }
    return found;
}

static uint64_t order_of(const IrTree *tree, IrId node) {
    return ir_pair(ir_location(tree, node).from, node);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

void ir_sort_by_location(const IrTree *tree, IrIds *nodes) {
    if (nodes->count < 2) return;
    uint64_t *keys = ir_alloc(nodes->count * sizeof *keys);
    for (uint32_t i = 0; i < nodes->count; i++) keys[i] = order_of(tree, nodes->items[i]);
    qsort(keys, nodes->count, sizeof *keys, compare_keys);
    for (uint32_t i = 0; i < nodes->count; i++) nodes->items[i] = (IrId)keys[i];
    free(keys);
}

bool ir_scope_is_exposed(IrScopes *s, IrScopeId id) {
    return ir_passes_through(s, ir_binding_in(s, ir_scope(s, id)->outermost, IR_EXPOSURE), id);
}

/* Searches of a binding's uses. Each finds one, or 0. */

/* The first kind in the language's list, so that it does not depend on the order of reading. */
static uint32_t find_kind(IrScopes *s, const IrBinding *binding) {
    const IrUse *found = &s->uses.items[binding->first_declaration];
    IR_EACH_USE (use, s, binding->first_declaration)
        if (use->kind < found->kind) found = use;
    return (uint32_t)(found - s->uses.items);
}

static uint32_t find_declaration(IrScopes *s, const IrBinding *binding) {
    const IrUse *found = &s->uses.items[binding->first_declaration];
    IR_EACH_USE (use, s, binding->first_declaration)
        if (use != found && order_of(s->tree, use->node) < order_of(s->tree, found->node))
            found = use;
    return (uint32_t)(found - s->uses.items);
}

static uint32_t find_read(IrScopes *s, const IrBinding *binding) {
    for (int list = 0; list < 2; list++)
        IR_EACH_USE (use, s, list ? binding->first_declaration : binding->first_use)
            if ((use->flags & IR_READS) && (use->spaces & binding->spaces))
                return (uint32_t)(use - s->uses.items);
    return 0;
}

static bool is_under_dynamic_scope(IrScopes *s, const IrUse *use, IrScopeId own) {
    for (IrScopeId at = use->scope; s->has_dynamic_scopes && at && at != own;
         at = ir_scope(s, at)->parent)
        if ((ir_scope(s, at)->options & IR_SCOPE_DYNAMIC) && s->rules->is_dynamic(s, s->tree, at))
            return true;
    return false;
}

static uint32_t find_pin(IrScopes *s, const IrBinding *binding) {
    for (int list = 0; list < 2; list++)
        IR_EACH_USE (use, s, list ? binding->first_use : binding->first_declaration)
            if ((use->flags & IR_PINS) || is_under_dynamic_scope(s, use, binding->scope))
                return (uint32_t)(use - s->uses.items);
    return 0;
}

static uint32_t find_doubt(IrScopes *s, const IrBinding *binding) {
    IrId doubt = s->rules->find_doubt(s, s->tree, (IrBindingId)(binding - s->bindings.items));
    return doubt ? *ir_entry(s, doubt) - IR_IS_USE : 0;
}

typedef enum { KIND, DECLARATION, READ, PIN, DOUBT } Search;

enum { FEW_USES = 16 };

/* A pass may ask at each use, so what is found among many is kept until the next reading. */
static const IrUse *find(IrScopes *s, IrBindingId id, Search search) {
    static uint32_t (*const searches[])(IrScopes *, const IrBinding *) = {
        find_kind, find_declaration, find_read, find_pin, find_doubt};
    uint32_t known = ir_map_get(&s->found, ir_pair(id, search));
    uint32_t index = known ? known - 1 : searches[search](s, ir_binding(s, id));
    if (!known && ir_binding(s, id)->version > FEW_USES)
        ir_map_set(&s->found, ir_pair(id, search), index + 1);
    return index ? &s->uses.items[index] : nullptr;
}

const char *ir_binding_kind(IrScopes *s, IrBindingId id) {
    const IrUse *use = find(s, id, KIND);
    return use ? s->rules->binding_kinds[use->kind] : nullptr;
}

IrId ir_binding_declaration(IrScopes *s, IrBindingId id) {
    const IrUse *use = find(s, id, DECLARATION);
    return use ? use->node : 0;
}

bool ir_binding_is_read(IrScopes *s, IrBindingId id) { return find(s, id, READ); }

bool ir_binding_is_pinned(IrScopes *s, IrBindingId id, IrError *why) {
    const IrBinding *binding = ir_binding(s, id);
    if (ir_scope_is_exposed(s, binding->scope))
        return !ir_fail(why, ir_location(s->tree, ir_binding_declaration(s, id)),
                        "code that is made at run time, as by eval, can see it");
    bool may_be = (binding->flags_seen & IR_PINS) || s->has_dynamic_scopes;
    const IrUse *pin = may_be ? find(s, id, PIN) : nullptr;
    if (!pin && s->rules->find_doubt) pin = find(s, id, DOUBT);
    return pin && !ir_fail(why, ir_location(s->tree, pin->node),
                           "what it means here is not known until the program runs");
}
