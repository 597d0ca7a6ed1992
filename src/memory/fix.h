/* fix.h: noticing in the journal that a failure has been mended, and how. */
#pragma once

#include "store/request.h"

/* Call it after a command was journalled. If that command ends a failure, and a few edits or a
 * set-up command lie between the two, the result says so in a sentence; else it is NULL. */
const char *hf_fix_describe(hf_req *req, hf_db *db);
