/* What the parts of the scope analysis share: visit.c goes over nodes, collect.c keeps what the
 * language says of them, resolve.c and twins.c link each use to its binding, changes.c follows
 * edits, names.c answers questions, and rename.c renames. Index 0 of each array is unused.
 *
 * A scope is known by its node and kind, and a binding by its scope and name, so both outlive a
 * reading. When code is read again, only its own uses are made anew; those elsewhere are resolved
 * again only if a name that they could mean came or went. */
#ifndef IR_ANALYSIS_SCOPE_STATE_H
#define IR_ANALYSIS_SCOPE_STATE_H

#include "analysis/scope_rules.h"

/* The name that ir_scope_expose() uses, which nothing declares. */
enum { IR_EXPOSURE = IR_TRUE };

enum { IR_HIDING_OPTIONS = IR_SCOPE_OPAQUE | IR_SCOPE_EARLY };

typedef struct {
    IrId node;
    IrScopeId scope;
    unsigned role;
} IrPending;

/* How a node of one kind is read when its role is 0. */
typedef struct {
    bool is_visited;
    uint8_t computed; /* a field that has it visited, or 0 */
    uint8_t child_count, children[5];
} IrRoutine;

typedef struct {
    IrScopeId scope; /* the first large one that had this name */
    IrBindingId binding;
    IrBindingId recent; /* the last that was given this name or found by it, in any scope */
    bool is_in_map;     /* others have it too */
    bool is_taken;      /* it is a name in the tree, or was given as a fresh one */
} IrName;

/* A binding's declarations before the reading. */
typedef struct {
    IrBindingId binding;
    IrBinding before;
} IrAltered;

struct IrScopes {
    IrTree *tree;
    const IrSchema *schema;
    const IrScopeRules *rules;
    /* What visit.c needs of those three for each node. */
    const uint32_t *words;
    IrRoutine *routines; /* by kind */
    uint32_t name_type;
    IrAtom special_name;
    uint32_t changes; /* how many of the tree's it has caught up with */
    bool has_met_edits, has_dynamic_scopes;
    IR_VEC(IrScope) scopes;
    IR_VEC(IrBinding) bindings;
    IR_VEC(IrUse) uses; /* with room for one more */
    uint32_t free_use;
    IrMap scope_at, binding_at;
    IR_VEC(uint32_t) entries; /* see ir_entry() */
    IrMap opened_by;          /* the scope of a node whose entry is for its name */
    IrMap pin_at;             /* once it has met edits: a node's last use that is only IR_PINS */
    IR_VEC(IrName) names;     /* by atom */
    IrMap found;              /* see find() in names.c */
    IrMap next_suffix;
    /* (binding, scope) -> the binding's version when one of its uses was found in that scope. */
    IrMap passes_through;

    /* A reading: uses are collected, and then linked all together. */
    uint32_t reading;
    uint32_t last_use;         /* a chain through `earlier` */
    uint32_t last_declaration; /* a chain through `next` */
    IR_VEC(IrPending) pending; /* visits that were too deep */
    IR_VEC(IrAltered) altered;
    IR_VEC(IrBindingId) unsorted; /* for ir_sort_twins() */
    IrIds unsettled;              /* nodes of scopes that need a reading of their own */
    bool has_forwards;
};

/* A node's entry is 0 if it was not visited, and else its scope or, with IR_IS_USE, its last use. A
 * node that was taken out of its tree keeps its scope, with IR_IS_GONE. */
enum { IR_IS_USE = 1 << 30, IR_IS_GONE = 1 << 29 };

static inline uint32_t *ir_entry(const IrScopes *s, IrId node) {
    return &s->entries.items[node / IR_HEADER_WORDS];
}

static inline IrScopeId ir_scope_in_entry(const IrScopes *s, IrId node) {
    uint32_t entry = *ir_entry(s, node);
    return entry & IR_IS_USE ? s->uses.items[entry - IR_IS_USE].scope : entry & ~IR_IS_GONE;
}

static inline void ir_add_declaration(IrBinding *binding, const IrUse *use) {
    binding->spaces |= use->spaces;
    binding->is_early |= (use->flags & IR_EARLY) != 0;
}

/* changes.c */
void ir_scopes_catch_up(IrScopes *s);
/* Reads a tree afresh, whatever was known of its nodes. */
void ir_read_tree(IrScopes *s, IrId root);

/* collect.c */
/* The scope that a node with an entry opens, or else is in. */
IrScopeId ir_scope_inside(const IrScopes *s, IrId node);
void ir_grow_uses(IrScopes *s);

/* Until it is linked, a use's `binding` is the scope that it declares in or forwards to. */
static inline void ir_add_use(IrScopes *s, IrOccurrence occurrence, IrAtom name, IrScopeId scope,
                              IrScopeId target) {
    uint32_t index = s->free_use;
    if (index) s->free_use = s->uses.items[index].earlier;
    else index = s->uses.count++;
    IrUse *use = &s->uses.items[index];
    use->node = occurrence.node;
    use->name = name;
    use->scope = scope;
    use->binding = target;
    use->earlier = s->last_use;
    use->field = occurrence.field;
    use->flags = occurrence.flags;
    use->kind = occurrence.kind;
    use->spaces = occurrence.spaces ? occurrence.spaces : 1;
    s->last_use = index;
    if (occurrence.flags != IR_PINS) *ir_entry(s, occurrence.node) = index | IR_IS_USE;
    if (IR_UNLIKELY(s->uses.count == s->uses.capacity)) ir_grow_uses(s);
}

/* visit.c */
void ir_plan_visits(IrScopes *s);
/* Collects the uses under a node, which is in `scope`; or, for 0, is a root. */
void ir_collect(IrScopes *s, IrId node, IrScopeId scope);

/* twins.c */
/* Gives the declarations of each unsorted binding to it or to its twin. */
void ir_sort_twins(IrScopes *s);

/* resolve.c */
IrBindingId ir_binding_in(const IrScopes *s, IrScopeId scope, IrAtom name);
/* Runs over that binding and its twin. */
#define IR_EACH_NAMESAKE(id, s, scope, name) \
    for (IrBindingId id = ir_binding_in(s, scope, name); id; (id) = (s)->bindings.items[id].twin)
/* The binding that a name means from `scope`, declared or not; 0 if there is none at all. */
IrBindingId ir_resolve(const IrScopes *s, IrScopeId scope, IrAtom name, unsigned spaces);
/* Ends a reading: puts its uses in their bindings, and resolves again those of a name that came or
 * went. */
void ir_link_uses(IrScopes *s);
void ir_free_use(IrScopes *s, uint32_t index);
void ir_move_use(IrScopes *s, IrUse *use, IrBindingId binding);
void ir_resolve_again(IrScopes *s, IrBindingId id);
/* Whether one of the binding's uses is in `scope`, or in a scope inside it. */
bool ir_passes_through(IrScopes *s, IrBindingId id, IrScopeId scope);
void ir_name_binding(IrScopes *s, IrBindingId id, IrAtom name);
void ir_take_name(IrScopes *s, IrAtom name);

#define IR_EACH_USE(use, s, first) \
    for (IrUse *use = &(s)->uses.items[first]; use != (s)->uses.items; \
         (use) = &(s)->uses.items[(use)->next])

#endif
