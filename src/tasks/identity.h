/* identity.h: which task of a file is which of those that were seen before. Pure. */
#pragma once

#include "tasks/words.h"

/* A task as it was last seen, as it is now, or both. */
typedef struct hf_sighting {
    const char *id;
    const char *file;
    uint64_t key;     /* A hash of the normalised title. */
    uint64_t context; /* A hash of the parent's, or of the heading's. */
    int64_t twin;     /* How many equal titles come before it there. */
    hf_task_status status;
    const char *title;
    hf_origin origin;
    int64_t gone_ms; /* When it was first missed; 0 while it is in the file. */

    hf_task *task;             /* In a present sighting. */
    struct hf_sighting *match; /* The same task on the other side, or NULL. */
} hf_sighting;

typedef HF_LIST(hf_sighting) hf_sightings;

hf_sightings hf_sightings_of(hf_arena *arena, const hf_tasks *tasks);

/* Pairs the two lists: by the id in the file, by title, place and order, and last by likeness. A
 * present sighting that already has an `id` goes with the earlier one of that id. */
void hf_identity_match(const hf_task_words *words, hf_sightings *earlier, hf_sightings *present);

/* Gives each present sighting an id: the file's, its match's, the one that it already has, or a
 * hash of its title. No two are alike. */
void hf_identity_assign(hf_arena *arena, const hf_sightings *earlier, hf_sightings *present);

/* `kind`, a digit and six letters or digits. */
const char *hf_id_of_hash(hf_arena *arena, char kind, uint64_t hash);
