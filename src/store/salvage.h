/* salvage.h: getting the rows out of a damaged store. */
#pragma once

#include "store/request.h"

typedef struct {
    int64_t rescued;       /* Rows read from the damaged store. */
    int64_t from_backup;   /* Rows that only the backup still had. */
    hf_strings incomplete; /* The tables that could not be read whole. */
} hf_salvaged;

/* What is wrong with an open store, on one line. NULL if it is sound, or if the check failed for
 * another reason, which is then the connection's status. */
const char *hf_salvage_find_damage(hf_arena *arena, hf_db *db);

/* Copies the store at `path` and its WAL, byte for byte, to a new name beside it. */
hf_status hf_salvage_keep(hf_req *req, const char *path, const char **kept);

/* Fills `fresh`, an empty store, from the file `kept`, which stays as it is. Tables that cannot be
 * read whole are completed from `backup`, which may be NULL. The search index is left empty. */
hf_status hf_salvage(hf_req *req, const char *kept, hf_db *backup, hf_db *fresh,
                     hf_salvaged *result);

/* Removes a database's WAL and its index, which must not outlive the file they belong to. */
hf_status hf_salvage_remove_log(hf_req *req, const char *path);
