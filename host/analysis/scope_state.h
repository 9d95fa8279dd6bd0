/* What the parts of the scope analysis share: collect.c reads units, visit.c their nodes, pieces.c
 * and changes.c read again what an edit concerns, resolve.c and twins.c link each use to its
 * binding, and names.c answers questions and renames. Index 0 of each array is unused.
 *
 * A scope is known by its node and kind, and a binding by its scope and name, so both outlive a
 * reading. When code is read again, only its own uses are made anew; those elsewhere are resolved
 * again only if a name that they could mean came or went. */
#ifndef IR_ANALYSIS_SCOPE_STATE_H
#define IR_ANALYSIS_SCOPE_STATE_H

#include "analysis/scope_rules.h"

/* The name that ir_scope_expose() uses, which nothing declares. */
enum { IR_EXPOSURE = IR_TRUE };

enum { IR_DEEPEST_VISIT = 100 };

/* A chain of uses, through `next_in_unit`. Until they are linked, its declarations are a second
 * chain, through `next`. */
typedef struct {
    uint32_t first, first_declaration;
} IrCollected;

/* Some links of such a chain are no uses but marks, which have these flags and one of these kinds.
 */
enum { IR_MARK = IR_DECLARES | 1 << 7 };
enum {
    IR_INNER_UNIT,  /* `binding` is the unit */
    IR_PIECE_START, /* `node` is the piece, and `next` its end */
    IR_PIECE_END,   /* `node` and `field` are its list, read in `scope` with the role `name` */
};

typedef struct {
    IrId node;
    IrScopeId outer, scope; /* that it is in, and the last that its node opened */
    uint32_t mark;          /* its IR_INNER_UNIT; 0 for a root, or until it is met again */
    IrCollected uses;
    bool is_live, is_stale, is_moved;
} IrUnit;

typedef struct {
    IrId node;
    IrScopeId scope;
    unsigned role;
} IrPending;

/* What waits to be read: one or the other. */
typedef struct {
    uint32_t unit;
    IrId piece;
} IrStale;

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

/* A binding's declarations before the unit was read. */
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
    uint32_t changes;   /* how many of the tree's it has caught up with */
    bool has_met_edits; /* since when every reading makes pieces */
    IR_VEC(IrScope) scopes;
    IR_VEC(IrBinding) bindings;
    IR_VEC(IrUse) uses; /* with room for one more */
    IR_VEC(IrUnit) units;
    uint32_t free_use;
    IrMap scope_at, binding_at, unit_at, mark_at;
    /* For each node that was read: its scope, or with IR_IS_USE its use. See ir_entry(). */
    IR_VEC(uint32_t) entries;
    IR_VEC(IrName) names; /* by atom */
    IrMap next_suffix;
    /* (binding, scope) -> the binding's version when one of its uses was found in that scope. */
    IrMap passes_through;

    /* While a unit or a piece of one is read. */
    uint32_t unit, reading;
    IrCollected collected;
    IR_VEC(IrPending) pending; /* visits that were put off */
    IR_VEC(IrStale) stale;
    IR_VEC(uint32_t) unlinked; /* new units inside it, outer ones first */
    IR_VEC(uint32_t) unmet;    /* units whose marks were forgotten */
    IR_VEC(IrAltered) altered;
    IrMap altered_in;
    IR_VEC(IrBindingId) unsorted; /* for ir_sort_twins() */
    bool is_first_reading, has_forwards;
    bool reads_all; /* it is a whole unit, with none inside it */
};

enum { IR_IS_USE = 1 << 30 };

static inline uint32_t *ir_entry(const IrScopes *s, IrId node) {
    return &s->entries.items[node / IR_HEADER_WORDS];
}

static inline IrUnit *ir_unit(const IrScopes *s, uint32_t index) { return &s->units.items[index]; }

static inline void ir_add_declaration(IrBinding *binding, const IrUse *use) {
    binding->spaces |= use->spaces;
    binding->is_early |= (use->flags & IR_EARLY) != 0;
}

/* changes.c */
void ir_scopes_catch_up(IrScopes *s);

/* collect.c */
/* The unit whose node this is, if it is in a tree that was read; or 0. */
uint32_t ir_unit_at(IrScopes *s, IrId node);
void ir_mark_stale(IrScopes *s, uint32_t unit);
/* Forgets a unit, unless another holds it. */
void ir_drop_unit(IrScopes *s, uint32_t unit);
/* Reads all that is stale, and drops the units that were not met again. */
void ir_read_stale(IrScopes *s);
/* Frees the links of a chain from `first` up to `end`. */
void ir_forget_uses(IrScopes *s, uint32_t first, uint32_t end);
uint32_t ir_add_mark(IrScopes *s, IrUse mark);
void ir_grow_uses(IrScopes *s);

/* Until it is linked, a use's `binding` is the scope that it declares in or forwards to. */
static inline void ir_add_use(IrScopes *s, IrOccurrence occurrence, IrAtom name, IrScopeId scope,
                              IrScopeId target) {
    uint32_t index = s->free_use;
    if (index) s->free_use = s->uses.items[index].next_in_unit;
    else index = s->uses.count++;
    IrUse *use = &s->uses.items[index];
    use->node = occurrence.node;
    use->name = name;
    use->scope = scope;
    use->binding = target;
    use->next_in_unit = s->collected.first;
    use->field = occurrence.field;
    use->flags = occurrence.flags;
    use->kind = occurrence.kind;
    use->spaces = occurrence.spaces ? occurrence.spaces : 1;
    s->collected.first = index;
    if (occurrence.flags != IR_PINS) *ir_entry(s, occurrence.node) = index | IR_IS_USE;
    if (IR_UNLIKELY(s->uses.count == s->uses.capacity)) ir_grow_uses(s);
}

/* visit.c */
void ir_plan_visits(IrScopes *s);
void ir_visit_now(IrScopes *s, IrPending visit, unsigned depth);

/* pieces.c */
/* Makes the visits that were put off, but for the first `kept`. */
void ir_visit_pending(IrScopes *s, uint32_t kept, unsigned depth);
/* Forgets what a piece holds; false if `node` is none. */
bool ir_forget_piece(IrScopes *s, IrId node);
void ir_forget_mark(IrScopes *s, uint32_t mark);
/* The unit in which `node` can be read on its own; 0 if it cannot, or has been. */
uint32_t ir_unit_for_piece(IrScopes *s, IrId node);
void ir_read_piece(IrScopes *s, IrId node);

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
/* Puts new uses in their bindings, and resolves again those that a name's coming or going concerns.
 */
void ir_link_uses(IrScopes *s, IrCollected collected);
void ir_unlink_use(IrScopes *s, uint32_t index);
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
