/* tie.h: one anchor, and what has become of its code. It holds hashes, never the code itself. */
#pragma once

#include "code/graph/resolve.h"

typedef struct {
    const char *path;     /* Relative to the project; a folder's ends in a slash. */
    const char *symbol;   /* Qualified; "" for the whole file. */
    uint64_t fingerprint; /* 0 for a folder, which only has to exist. */
    uint64_t content;     /* Of the file's bytes: while it matches, nothing is parsed. */
    const char *marks;    /* Four hex digits for each line, to tell which lines changed. */
    const char *moved;    /* Where it was last found when `path` lacked it; may be NULL. */
} hf_tie;

typedef HF_LIST(hf_tie) hf_ties;

/* To the code as it is now. The symbol may be NULL. */
hf_tie hf_tie_to(hf_req *req, hf_definition code);

/* From PATH, PATH:SYMBOL, PATH:LINE or a SYMBOL that is defined once, as a user gave it. */
hf_status hf_tie_parse(hf_req *req, const char *about, hf_tie *tie);

/* To the paths and symbols that `text` unmistakably names. */
hf_ties hf_ties_named(hf_req *req, const char *text);

const char *hf_tie_text(hf_arena *arena, const hf_tie *tie); /* PATH[:SYMBOL] */

typedef struct {
    const char *staleness; /* NULL if it is fresh. */
    const char *path;      /* Where the code is now; NULL if it is gone. */
    const char *symbol;    /* Its name there. */
} hf_fate;

hf_fate hf_tie_fate(hf_req *req, const hf_tie *tie);

/* For tie_fate.c: */
uint64_t hf_tie_fingerprint(hf_definition code);            /* Overloads count together. */
const char *hf_tie_line_mark(hf_arena *arena, hf_str line); /* "" for a comment or blank line. */

/* By its whole qualified name, a definition before a prototype; NULL if there is none. */
const hf_symbol *hf_tie_symbol_in(const hf_source *source, const char *qualified);
