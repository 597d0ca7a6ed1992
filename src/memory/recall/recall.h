/* recall.h: finding the memories that answer a query, in the project's and the user's store. */
#pragma once

#include "memory/memory.h"

/* A NULL or zero field does not filter. */
typedef struct {
    const char *kind;
    const char *topic;
    const char *origin;
    int64_t since_ms;
    int64_t until_ms;
} hf_recall_filter;

typedef struct {
    const char *text; /* Anything: no character has a special meaning. */
    size_t limit;
    int64_t as_of_ms;
    hf_recall_filter filter;
} hf_recall_query;

typedef struct {
    hf_memory memory;
    double score;
} hf_hit;

typedef HF_LIST(hf_hit) hf_hits;

/* Best first. A failure is left on `db`. */
hf_hits hf_recall(hf_req *req, hf_db *db, const hf_recall_query *query);
