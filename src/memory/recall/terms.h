/* terms.h: splitting text into the terms that are indexed and searched.
 *
 * Case and accents are folded. `maxRetryCount`, `max_retry_count` and `OPS-417` give their parts
 * and then the parts joined. Scripts without spaces give each character and each pair. */
#pragma once

#include "memory/recall/lexicon.h"

/* Raise it when splitting or stemming changes, so that stores are indexed again. */
enum {
    HF_TERMS_VERSION = 1
};

typedef enum {
    HF_TERM_WORD,
    HF_TERM_JOINED,    /* The `parts` terms before it, as one. */
    HF_TERM_PAIR,      /* Two characters of a script without spaces. */
    HF_TERM_CHARACTER, /* One that is also in a pair. */
} hf_term_kind;

typedef struct {
    hf_str text;
    hf_str word; /* Folded, but not stemmed. */
    hf_term_kind kind;
    size_t parts;
    bool is_code;     /* JOINED, and unlike "read-only" or a name such as "JavaScript". */
    bool is_capitals; /* "MIT", "US". */
    size_t sentence;  /* Counts from 0. */
} hf_term;

typedef HF_LIST(hf_term) hf_terms;

/* Linear, and accepts any bytes. The terms may point into `text`. */
hf_terms hf_terms_of(hf_lexicon *lexicon, hf_arena *arena, hf_str text);

/* The terms of `text` with a space after each: the form that is stored. */
void hf_terms_write(hf_lexicon *lexicon, hf_str text, hf_buf *out);
