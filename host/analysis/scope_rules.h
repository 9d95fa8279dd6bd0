/* What a language says about its names: which nodes open scopes, declare names and use them.
 *
 * The order of calls does not matter, since names are resolved when all has been read. An edit has
 * a subtree read again: that of the nearest node that stands alone. */
#ifndef IR_ANALYSIS_SCOPE_RULES_H
#define IR_ANALYSIS_SCOPE_RULES_H

#include "analysis/scopes.h"

/* Options of a scope. */
enum {
    IR_SCOPE_OPAQUE = 1 << 0,  /* only its own code sees its names, as in a Python class */
    IR_SCOPE_EARLY = 1 << 1,   /* of its parent's names it sees only those declared IR_EARLY */
    IR_SCOPE_DYNAMIC = 1 << 2, /* see `is_dynamic` */
    IR_SCOPE_OWN = 1 << 3,     /* means what the language likes */
};

/* One occurrence of a name. */
typedef struct {
    IrId node;
    uint8_t field;  /* of `node`, that holds the name */
    uint8_t flags;  /* see IrUse */
    uint8_t kind;   /* of a declaration: an index into `binding_kinds` */
    uint8_t spaces; /* a bit for each namespace that it declares or may mean; 0 is the first */
    IrAtom name;    /* if it is not just what the field holds */
} IrOccurrence;

typedef struct {
    IrTree *tree;
    IrScopes *scopes;
    IrScopeId scope; /* that the node being visited is in */
    unsigned depth;  /* of the visits that are under way */
} IrCollector;

/* A kind with two children, of which one is a mere word unless the flag `computed` is on: `a.b`. */
typedef struct {
    uint8_t computed, other_child; /* both are fields */
} IrKeyedKind;

typedef struct IrScopeRules {
    const char *const *scope_kinds, *const *binding_kinds;
    /* Opens the scope of a root, which may be of any type, and schedules what is in it. */
    void (*open)(IrCollector *collector, IrId root);
    /* By kind: whether `visit` is called. The children of other nodes are scheduled with role 0. */
    const bool *visited;
    /* Returns true if it has scheduled what it wants of the node's children. */
    bool (*visit)(IrCollector *collector, IrId node, unsigned role);
    /* These may be null. Whether a child of a visited kind can come, change or go with no more than
     * itself being read, as all others can: it has role 0 in the collector's scope, and nothing
     * else depends on it. `child` is 0 for one that went. */
    bool (*stands_alone)(const IrCollector *collector, IrId parent, const IrField *field,
                         IrId child);
    /* Whether an occurrence (or, for 0, anything) may have this name; */
    bool (*check_name)(IrTree *tree, const IrSchema *schema, IrId node, IrAtom name,
                       IrError *error);
    /* and any edit that a declaration needs first, so that what others see keeps its name. */
    void (*before_rename)(IrTree *tree, IrId declaration);
    /* And any edit that must follow, to what holds the name but is no occurrence. */
    void (*after_rename)(IrTree *tree, IrId declaration, IrAtom old_name);
    /* Whether a name used in a scope that is IR_SCOPE_DYNAMIC may now mean something that no node
     * shows, as under `with`. */
    bool (*is_dynamic)(IrScopes *scopes, IrTree *tree, IrScopeId scope);
    /* A name that may mean the binding, or may not, by the order in which things run; or 0. */
    IrId (*find_doubt)(IrScopes *scopes, IrTree *tree, IrBindingId binding);
    const char *builtins; /* names that need no declaration, separated by spaces; or null */
    /* Whether what is noted of a node may depend on the names of others, so that a rename must be
     * read like any edit. */
    bool rereads_renamed;
    /* Whether declarations outside the first space are a binding of their own, beside one of that
     * name in it. */
    bool has_twins;
    bool needs_file; /* a root of any type but the first has no scopes */
    /* Common nodes are spared their visit when their role is 0. One of the kind `plain_name` that
     * has no children reads the name in its first field, unless that is the word `special_name`. */
    unsigned plain_name, special_name;
    const IrKeyedKind *keyed; /* by kind; may be null */
} IrScopeRules;

/* The scope that `node` opens inside `parent`. A node may open one of each kind. node:scope() gives
 * the last that it opened. */
IrScopeId ir_scope_open(IrCollector *collector, IrId node, IrScopeId parent, unsigned kind,
                        unsigned options);
/* Has one node, or a chain of nodes that may be empty, visited in a scope. The role is the
 * language's own. The visit may come at once, so a pointer to a scope does not last past these. */
void ir_scope_schedule_one(IrCollector *collector, IrId node, IrScopeId scope, unsigned role);
void ir_scope_schedule(IrCollector *collector, IrId first, IrScopeId scope, unsigned role);
void ir_scope_schedule_children(IrCollector *collector, IrId node, IrScopeId scope); /* role 0 */

/* For the two below. An occurrence that is passed whole is written in bytes and read in words,
 * which stalls the processor: a fifteenth of the analysis of Python. */
void ir_scope_note(IrCollector *collector, IrId node, IrAtom name, IrScopeId owner, unsigned field,
                   unsigned flags, unsigned kind, unsigned spaces);

/* A use in the current scope, or a declaration there of a name that belongs to `owner`. */
static inline void ir_scope_use(IrCollector *collector, IrOccurrence it) {
    ir_scope_note(collector, it.node, it.name, 0, it.field, it.flags, it.kind, it.spaces);
}

static inline void ir_scope_declare(IrCollector *collector, IrOccurrence it, IrScopeId owner) {
    ir_scope_note(collector, it.node, it.name, owner, it.field, it.flags | IR_DECLARES, it.kind,
                  it.spaces);
}

/* Makes the name, in the current scope, mean what it does in `target`. If that is the outermost
 * scope, declarations go there, as after Python's `global`; otherwise they are only writes. */
void ir_scope_forward(IrCollector *collector, IrOccurrence occurrence, IrScopeId target);
/* Notes that code made at run time can see every name from here, as `eval` can. */
void ir_scope_expose(IrCollector *collector, IrId node);

#endif
