/* ledger.h: the latest version of each shared item, which git and the fleet both merge into.
 * Everything here needs a transaction. */
#pragma once

#include "share/version.h"
#include "store/request.h"

/* Contents are hf_version.content; 0 is "none". */
typedef struct {
    hf_version version;
    int64_t local_content;    /* What the store said when the two were last compared. */
    bool is_held;             /* `version` would change a guarded item, and waits for the user. */
    int64_t approved_content; /* The wording of a teammate's rule that the user has approved. */
    int64_t file_content;     /* What the files under .holdfast/ last said, */
    int64_t file_revision;    /* and in which revision. */
    bool is_for_fleet; /* Chosen here, or come from the server; not merely found in a file. */
} hf_shared;

/* One round of changes. Start it with the first two fields, and end with hf_exchange_finish(). */
typedef struct {
    hf_req *req;
    hf_db *db;
    hf_strings added; /* The ids that the round has added to the store, */
    size_t changed;   /* and how many it has changed. */
    hf_strings notices;
} hf_exchange;

/* The entry, with any change that the store has made since as a new revision. Its version is none
 * if the item has never been shared. */
hf_shared hf_shared_get(hf_exchange *exchange, const char *id);
void hf_shared_put(hf_exchange *exchange, const hf_shared *shared);

/* The column `digest`: a hash of hf_version_dump(), so of the revision too. */
int64_t hf_shared_digest(const char *dump);

/* Brings every entry up to date with the store, looking only at what may have changed. */
void hf_shared_refresh(hf_exchange *exchange);

/* Makes `version` the latest, passes it on to the store unless that is guarded, and saves. */
hf_status hf_shared_take(hf_exchange *exchange, hf_shared *shared, hf_version version);

/* The user's word: applies a held change, and lets a teammate's rule bind as it now reads. */
hf_status hf_shared_approve(hf_exchange *exchange, hf_shared *shared);
void hf_shared_revoke(hf_exchange *exchange, hf_shared *shared);

void hf_exchange_finish(hf_exchange *exchange);
