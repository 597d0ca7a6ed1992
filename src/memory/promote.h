/* promote.h: holdfast's marked block in CLAUDE.md or AGENTS.md. */
#pragma once

#include "memory/memory.h"

/* `content` with `memories` added to the block, which is appended if there is none. Lines of
 * memories that no longer hold are dropped; every other byte stays. NULL, with req->err set, if the
 * block has only one of its marks. */
const char *hf_promote(hf_req *req, hf_db *db, const char *name, hf_str content,
                       const hf_memories *memories);
