/* progress.h: long work says how far it is, and a front that has somewhere to show that listens. */
#pragma once

#include "store/request.h"

/* `doing` is a constant such as "Indexing". The work is over when `done` reaches `total`. */
typedef void hf_progress_listener(void *context, const char *doing, size_t done, size_t total);

void hf_progress_listen(hf_req *req, hf_progress_listener *listener, void *context);
void hf_progress_report(hf_req *req, const char *doing, size_t done, size_t total);
