/* faults.h: the record that a hook leaves of its own faults, for `doctor`. It is a text file, since
 * the store may be what failed. */
#pragma once

#include "store/request.h"

/* Says `message` on stderr and appends it to the log, if that can be written. */
void hf_fault_record(hf_req *req, const char *message);

/* A hook that crashes or runs out of time can tell nobody. If that is the latest fault, and recent,
 * it becomes this request's. */
void hf_fault_adopt_abandoned(hf_req *req);

/* Whether the request's session has yet to hear of a fault of the kind in `req->fault`; from now on
 * it has. Where that cannot be noted anywhere, the answer is `if_unknown`. */
bool hf_fault_is_news(hf_req *req, bool if_unknown);

/* Beside the store, else among the user's files; NULL if there is neither. */
const char *hf_fault_log_path(hf_req *req);

/* The log's lines, oldest first; each starts with its ISO 8601 time and a space. */
hf_strings hf_fault_list(hf_req *req);
