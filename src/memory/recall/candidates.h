/* candidates.h: a first, rough ranking from the index alone, at a cost that the caller bounds. */
#pragma once

#include "memory/recall/query.h"
#include "store/db.h"

enum {
    HF_STORES = 2 /* The project's and the user's; either may be NULL. */
};

typedef struct {
    int64_t seq;
    size_t store;
    hf_concept_set concepts;
    double score;
} hf_candidate;

typedef struct hf_candidates hf_candidates;

/* Reads about `max_postings` index entries, the latest of each term, and adds the counts of
 * documents and matches to `query`. Where a term has more, they are estimated, and earlier memories
 * are found through their rarer terms or through several common ones together. */
hf_candidates *hf_candidates_find(hf_query *query, hf_db *const *stores, size_t max_postings);

/* Takes the best that is left; NULL if there is none. */
const hf_candidate *hf_candidates_next(hf_candidates *candidates);
