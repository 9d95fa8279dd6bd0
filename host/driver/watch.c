/* Each run is a child process, so nothing that a script does, not even a loop without end, outlasts
 * the next save. Before the child reads a file, it adds the file's folder to the inotify instance
 * that both share, and sends the file's name. Folders are watched, and not files, because editors
 * save by renaming. */
#include "driver/watch.h"

#include "driver/depends.h"
#include "lang/languages.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SETTLING_MS = 30, /* the events of one save come closer together than this */
    EVENTS = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE | IN_CREATE,
    KEY_SIZE = NAME_MAX + 16, /* "WATCH/NAME", or "WATCH/" for all that a folder holds */
};

typedef struct {
    int inotify;
    int pipe; /* of keys, from the child; -1 when there is none */
    pid_t child;
    IrAtoms keys;
    IrMap is_wanted; /* by key */
} Watch;

/* The child. */

static void watch_name(const Watch *watch, const char *folder, const char *name) {
    char key[KEY_SIZE] = {};
    int number = inotify_add_watch(watch->inotify, folder, EVENTS);
    snprintf(key, sizeof key, "%d/%s", number, name);
    if (number < 0 ? errno == ENOSPC : write(watch->pipe, key, sizeof key) < 0)
        fprintf(stderr, "irhost: warning: cannot watch %s: %s\n", folder,
                number < 0 ? "fs.inotify.max_user_watches is too low" : strerror(errno));
}

static void watch_file(const Watch *watch, const char *path) {
    char *folder = ir_strdup(path);
    const char *slash = strrchr(path, '/');
    watch_name(watch, dirname(folder), slash ? slash + 1 : path);
    free(folder);
}

static void on_use(void *data, IrUse use, const char *path) {
    if (use == IR_LISTS_FOLDER) watch_name(data, path, "");
    if (use != IR_READS_FILE) return;
    char *target = realpath(path, nullptr);
    watch_file(data, path);
    if (target) watch_file(data, target);
    free(target);
}

static bool start_run(Watch *watch, const IrOptions *options, IrOpenPipeline *open) {
    int ends[2];
    if (isatty(STDERR_FILENO)) fputs("\033[H\033[2J", stderr);
    if (pipe2(ends, O_CLOEXEC) != 0 || (watch->child = fork()) < 0) return false;
    close(ends[!!watch->child]);
    watch->pipe = ends[!watch->child];
    if (watch->child) return true;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    ir_depends_listen(on_use, watch);
    /* Inputs that the run may fail before reading. */
    for (uint32_t i = 0; i < options->paths.count; i++) watch_file(watch, options->paths.items[i]);
    _exit(ir_drive(options, open));
}

/* The parent. */

static IrAtom key_of(Watch *watch, int number, const char *name) {
    char key[KEY_SIZE];
    snprintf(key, sizeof key, "%d/%s", number, name);
    return ir_atoms_add(&watch->keys, IR_ATOM_STRING, ir_text(key));
}

/* False once the child has ended. */
static bool read_key(Watch *watch) {
    char key[KEY_SIZE];
    if (read(watch->pipe, key, sizeof key) != sizeof key) return false;
    ir_map_set(&watch->is_wanted, ir_atoms_add(&watch->keys, IR_ATOM_STRING, ir_text(key)), 1);
    return true;
}

static int end_run(Watch *watch) {
    int status = 0;
    while (read_key(watch)) continue;
    close(watch->pipe);
    waitpid(watch->child, &status, 0);
    watch->pipe = -1;
    return status;
}

static bool matters(Watch *watch, const struct inotify_event *event) {
    if (!event->len) return event->mask & IN_Q_OVERFLOW;
    if ((event->mask & IN_CREATE) && !(event->mask & IN_ISDIR)) return false; /* it is yet empty */
    if (ir_map_get(&watch->is_wanted, key_of(watch, event->wd, event->name))) return true;
    const IrLanguage *language = ir_language_for(event->name);
    return ir_map_get(&watch->is_wanted, key_of(watch, event->wd, "")) && event->name[0] != '.' &&
           ((event->mask & IN_ISDIR) || (language && !language->only_when_named));
}

static bool read_events(Watch *watch) {
    alignas(struct inotify_event) char events[PIPE_BUF];
    ssize_t length = read(watch->inotify, events, sizeof events);
    bool changed = false;
    for (const char *at = events; at < events + IR_MAX(length, 0);) {
        const struct inotify_event *event = (const struct inotify_event *)at;
        changed |= matters(watch, event);
        at += sizeof *event + event->len;
    }
    return changed;
}

static void wait_for_change(Watch *watch) {
    for (bool changed = false;;) {
        struct pollfd ready[] = {{watch->pipe, POLLIN}, {watch->inotify, POLLIN}};
        if (!poll(ready, IR_COUNT(ready), changed ? SETTLING_MS : -1)) return;
        if (ready[0].revents) {
            if (!read_key(watch))
                fprintf(stderr, "irhost: %s; waiting for a change\n",
                        end_run(watch) ? "failed" : "done");
        } else if (ready[1].revents) {
            changed |= read_events(watch);
        }
    }
}

/* The real path of `path`, or else of the nearest folder above it that exists, and a slash. */
static IrBuffer real_prefix(const char *path) {
    IrBuffer prefix = {};
    char *copy = ir_strdup(path), *at = copy, *real;
    while (!(real = realpath(at, nullptr)) && strcmp(at, ".") != 0) at = dirname(at);
    ir_buffer_format(&prefix, "%s/", real && real[1] ? real : "");
    free(real);
    free(copy);
    return prefix;
}

/* Each run would then set off the next. */
static bool writes_into_input(const IrOptions *options) {
    if (!options->output) return false;
    IrBuffer output = real_prefix(options->output);
    bool is_inside = false;
    for (uint32_t i = 0; i < options->paths.count; i++) {
        IrBuffer input = real_prefix(options->paths.items[i]);
        is_inside |= access(options->paths.items[i], F_OK) == 0 &&
                     ir_text_starts(ir_buffer_view(&output), input.data);
        ir_buffer_free(&input);
    }
    ir_buffer_free(&output);
    return is_inside;
}

int ir_watch(const IrOptions *options, IrOpenPipeline *open) {
    if (writes_into_input(options)) {
        fputs("irhost: error: with --watch, -o must lie outside the inputs\n", stderr);
        return 2;
    }
    Watch watch = {.inotify = inotify_init1(IN_CLOEXEC)};
    ir_atoms_init(&watch.keys);
    while (watch.inotify >= 0 && start_run(&watch, options, open)) {
        wait_for_change(&watch);
        if (watch.pipe < 0) continue;
        kill(watch.child, SIGTERM);
        end_run(&watch);
    }
    perror("irhost: error: cannot watch");
    ir_atoms_free(&watch.keys);
    ir_map_free(&watch.is_wanted);
    return 1;
}
