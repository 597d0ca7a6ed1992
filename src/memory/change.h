/* change.h: changes to memories that are logged and can be undone together. */
#pragma once

#include "memory/memory.h"

/* One batch, inside a transaction of `db`. Start one with the first three fields. */
typedef struct {
    hf_req *req;
    hf_db *db;
    hf_origin actor;
    int64_t batch;
} hf_change;

/* Inserts or updates `memory`. `verb` names the change in the audit log: "add", "pin". */
void hf_change_save(hf_change *change, const char *verb, hf_memory *memory);

/* Whether only the user may supersede, weaken or delete it. */
bool hf_memory_is_guarded(const hf_memory *memory);

/* HF_ERR_REFUSED if `memory` is guarded against the actor. `command` is what the user could run. */
hf_status hf_change_check(hf_change *change, const hf_memory *memory, const char *command);

typedef struct {
    int64_t batch; /* 0 if there is none. */
    int64_t at_ms;
    hf_origin actor;
    const char *verb;
} hf_batch;

/* The latest batch that the request's actor could mean: with `id`, the latest to touch that memory;
 * otherwise an agent's own latest, or for the user anybody's but upkeep's. */
hf_batch hf_change_latest(hf_req *req, hf_db *db, const char *id);

/* Puts the batch's memories back as they were, listing them in `restored`; those that it added
 * are forgotten. Fails if one of them has changed again since. */
hf_status hf_change_undo(hf_req *req, hf_db *db, hf_batch batch, hf_memories *restored);

void hf_change_drop_before(hf_db *db, int64_t time_ms);
void hf_change_drop_memory(hf_db *db, const char *id);
