/* id.h: identifiers that are unique across machines, and content hashes. */
#pragma once

#include "base/str.h"

enum {
    HF_ID_LENGTH = 20,
    HF_SHORT_ID_LENGTH = 8
};

/* `kind` ('m' memory, 'r' rule, ...) and 95 random bits, so any prefix is a fair abbreviation. */
const char *hf_id_new(hf_arena *arena, char kind);

/* The start of an id, as shown to people and agents. Commands accept any unambiguous prefix. */
const char *hf_id_short(hf_arena *arena, const char *id);

/* XXH3, the same on every machine and in every release. Chain calls through `seed`. */
uint64_t hf_hash(hf_str bytes, uint64_t seed);
const char *hf_hash_hex(hf_arena *arena, uint64_t hash);
