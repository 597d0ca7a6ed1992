/* purge.h: erasing a memory's text from every file that holdfast owns. */
#pragma once

#include "memory/memory.h"

typedef struct {
    hf_strings ids;       /* The memory, and those that were merged into it or say the same. */
    hf_strings altered;   /* Other memories, which quoted it. */
    hf_strings files;     /* The stores and backups that were rewritten. */
    hf_strings unreached; /* Copies in files that are not ours. */
    hf_strings failures;  /* Why some file of ours may still have it. */
} hf_purged;

/* Not inside a transaction. It cannot be undone: the id stays as a tombstone. */
hf_status hf_purge(hf_req *req, hf_db *db, const hf_memory *memory, hf_purged *result);
