/* Copying and comparing subtrees, to any depth. */
#ifndef IR_IR_COPY_H
#define IR_IR_COPY_H

#include "ir/tree.h"

/* A draft that is a copy of `id`, text and all. It borrows nothing. */
IrId ir_copy(IrTree *tree, IrId id);

/* The same for a node that nothing will print, such as a snippet's: it keeps its place, and is not
 * marked as a copy. */
IrId ir_instantiate(IrTree *tree, IrId id);

/* Whether `id` was made by ir_copy(), alone or as a part of something. */
bool ir_is_copied(const IrTree *tree, IrId id);

/* Whether two subtrees mean the same: derived fields and layout are not compared. If they do not,
 * and `where` is not null, it is set to the first pair of nodes that differ. */
bool ir_equals(IrTree *tree, IrId a, IrId b, IrId where[2]);
/* Whether the scalars of two nodes of one type are equal in one field. */
bool ir_values_equal(IrTree *tree, IrId a, IrId b, const IrField *field);

#endif
