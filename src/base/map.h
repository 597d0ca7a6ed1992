/* map.h: a hash map from text to pointers, in an arena. */
#pragma once

#include "base/str.h"

typedef struct {
    hf_str key; /* Borrowed. A NULL `ptr` marks a free slot. */
    void *value;
} hf_map_slot;

/* A zeroed map is empty. To walk it, look at all `capacity` slots. */
typedef struct {
    hf_map_slot *slots;
    size_t count;
    size_t capacity;
} hf_map;

void *hf_map_get(const hf_map *map, hf_str key); /* NULL if absent. */

/* Where the value of `key` is kept, NULL at first. Valid until the next call. */
void **hf_map_entry(hf_arena *arena, hf_map *map, hf_str key);

/* For use as a set: returns whether `key` was new. */
bool hf_map_mark(hf_arena *arena, hf_map *map, hf_str key);
