/* memory.h: a memory, and reading memories from a store. */
#pragma once

#include "store/request.h"

typedef struct {
    int64_t seq;    /* Its rowid, meaningful only in its own store. */
    const char *id; /* Unique across machines. */
    const char *text;
    const char *kind; /* fact, decision, preference, pattern, correction, fix or note. */
    const char *topic;
    const char *key;    /* An importer's own name for it; may be NULL. */
    const char *thread; /* Memories of one thread are neighbours; may be NULL. */
    hf_origin origin;
    bool confirmed;
    bool pinned;
    double confidence;
    int64_t sources;
    const char *session;
    const char *transcript;
    int64_t created_ms;
    int64_t valid_from_ms;
    int64_t valid_to_ms; /* 0 while it holds. */
} hf_memory;

typedef HF_LIST(hf_memory) hf_memories;

/* The memories that satisfy `condition`: constant SQL over the table `memory`, which may end in
 * ORDER BY and LIMIT. */
hf_memories hf_memory_select(hf_req *req, hf_db *db, const char *condition, const hf_value *values);
