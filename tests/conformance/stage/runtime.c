/* What a staged MLIR module asks of its runner, and a loop over seeds that outlives their traps.
 * A memref<?xi8> argument arrives as its five fields. */
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char *allocated, *data;
    int64_t offset, size, stride;
} Text;

static jmp_buf recovery;

void irhost_write(const char *, const char *data, int64_t offset, int64_t size) {
    fwrite(data + offset, 1, (size_t)size, stdout);
}

static void give(Text *result, const char *text) {
    char *copy = strdup(text);
    *result = (Text){copy, copy, 0, (int64_t)strlen(text), 1};
}

/* Under llvm.emit_c_interface, a result comes through a pointer. */
void judge_format_i64(Text *result, int64_t x) {
    char text[32];
    snprintf(text, sizeof text, "%lld", (long long)x);
    give(result, text);
}

void judge_format_f64(Text *result, double x) {
    char text[32];
    int length = snprintf(text, sizeof text, "%.14g", isnan(x) ? NAN : x);
    if (!text[strspn(text, "-0123456789")]) memcpy(text + length, ".0", 3);
    give(result, text);
}

/* run.sh puts this in the place of the `puts` that a failed cf.assert calls. */
void judge_trap(const char *) { longjmp(recovery, 1); }

static void run_seed(void (*run)(int64_t), int64_t seed) {
    if (setjmp(recovery)) puts("trap");
    else run(seed);
}

void judge(void (*run)(int64_t), int64_t first, int64_t last) {
    for (int64_t seed = first; seed <= last; seed++) run_seed(run, seed);
    fflush(stdout);
}
