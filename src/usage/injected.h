/* injected.h: the tokens that hooks put into agents' contexts, added up for each local day. */
#pragma once

#include "store/request.h"

void hf_injected_add(hf_req *req, hf_db *db, size_t tokens);

/* Both times are starts of days. */
int64_t hf_injected_between(hf_req *req, hf_db *db, int64_t since_ms, int64_t before_ms);
