/* activity.h: what a store says was done in a span of days. */
#pragma once

#include "usage/tally.h"
#include "usage/totals.h"

typedef struct {
    int64_t since_ms; /* Both are starts of local days. */
    int64_t before_ms;
} hf_span;

/* Lists come latest first. */
typedef struct {
    const char *project;
    int64_t sessions;
    hf_strings work;
    hf_strings tasks_done;
    hf_strings tasks_added;
    hf_strings rules_learned;
    hf_tallies stopped; /* Calls, by the rule or guard that stopped them. */
    int64_t compactions;
    int64_t restored_items; /* Those that a summary lost and the brief gave back. */
    int64_t injected_tokens;
    hf_total usage; /* Not from the store. */
} hf_activity;

/* What it returns is in `arena`, and so outlives `req`. */
hf_activity hf_activity_read(hf_arena *arena, hf_req *req, hf_db *db, hf_span span);

/* The same for the rules alone, as the user-wide store has no sessions. */
hf_strings hf_activity_rules(hf_arena *arena, hf_req *req, hf_db *db, hf_span span);

bool hf_activity_is_empty(const hf_activity *activity);
