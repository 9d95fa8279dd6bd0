/* Use-def chains. Each Value and Block heads a ring of all the references that were ever pointed at
 * it. One counts as a use only while it is in the file's tree or in its target's, so operations
 * are removed, put back and built on the side with no bookkeeping.
 *
 * A definition's `mark` is scratch space for one algorithm at a time, and is 0 between them. */
#ifndef IR_LANG_MLIR_USES_H
#define IR_LANG_MLIR_USES_H

#include "lang/mlir/nodes.h"

/* Points a reference that is in no ring at `target`. */
static inline void mlir_link_use(IrTree *tree, IrId use, IrId target) {
    MlirOperand *self = MLIR(Operand, tree, use);
    IrId *first = &MLIR(Value, tree, target)->uses;
    self->target = target;
    if (!*first) *first = self->prev_use = use;
    self->next_use = *first;
    self->prev_use = MLIR(Operand, tree, *first)->prev_use;
    MLIR(Operand, tree, self->prev_use)->next_use = use;
    MLIR(Operand, tree, *first)->prev_use = use;
}

/* The first use, and the next; 0 after the last. */
IrId mlir_first_use(IrTree *tree, IrId target);
IrId mlir_next_use(const IrTree *tree, IrId use);

#define MLIR_EACH_USE(use, tree, target) \
    for (IrId use = mlir_first_use(tree, target); use; (use) = mlir_next_use(tree, use))

void mlir_retarget(IrTree *tree, IrId use, IrId target);
void mlir_replace_uses(IrTree *tree, IrId old, IrId fresh);
/* Has the printer write each use again; or, if the type changed, each operation that has one. */
void mlir_touch_uses(IrTree *tree, IrId target, bool is_retyped);

/* edits.c. The language's hooks: see ir/language.h. */
bool mlir_splice(IrTree *tree, IrId parent, unsigned field, IrItems old, IrId next, IrItems items,
                 IrError *error);
void mlir_copied(IrTree *tree, IrId copy);
/* Takes an attached node out of its list, whether it is used or not. */
void mlir_erase(IrTree *tree, IrId id);
/* Moves an operation or a block into a list, before `next` or last. Its uses stay as they are. */
bool mlir_move(IrTree *tree, IrId id, IrId parent, IrId next, IrError *error);

#endif
