/* What git ignores. */
#ifndef IR_DRIVER_IGNORES_H
#define IR_DRIVER_IGNORES_H

#include "base/error.h"

typedef struct IrIgnores IrIgnores;

/* The rules of the repository that `folder` is in. Sets `*out` to null if it is in none. */
bool ir_ignores_open(const char *folder, IrIgnores **out, IrError *error);
/* `path` is relative to that folder, and a folder's ends in a slash. Ask of a folder before
 * what is in it. */
bool ir_is_ignored(IrIgnores *ignores, const char *path);
void ir_ignores_free(IrIgnores *ignores);

#endif
