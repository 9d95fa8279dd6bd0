/* What the schema demands of a tree. Edits check each step; ir_verify() checks a whole tree. */
#ifndef IR_IR_VERIFY_H
#define IR_IR_VERIFY_H

#include "ir/tree.h"

bool ir_check_child(const IrTree *tree, IrId parent, const IrField *field, IrId item,
                    IrError *error);
bool ir_check_value(const IrTree *tree, IrId id, const IrField *field, IrAtom value,
                    IrError *error);

/* Checks the types, values and links of every node under `root`. */
bool ir_verify(IrTree *tree, IrId root, IrError *error);

#endif
