#include "driver/git.h"

#include "driver/git_memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <git2.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(libgit2_init) X(libgit2_opts) X(error_last) X(repository_open) X(repository_free) \
    X(ignore_path_is_ignored) X(patch_from_buffers) X(patch_print) X(patch_free)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(git_##name) *name;
    FUNCTIONS(DECLARE)
    char failure[256];
} git;

static void load_once(void) {
    void *library = dlopen(IR_LIBGIT2, RTLD_LAZY);
    /* glibc may then still hold its loader's lock, and exit() would wait for that. */
    if (!library && errno == ENOMEM) ir_out_of_memory();
    if (!library) {
        snprintf(git.failure, sizeof git.failure, "%s", dlerror());
        return;
    }
#define FIND(name) *(void **)&git.name = dlsym(library, "git_" #name);
    FUNCTIONS(FIND)
    git.libgit2_opts(GIT_OPT_SET_ALLOCATOR, &ir_git_allocator);
    if (git.libgit2_init() < 0)
        snprintf(git.failure, sizeof git.failure, "it cannot start: %s", strerror(errno));
    /* Only ignore rules are read: nothing is run, and no matter how objects and refs are stored. */
    static const char *const extensions[] = {
        "compatobjectformat", "objectformat",      "partialclone",  "preciousobjects",
        "refstorage",         "relativeworktrees", "worktreeconfig"};
    git.libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    git.libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, IR_COUNT(extensions));
}

static bool load(IrError *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return !git.failure[0] ||
           ir_fail(error, (IrSpan){0}, "diffs and ignore rules need libgit2: %s", git.failure);
}

static bool fail(IrError *error, const char *what) {
    const git_error *last = git.error_last();
    return ir_fail(error, (IrSpan){0}, "cannot %s: %.300s", what,
                   last ? last->message : "libgit2 failed");
}

struct IrIgnores {
    git_repository *repository;
    IrBuffer path; /* from the top of the repository; it starts with the folder's */
    size_t folder_length;
};

/* The length of the start of `absolute` that is the top of a repository, or SIZE_MAX. */
static size_t find_top(const char *absolute) {
    IrBuffer probe = {0};
    size_t length = strlen(absolute);
    for (; length != SIZE_MAX; length--) {
        if (absolute[length] && absolute[length] != '/') continue;
        probe.length = 0;
        ir_buffer_format(&probe, "%.*s/.git", (int)length, absolute);
        if (access(probe.data, F_OK) == 0) break;
    }
    ir_buffer_free(&probe);
    return length;
}

bool ir_ignores_open(const char *folder, IrIgnores **out, IrError *error) {
    char *absolute = realpath(folder, NULL);
    *out = NULL;
    if (!absolute) /* A repository above a folder that may not be searched is out of reach. */
        return errno == EACCES ||
               ir_fail(error, (IrSpan){0}, "%.300s: %s", folder, strerror(errno));
    size_t top = find_top(absolute);
    bool opened = true;
    if (top != SIZE_MAX) {
        IrIgnores *ignores = ir_alloc(sizeof *ignores);
        if (absolute[top]) ir_buffer_format(&ignores->path, "%s/", absolute + top + 1);
        ignores->folder_length = ignores->path.length;
        absolute[IR_MAX(top, 1)] = '\0';
        opened = load(error) && (git.repository_open(&ignores->repository, absolute) == 0 ||
                                 fail(error, "read the ignore rules"));
        /* A folder that is named outright is wanted even if git ignores it. */
        if (opened && !(ignores->folder_length && ir_is_ignored(ignores, ""))) *out = ignores;
        else ir_ignores_free(ignores);
    }
    free(absolute);
    return opened;
}

bool ir_is_ignored(IrIgnores *ignores, const char *path) {
    int ignored = 0;
    ignores->path.length = ignores->folder_length;
    ir_buffer_string(&ignores->path, path);
    return git.ignore_path_is_ignored(&ignored, ignores->repository,
                                      ir_buffer_view(&ignores->path).data) == 0 &&
           ignored;
}

void ir_ignores_free(IrIgnores *ignores) {
    if (!ignores) return;
    if (ignores->repository) git.repository_free(ignores->repository);
    ir_buffer_free(&ignores->path);
    free(ignores);
}

typedef struct {
    IrBuffer *out;
    bool colour;
} Patch;

static int add_line(const git_diff_delta *delta, const git_diff_hunk *hunk,
                    const git_diff_line *line, void *data) {
    (void)delta, (void)hunk;
    const Patch *patch = data;
    IrText text = {line->content, line->content_len};
    const char *colour = line->origin == GIT_DIFF_LINE_ADDITION   ? "32"
                         : line->origin == GIT_DIFF_LINE_DELETION ? "31"
                         : line->origin == GIT_DIFF_LINE_HUNK_HDR ? "36"
                         : line->origin == GIT_DIFF_LINE_FILE_HDR ? "1"
                                                                  : "0";
    /* The header's `index` line would give the file a mode that it may not have. */
    const char *names =
        line->origin == GIT_DIFF_LINE_FILE_HDR ? memmem(text.data, text.length, "\n--- ", 5) : NULL;
    if (names) text = (IrText){names + 1, text.length - (size_t)(names + 1 - text.data)};
    if (patch->colour) ir_buffer_format(patch->out, "\033[%sm", colour);
    if (strchr("+- ", line->origin)) ir_buffer_char(patch->out, line->origin);
    ir_buffer_text(patch->out, text);
    if (patch->colour) ir_buffer_string(patch->out, "\033[0m");
    return 0;
}

bool ir_diff(IrBuffer *out, const char *path, IrText before, IrText after, bool colour,
             IrError *error) {
    if (!load(error)) return false;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT;
    git_patch *patch = NULL;
    bool done = git.patch_from_buffers(&patch, before.data, before.length, path, after.data,
                                       after.length, path, &options) == 0 &&
                git.patch_print(patch, add_line, &(Patch){out, colour}) == 0;
    git.patch_free(patch);
    return done || fail(error, "make the diff");
}
