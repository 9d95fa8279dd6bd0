/* What types.c, which works out the types of expressions, shares with shapes.c, which reads and
 * builds the nodes of types. */
#ifndef IR_LANG_FIRRTL_TYPING_H
#define IR_LANG_FIRRTL_TYPING_H

#include "lang/firrtl/analysis.h"

/* An expression whose operands are being typed. */
typedef struct {
    IrId node, operand; /* the next one, or 0 */
    uint32_t first_type;
} FirTypeFrame;

/* Remembers the types of declarations, and what they were worked out from, until an edit concerns
 * that. */
typedef struct {
    IrTree *tree;
    IrScopes *scopes;
    IrId circuit; /* of the node that is asked about; it may be 0 */
    unsigned version;
    uint32_t changes; /* how many of the tree's it has caught up with */
    IrMap known_at;   /* declaration -> index into `known`, plus 1 */
    IR_VEC(FirType) known;
    IrMap consulted;   /* (0, declaration) and (name, 0) */
    IrMap field_hints; /* (bundle, name) -> the item that had that name */
    bool is_endless; /* the type that is being rebuilt is too deep, as an alias inside itself is */
    IR_VEC(FirTypeFrame) frames;
    IR_VEC(FirType) operands;
} FirTyper;

/* types.c. fir_look_up(), noted as consulted. */
IrId fir_consult(FirTyper *t, IrId from, IrAtom name, unsigned spaces);

/* shapes.c */
FirType fir_read_type(FirTyper *t, IrId type);
IrId fir_build_type(FirTyper *t, IrId like, FirType type);
/* The type of a field, and whether it is flipped. */
FirType fir_field_type(FirTyper *t, FirType bundle, IrAtom name, bool *flipped);
/* The type of a choice between two values. */
FirType fir_merge_types(FirTyper *t, IrId like, FirType a, FirType b);
FirType fir_memory_type(FirTyper *t, IrId memory);
/* A vector, a probe or a list of `inner`. */
FirType fir_type_around(FirTyper *t, IrId like, FirKind kind, FirType inner, IrAtom size);
bool fir_has_no_flip(FirTyper *t, FirType type);

#endif
