/* health.h: the state of a store's memories, and whether it needs the user's attention. */
#pragma once

#include "memory/memory.h"

typedef struct {
    const char *name;
    int64_t count;
} hf_tally;

typedef HF_LIST(hf_tally) hf_tallies;

/* Lists are sorted by size. All but `states` count only what holds now. */
typedef struct {
    hf_tallies states;
    hf_tallies kinds;
    hf_tallies origins;
    hf_tallies topics;
    hf_tallies overgrown_topics;
    hf_tallies overgrown_entities;
    int64_t active;
    int64_t imported;
    int64_t unconfirmed;
    int64_t pinned;
    int64_t stale;
    int64_t overdue;
    int64_t conflicts;
    hf_strings advice; /* A few words for each threshold that is passed. */
} hf_health;

/* Reads every row, so its findings are kept for hf_health_line(). */
hf_health hf_health_measure(hf_req *req, hf_db *db);

/* What needs doing, or NULL. Cheap: conflicts are counted now, the rest is as last measured. */
const char *hf_health_line(hf_req *req, hf_db *db);

/* Someone is seeing to it: drops the findings until they are measured again. */
void hf_health_reset(hf_db *db);

/* The memories that hold now but whose code has changed, as far as the request's time allows. */
hf_memories hf_health_stale(hf_req *req, hf_db *db);
