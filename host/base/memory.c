#include "base/memory.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HUGE_PAGE = 2 << 20,
    SMALL_PAGES = 512 << 10, /* their faults cost what one huge page does */
    LARGE_BLOCK = 64 << 10,
    HEAP_STEP = 16 << 20,
    /* Under `ulimit -v`, one region takes at most this share of the limit. */
    REGIONS_PER_LIMIT = 12,
};

static pthread_rwlock_t exit_lock = PTHREAD_RWLOCK_INITIALIZER;

void ir_hold_exit() { pthread_rwlock_rdlock(&exit_lock); }

void ir_release_exit() { pthread_rwlock_unlock(&exit_lock); }

void ir_out_of_memory() {
    pthread_rwlock_wrlock(&exit_lock);
    fputs("irhost: error: out of memory\n", stderr);
    _exit(1);
}

/* Huge pages spare large inputs most page faults. */
static void prefer_huge_pages(void *from, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t before = (uintptr_t)from % (size_t)getpagesize();
    madvise((char *)from - before, before + size, MADV_HUGEPAGE);
#endif
}

void ir_memory_tune() {
#ifdef M_TOP_PAD
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE);
#endif
}

void *ir_realloc(void *block, size_t size) {
    bool is_huge = size >= HUGE_PAGE;
    block = is_huge && !block ? memalign(HUGE_PAGE, size) : realloc(block, size ? size : 1);
    if (!block) ir_out_of_memory();
    if (is_huge) prefer_huge_pages(block, malloc_usable_size(block));
    return block;
}

/* What is large is a hash table, whose pages would fault twice after calloc(): when they are
 * probed, and when they are written. */
void *ir_alloc(size_t size) {
    if (size >= LARGE_BLOCK) return memset(ir_realloc(nullptr, size), 0, size);
    void *block = calloc(1, size ? size : 1);
    if (!block) ir_out_of_memory();
    return block;
}

char *ir_strndup(const char *text, size_t length) {
    return memcpy(ir_alloc(length + 1), text, length);
}

char *ir_strdup(const char *text) { return ir_strndup(text, strlen(text)); }

void *ir_vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size) {
    if (needed > UINT32_MAX) ir_out_of_memory();
    size_t doubled = IR_MAX((size_t)*capacity * 2, 16);
    *capacity = (uint32_t)IR_MIN(IR_MAX(doubled, needed), UINT32_MAX);
    return ir_realloc(items, *capacity * item_size);
}

IrRegion ir_region_reserve(size_t size) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0) size = IR_MIN(size, limit.rlim_cur / REGIONS_PER_LIMIT);
    size = size / HUGE_PAGE * HUGE_PAGE + HUGE_PAGE;
    char *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) ir_out_of_memory();
    /* It starts a little before a huge page, which a small input then never reaches. */
    size_t skipped = -(uintptr_t)(start + SMALL_PAGES) % HUGE_PAGE;
    start[skipped] = 0; /* where there is a small page already, no huge one is made */
    prefer_huge_pages(start, size);
    return (IrRegion){start + skipped, size - HUGE_PAGE, skipped};
}

void ir_region_touch(IrRegion region, size_t size) {
#ifdef MADV_POPULATE_WRITE
    madvise(region.base, IR_MIN(size, region.size), MADV_POPULATE_WRITE);
#endif
}

void ir_region_clear(IrRegion region, size_t from, size_t to) {
    if (to - from > (size_t)4 * HUGE_PAGE) {
        size_t first = (from / HUGE_PAGE + 1) * HUGE_PAGE + SMALL_PAGES,
               last = (to - SMALL_PAGES) / HUGE_PAGE * HUGE_PAGE + SMALL_PAGES;
        if (madvise(region.base + first, last - first, MADV_DONTNEED) == 0) {
            memset(region.base + last, 0, to - last);
            to = first;
        }
    }
    memset(region.base + from, 0, to - from);
}

void ir_region_free(IrRegion region) {
    munmap(region.base - region.skipped, region.size + HUGE_PAGE);
}
