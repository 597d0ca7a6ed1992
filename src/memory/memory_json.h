/* memory_json.h: a memory as JSON, for --json results, exports and the undo log. */
#pragma once

#include "base/json.h"
#include "memory/memory.h"

/* Sets every field of `memory` on `object`. */
void hf_memory_to_json(hf_arena *arena, const hf_memory *memory, hf_json *object);

/* The way back, believing every field. What is absent is zero. Text is borrowed from `object`. */
hf_memory hf_memory_from_json(hf_arena *arena, const hf_json *object);
