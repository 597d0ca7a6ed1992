/* plain_text.h: undoing the ways in which Unicode can disguise a word. */
#pragma once

#include "base/str.h"

typedef struct {
    hf_str text;
    bool has_other_scripts; /* Letters from Cyrillic on. */
    bool had_hidden_text;   /* A run of invisible tag characters, longer than any flag's. */
} hf_plain_text;

/* ASCII stays as it is. Other characters are decomposed (NFKD) and lower-cased, lose their accents,
 * and become the Latin letter or the quotation mark that they look like. Invisible ones are
 * dropped, but tag characters become the ASCII that they stand for. */
hf_plain_text hf_plain_text_of(hf_arena *arena, hf_str text);
