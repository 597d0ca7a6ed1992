/* choose.h: which items leave this store. Nothing does until it is chosen here. */
#pragma once

#include "share/team/ledger.h"

/* The project's own memories and rules that hold now and have not been chosen yet. What was
 * imported from transcripts is private conversation, and leaves only by name. */
hf_strings hf_share_unchosen(hf_db *db);

/* The whole id of the project's memory or rule that starts with `prefix`. */
hf_status hf_share_resolve(hf_req *req, hf_db *db, const char *prefix, const char **id);

/* Gives the item an entry if it has none. If it may not leave, as when it had a secret, this
 * fails with the reason, and the transaction can go on. */
hf_status hf_share_choose(hf_exchange *exchange, const char *id, hf_shared *shared);

/* Whether a version that is already in the ledger may leave; fails likewise. */
hf_status hf_share_check(hf_req *req, const hf_version *version);

/* The id of what replaced it, if this store or the fleet made that; else NULL. It leaves with the
 * tombstone, or others would lose the old statement and not get the new. */
const char *hf_share_successor(hf_exchange *exchange, const hf_version *version);
