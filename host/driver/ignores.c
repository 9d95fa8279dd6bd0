#include "driver/ignores.h"

#include "driver/libgit2.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct IrIgnores {
    git_repository *repository;
    IrBuffer path;        /* absolute, to what was last asked about */
    size_t top_length;    /* of its part up to the top of the repository, with the slash */
    size_t folder_length; /* the same, up to the folder */
    IrBuffer own_rules;   /* for the folders that were taken back */
};

/* The length of the start of `absolute` that is the top of a repository, or SIZE_MAX. */
static size_t find_top(const char *absolute) {
    IrBuffer probe = {};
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

static bool ask(const IrIgnores *ignores, const char *path) {
    int ignored = 0;
    return ir_git.ignore_path_is_ignored(&ignored, ignores->repository, path) == 0 && ignored;
}

/* These outrank all files' rules. */
static void set_rules(const IrIgnores *ignores, const char *first, const char *rest) {
    ir_git.ignore_clear_internal_rules(ignores->repository);
    ir_git.ignore_add_rule(ignores->repository, first);
    ir_git.ignore_add_rule(ignores->repository, rest);
}

/* The text of the .gitignore in the first `length` bytes of the path, or null. */
static char *read_rules(const IrIgnores *ignores, size_t length) {
    IrBuffer name = {};
    ir_buffer_format(&name, "%.*s.gitignore", (int)length, ignores->path.data);
    errno = 0;
    FILE *file = fopen(name.data, "re");
    char *text = nullptr;
    if (!file || getdelim(&text, &(size_t){}, '\0', file) < 0) free(text), text = nullptr;
    if (!text && errno == ENOMEM) ir_out_of_memory();
    if (file) fclose(file);
    ir_buffer_free(&name);
    return text;
}

/* libgit2 drops a `!name` with no wildcard unless it sees that it undoes an earlier rule of the
 * same file. So it is asked again about each file that may have one, with a rule for everything
 * first. */
static bool is_taken_back(IrIgnores *ignores) {
    const char *path = ignores->path.data, *end = path + ignores->path.length - 1,
               *name = (const char *)memrchr(path, '/', (size_t)(end - path)) + 1;
    char *plain_start = ir_strndup(name, strcspn(name, "/\\*?[ !#"));
    bool is_taken = false;
    for (const char *rest = path + ignores->top_length; rest <= name;
         rest += strcspn(rest, "/") + 1) {
        char *text = read_rules(ignores, (size_t)(rest - path));
        if (text && (is_taken || (strchr(text, '!') && strcasestr(text, plain_start)))) {
            set_rules(ignores, is_taken ? "!*\n" : "*\n",
                      text + (ir_text_starts(ir_text(text), "\xEF\xBB\xBF") ? 3 : 0));
            is_taken = !ask(ignores, rest);
            set_rules(ignores, "", ir_buffer_view(&ignores->own_rules).data);
        }
        free(text);
    }
    free(plain_start);
    return is_taken;
}

/* Otherwise libgit2 would ignore all that is in it. The folders around it may need the same. */
static void take_folder_back(IrIgnores *ignores) {
    IrBuffer pattern = {};
    ignores->own_rules.length = 0;
    for (const char *at = ignores->path.data + ignores->top_length; *at; at++) {
        ir_buffer_format(&pattern, strchr("\\*?[", *at) ? "\\%c" : "%c", *at);
        if (*at == '/')
            ir_buffer_format(&ignores->own_rules, "/%s\n!/%s\n", pattern.data, pattern.data);
    }
    set_rules(ignores, "", ignores->own_rules.data);
    ir_buffer_free(&pattern);
}

bool ir_is_ignored(IrIgnores *ignores, const char *path) {
    ignores->path.length = ignores->folder_length;
    ir_buffer_string(&ignores->path, path);
    IrText whole = ir_buffer_view(&ignores->path);
    if (!ask(ignores, whole.data + ignores->top_length)) return false;
    if (!is_taken_back(ignores)) return true;
    if (whole.data[whole.length - 1] == '/') take_folder_back(ignores);
    return false;
}

/* Goes down from the top to the folder `absolute`. False if that is ignored. */
static bool descend(IrIgnores *ignores, const char *absolute) {
    bool is_ignored = false;
    for (size_t at = ignores->top_length; at < strlen(absolute) && !is_ignored;
         at = ignores->folder_length) {
        IrBuffer name = {};
        ir_buffer_format(&name, "%.*s/", (int)strcspn(absolute + at, "/"), absolute + at);
        is_ignored = ir_is_ignored(ignores, name.data);
        ignores->folder_length = ignores->path.length;
        ir_buffer_free(&name);
    }
    return !is_ignored;
}

bool ir_ignores_open(const char *folder, IrIgnores **out, IrError *error) {
    char *absolute = realpath(folder, nullptr);
    *out = nullptr;
    if (!absolute) /* A repository above a folder that may not be searched is out of reach. */
        return errno == EACCES || ir_fail(error, (IrSpan){}, "%.300s: %s", folder, strerror(errno));
    size_t top = find_top(absolute);
    bool opened = true;
    if (top != SIZE_MAX) {
        IrIgnores *ignores = ir_alloc(sizeof *ignores);
        ir_buffer_format(&ignores->path, "%.*s/", (int)top, absolute);
        ignores->folder_length = ignores->top_length = ignores->path.length;
        opened = ir_git_load(error) &&
                 (ir_git.repository_open(&ignores->repository, ignores->path.data) == 0 ||
                  ir_git_fail(error, "read the ignore rules"));
        /* A folder that is named outright is wanted even if git ignores it. */
        if (opened && descend(ignores, absolute)) *out = ignores;
        else ir_ignores_free(ignores);
    }
    free(absolute);
    return opened;
}

void ir_ignores_free(IrIgnores *ignores) {
    if (!ignores) return;
    if (ignores->repository) ir_git.repository_free(ignores->repository);
    ir_buffer_free(&ignores->path);
    ir_buffer_free(&ignores->own_rules);
    free(ignores);
}
