/* local.h: between a version and the memory or rule that it stands for in this store. */
#pragma once

#include "share/version.h"
#include "store/request.h"

typedef struct {
    hf_version version; /* With revision 1; none if the store lacks the item. */
    hf_origin origin;
    bool is_guarded; /* Nothing from outside may change it without the user's word. */
} hf_local;

hf_local hf_local_read(hf_req *req, hf_db *db, const char *id);

/* Makes the store say what `version` says, in the team's name. */
hf_status hf_local_write(hf_req *req, hf_db *db, const hf_version *version);

/* Shows a teammate's rewording of a guarded memory beside it, as an open conflict. With a
 * `version` that is none or says nothing new, it takes an earlier one away. */
void hf_local_propose(hf_req *req, hf_db *db, const char *id, const hf_version *version);

/* Opens a conflict with each memory that the new memory `id` contradicts. */
void hf_local_weigh(hf_req *req, hf_db *db, const char *id);
