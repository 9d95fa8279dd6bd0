/* What transforms ask about a circuit: names, types, flows, constants, and the targets of
 * annotations. Every answer is right for the tree as it is at the time. */
#ifndef IR_LANG_FIRRTL_ANALYSIS_H
#define IR_LANG_FIRRTL_ANALYSIS_H

#include "analysis/scopes.h"
#include "lang/firrtl/nodes.h"

/* The details of this language's attachments to a tree. */
enum { FIR_KEY_TYPES = 'f' << 8, FIR_KEY_RENAMES, FIR_KEY_PORTS };

/* scopes.c. A circuit's scope has its modules and type aliases, and a module's all the rest. */
enum { FIR_COMPONENTS = 1 << 0, FIR_MODULES = 1 << 1, FIR_ALIASES = 1 << 2 };

extern const struct IrScopeRules fir_scope_rules;

/* The analysis, up to date. `any` is some FIRRTL node. */
IrScopes *fir_scopes(IrTree *tree, IrId any);
/* The declaration of `name` among `spaces`, as seen from `from`; 0 if it has none, or several. */
IrId fir_look_up(IrScopes *scopes, IrId from, IrAtom name, unsigned spaces);
/* That of the name that a reference, or a part of one, starts with. */
IrId fir_declaration_of(IrTree *tree, IrScopes *scopes, IrId reference);
/* Whether `id` gives a name to a port or to something in a module's body. */
bool fir_declares_component(const IrTree *tree, IrId id);

/* types.c. A type, with aliases and `const` looked through. */
enum { FIR_UNKNOWN_WIDTH = -1 };

typedef struct {
    FirKind kind;  /* of a Type */
    int64_t width; /* of a ground type */
    IrId node;     /* that spells it, or 0; for an instance's bundle, the module */
} FirType;

#define FIR_NO_TYPE ((FirType){FIR_UnknownType, FIR_UNKNOWN_WIDTH, 0})

static inline bool fir_is_integer(FirType type) {
    return type.kind == FIR_UIntType || type.kind == FIR_SIntType;
}

/* The type of an expression, a declaration or a type. */
FirType fir_type_of(IrTree *tree, IrId id);
/* A node for it: the one that declares it, or a draft. `from` is what it was asked about. */
IrId fir_type_node(IrTree *tree, IrId from, FirType type);
/* Whether it is known to have no flipped field. */
bool fir_is_passive(IrTree *tree, IrId from, FirType type);

typedef enum { FIR_SOURCE, FIR_SINK, FIR_DUPLEX, FIR_UNKNOWN_FLOW } FirFlow;

FirFlow fir_flow_of(IrTree *tree, IrId expression);

/* shapes.c. An IntWidth, or an UnknownWidth. */
IrId fir_draft_width(IrTree *tree, IrId like, int64_t width);

/* operations.c */
FirType fir_literal_type(IrTree *tree, IrId literal);
/* The result of a DoPrim whose arguments have these types. */
FirType fir_operation_type(IrTree *tree, IrId id, const FirType *args, uint32_t count,
                           unsigned version);

/* constants.c. A literal for a DoPrim of literals; 0 for anything else, or if it has no
 * one value. */
IrId fir_evaluate(IrTree *tree, IrId id);

/* renames.c, for the scope rules. */
bool fir_check_rename(IrTree *tree, const IrSchema *schema, IrId id, IrAtom name, IrError *error);
void fir_before_rename(IrTree *tree, IrId declaration);
void fir_after_rename(IrTree *tree, IrId declaration, IrAtom old_name);

/* targets.c */
/* Notes a `path("...")`, whose target must follow renames too. */
void fir_note_path(IrTree *tree, IrId path);
/* Has targets follow a declaration that has just been renamed. */
void fir_follow_rename(IrTree *tree, IrId declaration, IrAtom old_name);
IrAtom fir_current_annotations(IrTree *tree, IrId circuit);
void fir_copied(IrTree *tree, IrId copy);
/* Appends `json`, written for the circuit as it was read, with the names that it has now. */
void fir_retarget(IrTree *tree, IrId circuit, IrText json, IrBuffer *out);
/* Appends each declaration that is named by the circuit's annotations and paths, or by `json`. */
void fir_find_targeted(IrTree *tree, IrId circuit, IrText json, IrIds *out);

#endif
