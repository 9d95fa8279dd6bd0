/* Ignore rules and diffs, from libgit2. It takes longer to load than a small file takes to rewrite,
 * so it is loaded on first use. */
#ifndef IR_DRIVER_GIT_H
#define IR_DRIVER_GIT_H

#include "base/error.h"

typedef struct IrIgnores IrIgnores;

/* The rules of the repository that `folder` is in. Sets `*out` to NULL if it is in none. */
bool ir_ignores_open(const char *folder, IrIgnores **out, IrError *error);
/* `path` is relative to that folder. */
bool ir_is_ignored(IrIgnores *ignores, const char *path);
void ir_ignores_free(IrIgnores *ignores);

/* Adds a patch that `git apply` takes. */
bool ir_diff(IrBuffer *out, const char *path, IrText before, IrText after, bool colour,
             IrError *error);

#endif
