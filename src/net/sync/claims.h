/* claims.h: task claims as shared items. Each taking of a task is an item of its own, so merging
 * loses none, and every store works out the same holder from them. */
#pragma once

#include "share/team/ledger.h"

/* Enters what this store has claimed, renewed and released into the ledger. */
void hf_sync_gather_claims(hf_exchange *exchange);

/* Gives the task to whoever holds it by the ledger, after the claim `arrived` has entered that. */
void hf_sync_settle_claim(hf_exchange *exchange, const hf_version *arrived);
