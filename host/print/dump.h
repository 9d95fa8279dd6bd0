/* A tree written out for people or programs, with nothing left to know about its language. */
#ifndef IR_PRINT_DUMP_H
#define IR_PRINT_DUMP_H

#include "ir/tree.h"

/* One line for each node: its field, type, line and column, and the values that it has. */
void ir_dump_tree(IrTree *tree, IrId root, IrBuffer *out);
/* `{"type": ..., "fields": {...}, "span": [from, to]}`, with byte offsets; new nodes have
 * no span. */
void ir_dump_json(IrTree *tree, IrId root, IrBuffer *out);

#endif
