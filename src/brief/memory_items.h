/* memory_items.h: a memory as an item of a brief. */
#pragma once

#include "brief/item.h"
#include "memory/memory.h"

/* Labelled with `lead`, which may be NULL, and with what is in doubt: stale, overdue, in conflict.
 * The caller gives it a section and a rank. */
hf_brief_item hf_brief_item_of_memory(hf_brief *brief, const hf_memory *memory, const char *lead);
