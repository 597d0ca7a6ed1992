/* jsonl.h: holdfast's own format, JSON Lines. A row is {"text", "key"?, "at"?, "thread"?}, or one
 * that an export wrote. */
#pragma once

#include "share/import.h"

bool hf_jsonl_detect(const hf_import *import);
hf_status hf_jsonl_read(hf_import *import);
hf_status hf_jsonl_write(hf_req *req, hf_db *db, hf_buf *out);
