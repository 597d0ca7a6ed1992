/* retention.h: keeping the journal within its limits. */
#pragma once

#include "store/request.h"

/* Drops the events, receipts and context marks of summarised sessions past journal.retention_days,
 * then the oldest events past journal.max_events. Each call does a bounded share of the work, and
 * returns how many events went. */
int64_t hf_journal_prune(hf_req *req, hf_db *db);

/* Drops the entries that record the writing of a memory, for a purge. */
void hf_journal_erase_memory(hf_db *db, const char *id);
