/* spool.h: events that could not be written in time wait here, redacted, one file each. */
#pragma once

#include "hooks/hook.h"

const char *hf_spool_dir(hf_req *req);

hf_status hf_spool_add(hf_req *req, hf_event *event);

/* Runs the waiting events through the steps, each exactly once, in a transaction of its own. A
 * failure leaves them waiting and `db` usable. */
hf_status hf_spool_fold(hf_req *req, hf_db *db);

/* Gives the user the notices of replayed prompts, such as a rule that was learned, if the event is
 * one between turns. Needs the hook's transaction. */
void hf_spool_tell_untold(hf_hook *hook);
