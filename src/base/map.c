#include "base/map.h"

#include "base/id.h"

static hf_map_slot *find_slot(const hf_map *map, hf_str key) {
    size_t mask = map->capacity - 1;
    size_t at = hf_hash(key, 0) & mask;
    while (map->slots[at].key.ptr && !hf_str_equal(map->slots[at].key, key))
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(hf_arena *arena, hf_map *map) {
    hf_map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = HF_NEW(arena, hf_map_slot, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key.ptr)
            *find_slot(map, old.slots[i].key) = old.slots[i];
}

void *hf_map_get(const hf_map *map, hf_str key) {
    return map->capacity ? find_slot(map, key)->value : NULL;
}

void **hf_map_entry(hf_arena *arena, hf_map *map, hf_str key) {
    if (map->count * 3 >= map->capacity * 2)
        grow(arena, map);
    hf_map_slot *slot = find_slot(map, key);
    if (!slot->key.ptr) {
        slot->key = key.ptr ? key : hf_str_of(NULL);
        map->count++;
    }
    return &slot->value;
}

bool hf_map_mark(hf_arena *arena, hf_map *map, hf_str key) {
    static char present;
    void **value = hf_map_entry(arena, map, key);
    bool is_new = !*value;
    *value = &present;
    return is_new;
}
