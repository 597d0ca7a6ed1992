/* watch.h: keeping the ledger from the calls that an agent makes. */
#pragma once

#include "journal/event.h"
#include "store/request.h"

/* Sets aside what others have changed so far, so that it is not taken for the call's work. */
void hf_watch_before_tool(hf_req *req, hf_db *db, hf_event *event);

void hf_watch_after_tool(hf_req *req, hf_db *db, hf_event *event);
