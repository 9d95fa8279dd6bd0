/* A hash map from non-zero 64-bit keys to 32-bit values. All zeroes is an empty map. */
#ifndef IR_BASE_MAP_H
#define IR_BASE_MAP_H

#include "base/memory.h"

typedef struct __attribute__((packed, aligned(4))) {
    uint64_t key;
    uint32_t value;
} IrMapEntry;

typedef struct {
    IrMapEntry *entries;
    uint32_t count, capacity;
} IrMap;

static inline uint64_t ir_pair(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

static inline IrMapEntry *ir_map_probe(const IrMap *map, uint64_t key) {
    uint32_t at = (uint32_t)(key * 0x9E3779B97F4A7C15U >> 32);
    for (;; at++) {
        IrMapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == key || !entry->key) return entry;
    }
}

/* The value of `key`, or 0. */
static inline uint32_t ir_map_get(const IrMap *map, uint64_t key) {
    return map->count ? ir_map_probe(map, key)->value : 0;
}

void ir_map_set(IrMap *map, uint64_t key, uint32_t value);
void ir_map_free(IrMap *map);

#endif
