/* evidence.h: the occasions on which a memory was stated, and what they do to its confidence. */
#pragma once

#include "base/json.h"
#include "memory/memory.h"

/* An array of {"asserted_by", "at", "how", "quote"?, "session"?, "transcript"?, "offset"?}, oldest
 * first. `offset` is the transcript's size at the time. */
hf_json *hf_evidence_list(hf_arena *arena, const hf_memory *memory);

/* Notes that `origin` states `memory` in the request's session. `how` is a word ("prompt",
 * "remember", "confirm"); `quote` is redacted text or NULL. The same origin in the same session is
 * not another source. */
void hf_evidence_add(hf_req *req, hf_memory *memory, hf_origin origin, const char *how,
                     const char *quote);

/* Adds the evidence and the independent sources of a duplicate to `memory`. */
void hf_evidence_absorb(hf_arena *arena, hf_memory *memory, const hf_memory *duplicate);

/* What a single statement by `origin` is worth. */
double hf_evidence_confidence(hf_origin origin);

/* The line of its transcript, from 1, where a piece of evidence stands; 0 if that file is gone. */
int64_t hf_evidence_line(const hf_json *piece);
