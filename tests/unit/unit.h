/* unit.h: what every unit test needs. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

/* Released by the group's teardown: cmocka_run_group_tests(tests, NULL, release_test_arena). */
static hf_arena test_arena;

static inline int release_test_arena(void **state) {
    (void)state;
    hf_arena_release(&test_arena);
    return 0;
}

/* A seeded generator (SplitMix64) for property tests: a number below `bound`. */
static inline size_t random_below(uint64_t *seed, size_t bound) {
    uint64_t mixed = *seed += UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94D049BB133111EB);
    return (size_t)((mixed ^ (mixed >> 31)) % bound);
}
