/* pickup.h: bringing what the files under .holdfast/ say into the store.
 *
 * The store belongs to all branches and worktrees, so it follows every file that it has seen in any
 * of them. A file stops counting when it is deleted, not when a branch without it is checked out.
 */
#pragma once

#include "share/team/ledger.h"

typedef enum {
    HF_PICKUP_QUICK,    /* Two lstat() calls: sees all that git does, but no edit in place. */
    HF_PICKUP_THOROUGH, /* One for each file. */
} hf_pickup_depth;

/* Takes the write lock only if something has changed. Under a deadline it stops early, and the next
 * call goes on. */
hf_status hf_team_pick_up(hf_exchange *exchange, hf_pickup_depth depth);

/* "PATH is skipped: why", for the first few broken files of this worktree. */
hf_strings hf_team_problems(hf_req *req, hf_db *db);

/* The item's files in this worktree as of the last pick-up, relative to the project. */
hf_strings hf_team_files_of(hf_req *req, hf_db *db, const char *id);
