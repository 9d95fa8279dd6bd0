/* What follows from the effect table: the effects of an operation with regions, aliasing, and the
 * two clean-ups that run once for every operation of a file. */
#ifndef IR_LANG_MLIR_EFFECTS_H
#define IR_LANG_MLIR_EFFECTS_H

#include "lang/mlir/operations.h"

/* The memory that a value refers to, or else a resource with a name. */
typedef struct {
    bool writes;
    IrId value;
    IrAtom name;
} MlirTouch;

typedef IR_VEC(MlirTouch) MlirTouches;

/* An operand that `op` lacks gives neither a value nor a name. */
MlirTouch mlir_touch_of(const IrTree *tree, IrId op, MlirAccess access);
/* The MLIR_EFFECTS of an operation and all that it runs. Appends to `touches`, unless that
 * is null. */
unsigned mlir_effects(IrTree *tree, IrId op, MlirTouches *touches);

/* A region of several blocks may loop for ever. */
static inline unsigned mlir_effects_of_branching(const IrTree *tree, IrId region) {
    return ir_next(tree, MLIR(Region, tree, region)->blocks) ? MLIR_TRAP : 0;
}

/* Whether a value is new memory that only reads and writes use, so that nothing else can
 * reach it. */
bool mlir_is_private(IrTree *tree, IrId value);
bool mlir_may_alias(IrTree *tree, IrId a, IrId b);

/* sweep.c. Whether an operation is unused, and has no effect but to read or allocate. */
bool mlir_is_dead(IrTree *tree, IrId op);

/* These return how many operations they removed, under a File or an operation. */

/* sweep.c. Removes all that is dead. */
uint32_t mlir_sweep(IrTree *tree, IrId root);
/* share.c. Replaces each operation whose results an earlier one gives too. */
uint32_t mlir_share(IrTree *tree, IrId root);

#endif
