/* tally.h: how often each name occurs. */
#pragma once

#include "base/map.h"
#include "memory/health.h"

/* Start one with `{.arena = arena}`. */
typedef struct {
    hf_arena *arena;
    hf_map by_name;
} hf_counter;

void hf_counter_add(hf_counter *counter, hf_str name);   /* Copies a new name. */
hf_tallies hf_counter_ranked(const hf_counter *counter); /* The most frequent first. */
int64_t hf_tallies_sum(const hf_tallies *tallies);
