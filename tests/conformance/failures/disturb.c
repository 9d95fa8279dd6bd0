/* A preloaded library that makes one call of the C library fail.
 *
 *     DISTURB="write 3 fail"     the third write() fails, in whichever thread it is
 *     DISTURB="malloc 3 stay"    the third malloc() fails, and so does each allocation after it
 *     DISTURB="rename 3 kill"    the process is killed there
 *
 * A disturbed write() first writes half of its bytes. A process that ends normally says on standard
 * error how often it made each call, and how many blocks and files it left open. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang-format off */
#define CALLS(X) \
    X(malloc) X(calloc) X(realloc) X(mmap) X(pthread_create) X(open) X(fopen64) X(read) X(pread) \
    X(write) X(close) X(fstat) X(fchown) X(fchmod) X(fallocate) X(ftruncate) X(rename) X(realpath) \
    X(scandir)
/* clang-format on */

#define NUMBER(name) CALL_##name,
#define NAME(name) #name,
enum { CALLS(NUMBER) CALL_COUNT };
static const char *const names[] = {CALLS(NAME)};

static atomic_long early_counts[CALL_COUNT], *counts = early_counts, blocks;
static pid_t irhost;
static atomic_bool is_exhausted;
static char chosen[32], effect[8];
static long chosen_count;

[[gnu::constructor]] static void read_choice() {
    /* Shared, since a child of irhost's makes some of the calls. */
    counts = mmap(nullptr, sizeof early_counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
                  -1, 0);
    char count[16] = "";
    const char *choice = getenv("DISTURB");
    if (choice) sscanf(choice, "%31s %15s %7s", chosen, count, effect);
    chosen_count = strtol(count, nullptr, 10);
    irhost = getpid();
}

[[gnu::destructor]] static void report() {
    int files = 0;
    for (int file = STDERR_FILENO + 1; file < 64; file++) files += fcntl(file, F_GETFD) >= 0;
    chosen_count = 0;
    is_exhausted = false;
    fprintf(stderr, "\ndisturb: blocks=%ld files=%d", (long)blocks, files);
    for (int call = 0; call < CALL_COUNT; call++)
        fprintf(stderr, " %s=%ld", names[call], (long)counts[call]);
}

static bool is_chosen(int call) {
    return ++counts[call] == chosen_count && !strcmp(names[call], chosen);
}

/* Returns whether the call is to fail: a child that has killed irhost goes on with it. */
static bool take_effect(int call) {
    if (!strcmp(effect, "kill")) return kill(irhost, SIGKILL), false;
    is_exhausted = !strcmp(effect, "stay");
    errno = call <= CALL_mmap ? ENOMEM : EIO;
    return true;
}

static bool fails(int call) {
    return (is_chosen(call) || (is_exhausted && call <= CALL_mmap)) && take_effect(call);
}

/* Memory. dlsym() may itself allocate, so these go by the second names that glibc gives them. */

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

static void *counted(void *block) { return blocks += block != nullptr, block; }

void *malloc(size_t size) { return fails(CALL_malloc) ? nullptr : counted(__libc_malloc(size)); }

void *calloc(size_t count, size_t size) {
    return fails(CALL_calloc) ? nullptr : counted(__libc_calloc(count, size));
}

void *realloc(void *block, size_t size) {
    if (fails(CALL_realloc)) return nullptr;
    return block ? __libc_realloc(block, size) : counted(__libc_malloc(size));
}

void free(void *block) {
    blocks -= block != nullptr;
    __libc_free(block);
}

/* The rest. */

#define REAL(name) ((typeof(&(name)))dlsym(RTLD_NEXT, #name))
#define WRAP(Result, name, failure, parameters, ...) \
    Result name parameters { return fails(CALL_##name) ? (failure) : REAL(name)(__VA_ARGS__); }

typedef int Filter(const struct dirent *);
typedef int Order(const struct dirent **, const struct dirent **);

/* clang-format off */
WRAP(void *, mmap, MAP_FAILED, (void *at, size_t size, int mode, int flags, int file, off_t from),
     at, size, mode, flags, file, from)
WRAP(int, pthread_create, EAGAIN,
     (pthread_t *thread, const pthread_attr_t *how, void *(*run)(void *), void *data),
     thread, how, run, data)
WRAP(FILE *, fopen64, nullptr, (const char *path, const char *mode), path, mode)
WRAP(ssize_t, read, -1, (int file, void *to, size_t size), file, to, size)
WRAP(ssize_t, pread, -1, (int file, void *to, size_t size, off_t at), file, to, size, at)
WRAP(int, fstat, -1, (int file, struct stat *status), file, status)
WRAP(int, fchown, -1, (int file, uid_t user, gid_t group), file, user, group)
WRAP(int, fchmod, -1, (int file, mode_t mode), file, mode)
WRAP(int, fallocate, -1, (int file, int mode, off_t at, off_t size), file, mode, at, size)
WRAP(int, ftruncate, -1, (int file, off_t size), file, size)
WRAP(int, rename, -1, (const char *from, const char *to), from, to)
WRAP(char *, realpath, nullptr, (const char *path, char *to), path, to)
WRAP(int, scandir, -1, (const char *path, struct dirent ***to, Filter *filter, Order *order),
     path, to, filter, order)
/* clang-format on */

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return fails(CALL_open) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t write(int file, const void *from, size_t size) {
    if (!is_chosen(CALL_write)) return REAL(write)(file, from, size);
    ssize_t half = REAL(write)(file, from, size / 2);
    return take_effect(CALL_write) ? -1 : half;
}

/* As on Linux, the file is closed even if that fails. */
int close(int file) {
    int result = REAL(close)(file);
    return fails(CALL_close) ? -1 : result;
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
