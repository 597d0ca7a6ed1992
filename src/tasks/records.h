/* records.h: what the store keeps about tasks beside the files' content, as small JSON records. */
#pragma once

#include "base/json.h"
#include "store/request.h"

// clang-format off
#define HF_RECORD_CLAIM      "claim"      /* id: the task's */
#define HF_RECORD_INBOX      "inbox"      /* id: a hash of the title */
#define HF_RECORD_SETTLED    "settled"    /* id: of an inbox item that is not to come back */
#define HF_RECORD_WAITING    "waiting"    /* id: the worktree */
#define HF_RECORD_TODOS      "todos"      /* id: session and agent */
#define HF_RECORD_CHECKPOINT "checkpoint" /* id: the session, or the worktree for its latest */
// clang-format on

typedef struct {
    const char *id;
    int64_t at_ms;
    hf_json *body;
} hf_record;

typedef HF_LIST(hf_record) hf_records;

hf_json *hf_record_get(hf_req *req, hf_db *db, const char *kind, const char *id); /* Or NULL. */

/* Writes nothing if the record already has that body. */
void hf_record_put(hf_req *req, hf_db *db, const char *kind, const char *id, hf_json *body);
bool hf_record_remove(hf_db *db, const char *kind, const char *id);

hf_records hf_record_list(hf_req *req, hf_db *db, const char *kind); /* Oldest first. */

/* Only those that have something at a JSON path: "$.unkept[0]". */
hf_records hf_record_list_with(hf_req *req, hf_db *db, const char *kind, const char *path);

/* Drops what is older than the journal's retention, but never the inbox or a waiting change. */
void hf_record_prune(hf_req *req, hf_db *db);
