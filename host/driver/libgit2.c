#include "driver/libgit2.h"

#include "driver/libgit2_memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>

IrGit ir_git;
static char failure[256];

static void load_once() {
    void *library = dlopen(IR_LIBGIT2, RTLD_LAZY);
    /* glibc may then still hold its loader's lock, and exit() would wait for that. */
    if (!library && errno == ENOMEM) ir_out_of_memory();
    if (!library) {
        snprintf(failure, sizeof failure, "%s", dlerror());
        return;
    }
#define FIND(name) *(void **)&ir_git.name = dlsym(library, "git_" #name);
    IR_GIT_FUNCTIONS(FIND)
    ir_git.libgit2_opts(GIT_OPT_SET_ALLOCATOR, &ir_git_allocator);
    if (ir_git.libgit2_init() < 0)
        snprintf(failure, sizeof failure, "it cannot start: %s", strerror(errno));
    /* Only ignore rules are read: nothing is run, and no matter how objects and refs are stored. */
    static const char *const extensions[] = {
        "compatobjectformat", "objectformat",      "partialclone",  "preciousobjects",
        "refstorage",         "relativeworktrees", "worktreeconfig"};
    ir_git.libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    ir_git.libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, IR_COUNT(extensions));
}

bool ir_git_load(IrError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return !failure[0] ||
           ir_fail(error, (IrSpan){}, "diffs and ignore rules need libgit2: %s", failure);
}

bool ir_git_fail(IrError *error, const char *what) {
    const git_error *last = ir_git.error_last();
    return ir_fail(error, (IrSpan){}, "cannot %s: %.300s", what,
                   last ? last->message : "libgit2 failed");
}
