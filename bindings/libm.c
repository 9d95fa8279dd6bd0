/* The maths library, loaded on first use. Few runs call it, and loading it is a thirtieth of a
 * small one. A function that is not listed here only has the linker ask for the library as usual.
 */
#include "base/memory.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <math.h>
#include <pthread.h>

/* clang-format off */
#define FUNCTIONS(ONE, TWO) \
    ONE(acos) ONE(asin) ONE(cos) ONE(cosh) ONE(exp) ONE(log) ONE(log10) ONE(log2) ONE(sin) \
    ONE(sinh) ONE(sqrt) ONE(tan) ONE(tanh) TWO(atan2) TWO(fmod) TWO(pow)
/* clang-format on */

static struct {
#define DECLARE(name) typeof(name) *name;
    FUNCTIONS(DECLARE, DECLARE)
} libm;

static void load_once() {
    void *library = dlopen(LIBM_SO, RTLD_LAZY);
    if (!library)
        ir_out_of_memory(); /* it is part of the C library, so nothing else can be wrong */
#define FIND(name) *(void **)&libm.name = dlsym(library, #name);
    FUNCTIONS(FIND, FIND)
}

static void load() {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
}

#define DEFINE [[gnu::used]] double
#define DEFINE_ONE(name) \
    DEFINE name(double x) { return load(), libm.name(x); }
#define DEFINE_TWO(name) \
    DEFINE name(double x, double y) { return load(), libm.name(x, y); }
FUNCTIONS(DEFINE_ONE, DEFINE_TWO)
