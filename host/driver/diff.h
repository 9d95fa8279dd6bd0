/* Diffs. */
#ifndef IR_DRIVER_DIFF_H
#define IR_DRIVER_DIFF_H

#include "base/error.h"

/* Adds a patch that `git apply` takes. */
bool ir_diff(IrBuffer *out, const char *path, IrText before, IrText after, bool colour,
             IrError *error);

#endif
