/* Lua's small objects. Lua tells the size of what it frees, so a block needs no header, and a list
 * for each size is all the bookkeeping. That spares a small run a sixth of its instructions.
 *
 * Only an absurd request can fail. A `pcall` would take a want of memory for the failure that it
 * expects, and the run would go on to a wrong result. */
#include "host.h"

enum { READY_BYTES = 76 << 10 }; /* what a new state is sure to use */

static inline bool holds(const LhHeap *heap, const void *block) {
    return (uintptr_t)block - (uintptr_t)heap->region.base < heap->used;
}

static inline size_t grains(size_t size) { return (size + LH_GRAIN - 1) / LH_GRAIN; }

static inline void *take(LhHeap *heap, size_t size) {
    if (size > LH_LARGEST_POOLED) return ir_realloc(nullptr, size);
    void **list = &heap->unused[grains(size)], *block = *list;
    if (block) {
        *list = *(void **)block;
        return block;
    }
    /* A sanitizer must see each block. */
    if (IR_IS_SANITIZED || heap->used + LH_LARGEST_POOLED > heap->region.size)
        return ir_realloc(nullptr, size);
    block = heap->region.base + heap->used;
    heap->used += grains(size) * LH_GRAIN;
    return block;
}

static void *allocate(void *data, void *block, size_t old_size, size_t size) {
    LhHeap *heap = data;
    if (size > IR_SOURCE_LIMIT && !holds(heap, block)) return realloc(block, size);
    if (!block) return size ? take(heap, size) : nullptr;
    if (!holds(heap, block)) return size ? ir_realloc(block, size) : (free(block), nullptr);
    void *moved = size ? memcpy(take(heap, size), block, IR_MIN(size, old_size)) : nullptr;
    *(void **)block = heap->unused[grains(old_size)];
    heap->unused[grains(old_size)] = block;
    return moved;
}

void lh_heap_open(LhHeap *heap, lua_State *L) {
    heap->region = ir_region_reserve(UINT32_MAX);
    ir_region_touch(heap->region, READY_BYTES);
    lua_setallocf(L, allocate, heap);
}
