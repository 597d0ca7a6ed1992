/* pieces.h: a sentence cut into words, literals and marks, before any of them has a meaning. */
#pragma once

#include "base/str.h"

typedef struct {
    hf_str text;     /* Folded; a contraction is spelled out as two pieces. */
    bool is_capital; /* It has a capital letter that its place does not explain. */
    bool is_quoted;  /* In backticks or quotation marks. */
    bool is_literal; /* More than letters: a path, an identifier, a number. */
} hf_piece;

typedef HF_LIST(hf_piece) hf_pieces;

/* "," and ":" are pieces too. Accepts any bytes. */
hf_pieces hf_pieces_of(hf_arena *arena, hf_str sentence);
