/* upkeep.h: archiving what expired, merging duplicates and backing up. */
#pragma once

#include "memory/memory.h"

typedef struct {
    hf_memories archived;
    hf_memories merged; /* Each names the one that absorbed it as its successor. */
    bool has_more;      /* It stopped at its bound; the next run goes on. */
} hf_upkeep;

/* Archives and merges, inside a transaction of `db`, and logs it. */
hf_upkeep hf_upkeep_tidy(hf_req *req, hf_db *db);

/* For a hook: all of the upkeep of `db`, unless that ran in the last day. */
hf_status hf_upkeep_daily(hf_req *req, hf_db *db);
