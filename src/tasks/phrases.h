/* phrases.h: the patterns of packs/tasks/phrases.txt, each compiled when it is first needed. */
#pragma once

#include "base/regex.h"

typedef struct {
    hf_str name;
    hf_str source;
    hf_regex *compiled;
} hf_phrase;

typedef struct {
    hf_arena *arena;
    HF_LIST(hf_phrase) lines; /* In the pack's order. */
} hf_phrases;

hf_phrases hf_phrases_load(hf_arena *arena);

hf_regex *hf_phrase_regex(const hf_phrases *phrases, hf_phrase *phrase);

/* Looks for the pattern of that name in `text`. `match` may be NULL. */
bool hf_phrases_find(const hf_phrases *phrases, const char *name, hf_str text,
                     hf_regex_match *match);

/* The first group of a match that is set; its ptr is NULL if there is none. */
hf_str hf_match_capture(const hf_regex_match *match);
