#include "base/map.h"

static void grow(IrMap *map) {
    IrMap old = *map;
    if (old.capacity > UINT32_MAX / 2) ir_out_of_memory();
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->entries = ir_alloc(map->capacity * sizeof *map->entries);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key) *ir_map_probe(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

void ir_map_set(IrMap *map, uint64_t key, uint32_t value) {
    if (map->count >= map->capacity / 8 * 5) grow(map);
    IrMapEntry *entry = ir_map_probe(map, key);
    map->count += !entry->key;
    *entry = (IrMapEntry){key, value};
}

void ir_map_free(IrMap *map) {
    free(map->entries);
    *map = (IrMap){};
}
