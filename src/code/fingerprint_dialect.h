/* fingerprint_dialect.h: what a fingerprint must know about each grammar. */
#pragma once

#include "code/language.h"

/* Each text is a list of node kinds, separated by spaces. */
typedef struct {
    const char *languages;
    const char *transparent; /* Stands for its content if it holds one node and no comma. */
    const char *optional;    /* Means nothing while it holds no node. */
    const char *strings;
    const char *verbatim; /* Every byte counts, but for CR. */
    const char *numbers;
    const char *comma_counts;     /* `(a,)` is not `(a)`. */
    const char *semicolon_counts; /* `for (a;;)` is not `for (;a;)`. */
    const char *unordered;        /* Formatters sort these. */
    const char *aliases;          /* "kind=other": two spellings of one thing. */
    const char *directives;       /* How comments start that tools act on, separated by "|". */
    bool has_docstrings;
    bool has_raw_single_quotes; /* A backslash between single quotes is only a backslash. */
    bool is_free_form;          /* The tokens alone say everything, whatever the layout. */
} hf_dialect;

const hf_dialect *hf_dialect_of(const hf_language *language);
