/* spool.h: events that could not be written in time wait here, redacted, one file each. */
#pragma once

#include "journal/event.h"
#include "store/request.h"

const char *hf_spool_dir(hf_req *req);

hf_status hf_spool_add(hf_req *req, hf_event *event);

/* Runs the waiting events through the steps, each exactly once, in a transaction of its own. A
 * failure leaves them waiting and `db` usable. */
hf_status hf_spool_fold(hf_req *req, hf_db *db);
