/* The check that makes a printer's fault an error instead of wrong code. */
#ifndef IR_PRINT_CHECK_H
#define IR_PRINT_CHECK_H

#include "ir/tree.h"

/* Adds `text`, which was printed from `root`, to the tree's sources. Null on error. */
IrSource *ir_output_source(IrTree *tree, IrId root, IrText text, IrError *error);

/* Parses `text`, which was printed from `root`, and fails unless it gives an equal tree. */
bool ir_check_output(IrTree *tree, IrId root, IrText text, IrError *error);

#endif
