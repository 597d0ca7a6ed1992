/* publish.h: writing chosen items under .holdfast/. A change is always a new file: one that exists
 * is never rewritten, so neither a hand edit nor another branch's work can be lost. */
#pragma once

#include "share/team/ledger.h"

/* Start one with `exchange`, after a thorough pick-up in the same transaction. */
typedef struct {
    hf_exchange *exchange;
    hf_strings written; /* Paths, relative to the project. */
    hf_strings removed; /* Only a purge removes files. */
    hf_strings refusals;
} hf_publication;

/* Writes the items, the tombstones of the shared items that they replace, and their successors. */
hf_status hf_publish(hf_publication *publication, const hf_strings *ids);

/* The items whose files lag behind the store. */
hf_strings hf_publish_changed(hf_exchange *exchange);

/* Those, and the project's own that have never had a file. */
hf_strings hf_publish_due(hf_exchange *exchange);

/* The project's own that had a file and have none in this worktree. */
hf_strings hf_publish_absent(hf_exchange *exchange);
