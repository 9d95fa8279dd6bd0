#include "driver/depends.h"

#include "base/atoms.h"
#include "driver/files.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    IrUseListener *listener;
    void *data;
    bool keeps;
    IrAtoms read, written;
} record;

void ir_depends_listen(IrUseListener *listener, void *data) {
    record.listener = listener;
    record.data = data;
}

void ir_depends_keep() {
    record.keeps = true;
    ir_atoms_init(&record.read);
    ir_atoms_init(&record.written);
}

void ir_depends_note(IrUse use, const char *path) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if ((!record.listener && !record.keeps) || !strcmp(path, "-")) return;
    pthread_mutex_lock(&lock);
    if (record.listener) record.listener(record.data, use, path);
    /* A file that a script only looked for would keep the output out of date for ever. */
    if (record.keeps && (use == IR_WRITES_FILE || access(path, F_OK) == 0))
        ir_atoms_add(use == IR_WRITES_FILE ? &record.written : &record.read, IR_ATOM_STRING,
                     ir_text(path));
    pthread_mutex_unlock(&lock);
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Escapes as GCC's -M does, and also a colon. */
static void add_path(IrBuffer *out, const char *path) {
    for (size_t backslashes = 0; *path; path++) {
        if (strchr(" \t", *path)) ir_buffer_repeat(out, ir_text("\\"), backslashes + 1);
        else if (strchr("#:", *path)) ir_buffer_char(out, '\\');
        else if (*path == '$') ir_buffer_char(out, '$');
        backslashes = *path == '\\' ? backslashes + 1 : 0;
        ir_buffer_char(out, *path);
    }
}

/* In order of name, which does not depend on the workers. False if a name has a line end. */
static bool add_paths(IrBuffer *out, const IrAtoms *paths, const char *before, const char *after) {
    IR_VEC(const char *) names = {};
    bool fit = true;
    for (IrAtom atom = IR_FIRST_ATOM; atom < paths->records.count; atom++)
        ir_vec_push(&names, ir_atoms_text(paths, atom).data);
    ir_vec_sort(&names, by_name);
    for (uint32_t i = 0; i < names.count; i++) {
        fit &= !strpbrk(names.items[i], "\r\n");
        ir_buffer_string(out, out->length ? before : "");
        add_path(out, names.items[i]);
        ir_buffer_string(out, after);
    }
    ir_vec_free(&names);
    return fit;
}

static bool is_among(const char *path, const IrAtoms *paths) {
    struct stat own, other;
    if (stat(path, &own) != 0 || !S_ISREG(own.st_mode)) return false;
    for (IrAtom atom = IR_FIRST_ATOM; atom < paths->records.count; atom++)
        if (stat(ir_atoms_text(paths, atom).data, &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino)
            return true;
    return false;
}

bool ir_depends_write(const char *path, IrError *error) {
    if (is_among(path, &record.read) || is_among(path, &record.written))
        return ir_fail(error, (IrSpan){}, "--depfile would overwrite %.200s", path);
    IrBuffer rule = {};
    IrError cause;
    bool fit = add_paths(&rule, &record.written, " ", "");
    if (rule.length) {
        ir_buffer_char(&rule, ':');
        fit &= add_paths(&rule, &record.read, " \\\n  ", "");
        ir_buffer_char(&rule, '\n');
        /* With a rule of its own, a file that is later deleted does not stop make. */
        add_paths(&rule, &record.read, "", ":\n");
    }
    bool written = fit ? ir_file_write(path, nullptr, ir_buffer_view(&rule), &cause)
                       : ir_fail(&cause, (IrSpan){}, "it cannot hold a name with a line end");
    ir_buffer_free(&rule);
    return written || ir_fail(error, (IrSpan){}, "%.200s: %.200s", path, cause.message);
}
