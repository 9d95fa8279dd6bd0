/* A file is replaced by renaming a finished copy over it. One that a new file could not stand in
 * for (it has other names, or an owner that we cannot give) is overwritten instead: after its room
 * is reserved, with the finished copy beside it, and by a process that outlives a kill of ours. */
#include "driver/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { CHUNK = 1 << 16 };

static bool fail(IrError *error, const char *what) {
    return ir_fail(error, (IrSpan){}, "cannot %s: %s", what, strerror(errno));
}

static IrSource *read_all(IrSources *sources, int file, const char *name, IrError *error) {
    struct stat status;
    size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    for (size_t length = 0;;) {
        /* A source has padding after it, so one more byte may be read: it tells if there
         * is more. */
        size_t wanted =
            length <= size && size ? size : IR_MAX(IR_MIN(length + CHUNK, IR_SOURCE_LIMIT), length);
        char *room = ir_sources_room(sources, wanted, error);
        ssize_t count = room ? read(file, room + length, wanted + 1 - length) : 0;
        if (!room || (count < 0 && errno != EINTR && !fail(error, "read it"))) return nullptr;
        length += (size_t)IR_MAX(count, 0);
        if (!count || (size && length == size))
            return ir_sources_add(sources, name, (IrText){room, length}, error);
    }
}

IrSource *ir_file_read(IrSources *sources, const char *path, const char *name, IrError *error) {
    if (!strcmp(path, "-")) return read_all(sources, STDIN_FILENO, name, error);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        fail(error, "open it");
        return nullptr;
    }
    IrSource *source = read_all(sources, file, name, error);
    close(file);
    return source;
}

/* Signals. */

static atomic_int writers, caught;

static void die_if_caught() {
    if (!caught || writers) return;
    signal(caught, SIG_DFL);
    raise(caught);
}

static void on_signal(int number) {
    caught = number;
    die_if_caught();
}

void ir_files_guard_writes() {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < IR_COUNT(numbers); i++)
        if (signal(numbers[i], on_signal) == SIG_IGN) signal(numbers[i], SIG_IGN);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, a child's status would be lost */
    signal(SIGXFSZ, SIG_IGN); /* the write then fails, as on a full disk */
}

/* Writing. */

static bool write_all(int file, IrText text) {
    while (text.length) {
        ssize_t count = write(file, text.data, text.length);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) text = (IrText){text.data + count, text.length - (size_t)count};
    }
    return true;
}

static bool still_holds(int file, IrText old) {
    char chunk[CHUNK];
    for (size_t at = 0;;) {
        ssize_t count = pread(file, chunk, sizeof chunk, (off_t)at);
        if (count <= 0) return !count && at == old.length;
        if ((size_t)count > old.length - at || memcmp(chunk, old.data + at, (size_t)count) != 0)
            return false;
        at += (size_t)count;
    }
}

/* Whether `copy` could be given all that `file` has but its contents. */
static bool make_alike(int copy, int file, const struct stat *status) {
    char names[CHUNK], value[CHUNK];
    if (fchown(copy, status->st_uid, status->st_gid) != 0 ||
        fchmod(copy, status->st_mode & ALLPERMS) != 0)
        return false;
    ssize_t length = flistxattr(file, names, sizeof names);
    for (const char *name = names; name < names + IR_MAX(length, 0); name += strlen(name) + 1) {
        ssize_t size = fgetxattr(file, name, value, sizeof value);
        if (size < 0 || fsetxattr(copy, name, value, (size_t)size, 0) != 0) return false;
    }
    return status->st_nlink == 1;
}

/* Its status is an errno. */
[[noreturn]] static void overwrite_in_child(int file, IrText text, const char *copy) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    setsid(); /* before the first byte, so a kill of the whole group cannot tear the file */
    if (!write_all(file, text) || ftruncate(file, (off_t)text.length) != 0) _exit(errno);
    unlink(copy);
    _exit(0);
}

static bool overwrite(int file, IrText text, const char *copy, IrError *error) {
    bool has_room = !text.length ||
                    fallocate(file, FALLOC_FL_KEEP_SIZE, 0, (off_t)text.length) == 0 ||
                    errno == EOPNOTSUPP;
    pid_t child = has_room ? fork() : -1;
    if (child < 0) return fail(error, "write it"), unlink(copy), false;
    if (!child) overwrite_in_child(file, text, copy);
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return !status || ir_fail(error, (IrSpan){}, "cannot write it: %s; its new text is in %.300s",
                              strerror(WIFEXITED(status) ? WEXITSTATUS(status) : EINTR), copy);
}

/* `file` is open on `path`, or is -1 if that does not exist. */
static bool replace(const char *path, int file, const IrText *old, IrText text, IrError *error) {
    static atomic_uint serial;
    struct stat status;
    if (file >= 0 && fstat(file, &status) != 0) return fail(error, "write it");
    if (file >= 0 && !S_ISREG(status.st_mode))
        return (!old && write_all(file, text)) || fail(error, "write it");

    const char *slash = strrchr(path, '/');
    IrBuffer name = {};
    ir_buffer_format(&name, "%.*s.irhost-%d-%u", slash ? (int)(slash + 1 - path) : 0, path,
                     getpid(), serial++);
    ir_hold_exit();
    int copy = open(name.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    file < 0 ? DEFFILEMODE : S_IRUSR | S_IWUSR);
    bool written = copy >= 0 && write_all(copy, text);
    if (!written) fail(error, "write it");
    bool is_alike = written && (file < 0 || make_alike(copy, file, &status));
    if (copy >= 0 && close(copy) != 0 && written) written = fail(error, "write it");
    if (written && old && !still_holds(file, *old))
        written = ir_fail(error, (IrSpan){},
                          "it changed on disk after it was read, and is left as it is");
    if (written && !is_alike) written = overwrite(file, text, name.data, error);
    else if (!written || (rename(name.data, path) != 0 && !(written = fail(error, "write it"))))
        unlink(name.data);
    ir_release_exit();
    ir_buffer_free(&name);
    return written;
}

/* A symbolic link stays one, unless it leads to no name: it dangles, or is a pipe's in /dev/fd. */
static bool replace_target(const char *path, int file, const IrText *old, IrText text,
                           IrError *error) {
    char target[PATH_MAX];
    if (readlink(path, target, 1) < 0 && (errno == EINVAL || errno == ENOENT))
        return replace(path, file, old, text, error);
    if (realpath(path, target)) return replace(target, file, old, text, error);
    return errno == ENOENT ? replace(path, file, old, text, error) : fail(error, "write it");
}

void ir_make_folders(const char *path) {
    char *copy = ir_strdup(path);
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(copy, ACCESSPERMS); /* if it fails, so does the write, which says why */
    }
    free(copy);
}

bool ir_file_write(const char *path, const IrText *old, IrText text, IrError *error) {
    writers++;
    bool written = false;
    int file = caught ? -1 : open(path, (old ? O_RDWR : O_WRONLY) | O_CLOEXEC);
    if (caught && file < 0) {
        ir_fail(error, (IrSpan){}, "interrupted");
    } else if (file < 0 && (old || errno != ENOENT)) {
        fail(error, "write it");
    } else {
        if (file < 0) ir_make_folders(path);
        written = replace_target(path, file, old, text, error);
    }
    if (file >= 0) close(file);
    writers--;
    die_if_caught();
    return written;
}
