/* invalidated.h: the record that the git hooks keep of what each commit, merge or checkout made
 * stale. It only feeds a notice: staleness itself is always checked on the spot. */
#pragma once

#include "store/request.h"

/* Logs the owners that have gone stale in this worktree since the last call, and returns them. */
hf_strings hf_invalidated_record(hf_req *req, hf_db *db, const char *git_hook);

typedef struct {
    const char *owner;
    const char *cause; /* "a merge". */
    const char *staleness;
} hf_invalidation;

typedef HF_LIST(hf_invalidation) hf_invalidations;

/* Those logged since then that are still stale in this worktree. */
hf_invalidations hf_invalidated_since(hf_req *req, hf_db *db, int64_t since_ms);
