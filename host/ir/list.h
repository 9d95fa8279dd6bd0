/* Lists by position. A list is a chain, so that edits beside a node take O(1). A long one gets an
 * index when it is first asked for its length or its Nth item, which makes loops over it linear,
 * and any other order of reads and edits nearly so. */
#ifndef IR_IR_LIST_H
#define IR_IR_LIST_H

#include "ir/tree.h"

uint32_t ir_list_count(IrTree *tree, IrId owner, unsigned field);
/* The item at `position`, from 0, or 0 past the end. */
IrId ir_list_at(IrTree *tree, IrId owner, unsigned field, uint32_t position);

/* The neighbours of `item` in its own field, which for an interleaved list may lie further off. */
IrId ir_list_next(const IrTree *tree, IrId item);
IrId ir_list_prev(const IrTree *tree, IrId item);

/* For two items of one chain. */
bool ir_precedes(const IrTree *tree, IrId a, IrId b);

/* Has the items of IR_ZIPPED lists take turns again after edits. */
void ir_list_zip(IrTree *tree, IrId owner);

/* For edit.c, to keep the index right. */
void ir_list_added(IrTree *tree, IrId item);
void ir_list_removing(IrTree *tree, IrId item);
void ir_list_exchanging(IrTree *tree, IrId item, IrId fresh);
/* For code that has linked a list's items itself. */
void ir_list_forget(IrTree *tree, IrId owner, unsigned field);

#endif
