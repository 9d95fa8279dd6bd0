/* Whether one operation is valid. verify.c applies these to a whole tree, and adds dominance. */
#ifndef IR_LANG_MLIR_VALIDITY_H
#define IR_LANG_MLIR_VALIDITY_H

#include "lang/mlir/format.h"

/* fit.c. The numbers and types of operands and results that its format demands. */
bool mlir_check_format(IrTree *tree, IrId op, IrError *error);

/* typing.c. The attributes that its format demands, the types that arith and math take, and the
 * number of indices into a memref. */
bool mlir_check_alone(IrTree *tree, IrId op, IrError *error);

/* relations.c. Terminators, branches, calls and symbols. `symbols` is a cache, at first empty, that
 * holds until the tree is edited. */
bool mlir_check_relations(IrTree *tree, IrId op, IrMap *symbols, IrError *error);
/* If a function was removed, or its name or type may have changed: every call under `root`. */
bool mlir_check_callers(IrTree *tree, IrId root, IrMap *symbols, IrError *error);

#endif
