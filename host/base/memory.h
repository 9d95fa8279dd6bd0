/* Allocation that cannot fail, growable arrays, and regions whose addresses never move. */
#ifndef IR_BASE_MEMORY_H
#define IR_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define IR_COUNT(array) (sizeof(array) / sizeof *(array))
#define IR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define IR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define IR_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define IR_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* The one failure that is not returned: it reports and ends the process with status 1. Libraries
 * are given allocators that end here too, since they crash on a null or go on with a
 * wrong result. */
[[noreturn]] void ir_out_of_memory();
/* Between these, a thread that runs out of memory waits for the caller, who must allocate none. */
void ir_hold_exit();
void ir_release_exit();

/* For a program to call first. It has the heap grow in large steps: a thread's would otherwise make
 * a system call for each page. */
void ir_memory_tune();

/* Zeroed memory, released with free(). */
void *ir_alloc(size_t size);
void *ir_realloc(void *block, size_t size);
char *ir_strndup(const char *text, size_t length);
char *ir_strdup(const char *text);

/* A growable array. All zeroes is an empty one. Pushing may move `items`. */
#define IR_VEC(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

void *ir_vec_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size);

#define ir_vec_reserve(vec, needed) \
    (IR_UNLIKELY((needed) > (vec)->capacity) \
         ? (void)((vec)->items = \
                      ir_vec_grow((vec)->items, &(vec)->capacity, needed, sizeof *(vec)->items)) \
         : (void)0)
#define ir_vec_push(vec, ...) \
    (ir_vec_reserve(vec, (size_t)(vec)->count + 1), (vec)->items[(vec)->count] = (__VA_ARGS__), \
     (void)(vec)->count++)
/* Adds items of all zeroes until there are at least `needed`. */
#define ir_vec_extend(vec, needed) \
    ((needed) > (vec)->count ? (ir_vec_reserve(vec, needed), \
                                memset((vec)->items + (vec)->count, 0, \
                                       ((needed) - (vec)->count) * sizeof *(vec)->items), \
                                (void)((vec)->count = (needed))) \
                             : (void)0)
#define ir_vec_pop(vec) ((vec)->items[--(vec)->count])
#define ir_vec_last(vec) ((vec)->items[(vec)->count - 1])
#define ir_vec_free(vec) \
    (free((vec)->items), (vec)->items = nullptr, (vec)->count = (vec)->capacity = 0)
#define ir_vec_sort(vec, compare) \
    ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

/* A large stretch of address space. Only the pages that are touched cost memory, so what lives
 * here grows in place and pointers into it stay valid. */
typedef struct {
    char *base;
    size_t size;
    size_t skipped; /* bytes of its mapping before `base` */
} IrRegion;

/* Reserves about `size` zeroed bytes, never more; or fewer under a limit on address space. */
IrRegion ir_region_reserve(size_t size);
/* Says that its first bytes are about to be written: one call is cheaper than their faults. */
void ir_region_touch(IrRegion region, size_t size);
/* Makes [from, to) zero again, and gives its pages back if there are many. */
void ir_region_clear(IrRegion region, size_t from, size_t to);
void ir_region_free(IrRegion region);

#endif
