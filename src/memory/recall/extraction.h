/* extraction.h: memories that the user's recall.extract_command draws from a session. */
#pragma once

#include "memory/memory.h"

/* Gives the command what was said in `session` since the last time, and stores what it prints as
 * unconfirmed. If it fails nothing is stored, and the next run tries again. Not in a transaction.
 */
hf_status hf_extract(hf_req *req, hf_db *db, const char *session, hf_memories *stored);
