/* The dominator tree of a region's blocks. */
#ifndef IR_LANG_MLIR_DOMINANCE_H
#define IR_LANG_MLIR_DOMINANCE_H

#include "lang/mlir/nodes.h"

typedef struct {
    IrId block;
    uint32_t depth; /* how many other blocks dominate it */
} MlirDominated;

typedef IR_VEC(MlirDominated) MlirBlockOrder;

/* Appends the blocks that can be reached: each is followed at once by all that it dominates. */
void mlir_order_blocks(const IrTree *tree, IrId region, MlirBlockOrder *out);

#endif
