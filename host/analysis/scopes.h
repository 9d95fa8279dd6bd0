/* Scopes and bindings. They are worked out when first asked for, and brought up to date with the
 * tree's edits by each ir_scopes(). Their ids stay valid until the tree is rewound; 0 is "none". */
#ifndef IR_ANALYSIS_SCOPES_H
#define IR_ANALYSIS_SCOPES_H

#include "ir/language.h"

typedef uint32_t IrScopeId, IrBindingId;
typedef struct IrScopes IrScopes;

typedef struct {
    IrId node;
    IrScopeId parent, outermost;
    IrBindingId first_binding; /* of a chain that holds names with no declaration too */
    uint32_t binding_count;
    uint32_t reading; /* the last that opened it */
    uint8_t kind, options;
    uint64_t filter; /* a bit for each name that it may have */
} IrScope;

typedef struct {
    IrAtom name;
    IrScopeId scope, forward;
    IrBindingId next; /* in its scope */
    /* One of the same name and scope, in other spaces, which is found only through this one. */
    IrBindingId twin;
    uint32_t first_use, first_declaration;
    uint32_t version;   /* of its list of uses */
    uint8_t spaces;     /* that are declared; 0: none, so the uses are of a free name */
    uint8_t flags_seen; /* of all the uses that it has had */
    bool is_early, is_altered;
} IrBinding;

enum {
    IR_DECLARES = 1 << 0,
    IR_READS = 1 << 1,
    IR_WRITES = 1 << 2,
    IR_EARLY = 1 << 3,    /* see IR_SCOPE_EARLY */
    IR_PINS = 1 << 4,     /* the binding is used in a way that no node shows */
    IR_FORWARDS = 1 << 5, /* see ir_scope_forward() */
    IR_JOINS = 1 << 6,    /* it stands for all that its name means, so that has no twin */
};

typedef struct {
    IrId node;
    IrAtom name;
    IrScopeId scope; /* where it stands */
    IrBindingId binding;
    uint32_t next, prev; /* in its binding's list */
    uint32_t earlier;    /* the use that was collected before it */
    uint8_t field, flags, kind, spaces;
} IrUse;

/* The analysis for the language of `node`, up to date; null, with `error` set, if it has none. */
IrScopes *ir_scopes(IrTree *tree, IrId node, IrError *error);

/* These pointers last until the next call of another function here. */
const IrScope *ir_scope(const IrScopes *scopes, IrScopeId id);
const IrBinding *ir_binding(const IrScopes *scopes, IrBindingId id);

/* The scope that `node` opens, or else is in; 0 for a draft. */
IrScopeId ir_scope_of(IrScopes *scopes, IrId node);
/* The occurrence that `node` is, or null. */
const IrUse *ir_use_of(IrScopes *scopes, IrId node);
/* What a node or a name means; 0 if nothing declares it. */
IrBindingId ir_binding_of(IrScopes *scopes, IrId node);
IrBindingId ir_scope_lookup(const IrScopes *scopes, IrScopeId scope, IrAtom name);
/* Whether the tree of `scope` uses the name where nothing declares it. `out`, unless it is null,
 * gets the nodes that do. */
bool ir_scope_mentions(const IrScopes *scopes, IrScopeId scope, IrAtom name, IrIds *out);
bool ir_scopes_have_builtin(const IrScopes *scopes, IrAtom name);

const char *ir_scope_kind(const IrScopes *scopes, IrScopeId id);
const char *ir_binding_kind(IrScopes *scopes, IrBindingId id);

typedef enum { IR_DECLARATIONS, IR_REFERENCES, IR_ALL_WRITES, IR_UNRESOLVED } IrUseSet;

/* Appends the nodes, in no order; ir_sort_by_location() gives them one. */
void ir_binding_nodes(const IrScopes *scopes, IrBindingId id, IrUseSet set, IrIds *out);
void ir_sort_by_location(const IrTree *tree, IrIds *nodes);
/* Whether some node reads it, even one that also declares it. */
bool ir_binding_is_read(IrScopes *scopes, IrBindingId id);
/* The first node that declares it, or 0. */
IrId ir_binding_declaration(IrScopes *scopes, IrBindingId id);
/* The one node that declares it in these namespaces; 0 if there are none or several. */
IrId ir_only_declaration(const IrScopes *scopes, IrBindingId id, unsigned spaces);

/* Whether code made at run time can see the scope's names. */
bool ir_scope_is_exposed(IrScopes *scopes, IrScopeId id);
/* Whether the binding may be used where no node shows it. If so, `why` says how. */
bool ir_binding_is_pinned(IrScopes *scopes, IrBindingId id, IrError *why);

/* Fails if the new name would change what any name means. */
bool ir_binding_check_rename(IrScopes *scopes, IrBindingId id, IrAtom name, IrError *error);
bool ir_binding_rename(IrScopes *scopes, IrBindingId id, IrAtom name, IrError *error);
/* `prefix`, or `prefix_N`: a name that the tree does not use and that was not given before. */
IrAtom ir_scopes_fresh(IrScopes *scopes, IrText prefix, IrError *error);

#endif
