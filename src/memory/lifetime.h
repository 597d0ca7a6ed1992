/* lifetime.h: how long a memory lives if nobody repeats or confirms it. */
#pragma once

#include "memory/memory.h"

/* When it will be archived; 0 for never. A pin, an import and a review date each keep it. */
int64_t hf_lifetime_end_ms(hf_req *req, const hf_memory *memory);

/* The memories that hold now and whose life is over by `time_ms`. */
hf_memories hf_lifetime_ending(hf_req *req, hf_db *db, int64_t time_ms, size_t limit);
