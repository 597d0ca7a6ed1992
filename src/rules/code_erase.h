/* code_erase.h: taking a purged text out of anchors, fixed bugs and snapshots. */
#pragma once

#include "store/request.h"

/* `db` is the project's store. */
void hf_code_erase_text(hf_req *req, hf_db *db, const char *text);
