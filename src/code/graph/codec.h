/* codec.h: a source as bytes, for the index. */
#pragma once

#include "code/source.h"

hf_str hf_source_encode(hf_arena *arena, const hf_source *source);

/* `bytes` and `path` are borrowed. NULL if the bytes are damaged. */
hf_source *hf_source_decode(hf_arena *arena, const char *path, hf_str bytes);

/* Sets of names, as sorted hashes: they may claim a name that they lack, never the reverse. */
hf_str hf_names_defined(hf_arena *arena, const hf_source *source);
hf_str hf_names_mentioned(hf_arena *arena, const hf_source *source);
uint32_t hf_name_hash(const char *name);
bool hf_names_have(hf_str set, uint32_t hash);
