/* purge_store.h: erasing a memory's text from one database: a store, or a backup of one. */
#pragma once

#include "memory/memory.h"
#include "scan/eraser.h"

typedef struct {
    hf_strings ids;    /* The memory, and those that were merged into it or say the same. */
    hf_eraser passage; /* Its whole text: taken out of other memories and rules too. */
    hf_eraser traces;  /* Also its sentences, reasons and codes: taken out of all else. */
} hf_purge_target;

/* In a transaction of its own. Other memories that quoted the text are added to `altered`.
 * Unless `may_alter_guarded`, it refuses to change the user's memories or any rule. */
hf_status hf_purge_store(hf_req *req, hf_db *db, const hf_purge_target *target,
                         bool may_alter_guarded, hf_strings *altered);

/* Rewrites the file and empties its WAL, so that no free page keeps what was erased. */
hf_status hf_purge_free_pages(hf_req *req, hf_db *db);
