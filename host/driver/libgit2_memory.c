#include "driver/libgit2_memory.h"

#include "base/memory.h"

#include <string.h>

/* Each function is also told the place in libgit2 that calls it. */
#define CALLER const char *, int

static void *allocate(size_t size, CALLER) { return ir_realloc(nullptr, size); }

static void *resize(void *block, size_t size, CALLER) { return ir_realloc(block, size); }

/* Since 1.7 it derives the rest from those. */
#define WANTS_ALL (LIBGIT2_VER_MAJOR == 1 && LIBGIT2_VER_MINOR < 7)

#if WANTS_ALL
static size_t product(size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) ir_out_of_memory();
    return count * size;
}

static void *allocate_array(size_t count, size_t size, CALLER) {
    return ir_alloc(product(count, size));
}

static void *resize_array(void *block, size_t count, size_t size, CALLER) {
    return ir_realloc(block, product(count, size));
}

static char *copy(const char *text, CALLER) { return ir_strdup(text); }

static char *copy_exactly(const char *text, size_t length, CALLER) {
    return ir_strndup(text, length);
}

static char *copy_at_most(const char *text, size_t length, CALLER) {
    return ir_strndup(text, strnlen(text, length));
}
#endif

const git_allocator ir_git_allocator = {
    .gmalloc = allocate,
    .grealloc = resize,
    .gfree = free,
#if WANTS_ALL
    .gcalloc = allocate_array,
    .gmallocarray = allocate_array,
    .greallocarray = resize_array,
    .gstrdup = copy,
    .gsubstrdup = copy_exactly,
    .gstrndup = copy_at_most,
#endif
};
