/* libgit2 takes longer to load than a small file takes to rewrite, so it is loaded on first use. */
#ifndef IR_DRIVER_LIBGIT2_H
#define IR_DRIVER_LIBGIT2_H

#include "base/error.h"

#include <git2.h>

/* clang-format off */
#define IR_GIT_FUNCTIONS(X) \
    X(libgit2_init) X(libgit2_opts) X(error_last) X(repository_open) X(repository_free) \
    X(ignore_path_is_ignored) X(ignore_add_rule) X(ignore_clear_internal_rules) \
    X(patch_from_buffers) X(patch_print) X(patch_free)
/* clang-format on */

typedef struct {
#define DECLARE(name) typeof(git_##name) *name;
    IR_GIT_FUNCTIONS(DECLARE)
#undef DECLARE
} IrGit;

/* Its functions, once ir_git_load() has succeeded. */
extern IrGit ir_git;

bool ir_git_load(IrError *error);
/* Fails with "cannot WHAT" and the library's last message. */
bool ir_git_fail(IrError *error, const char *what);

#endif
