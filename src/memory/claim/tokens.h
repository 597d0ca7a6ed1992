/* tokens.h: the pieces of a sentence, joined into phrases and amounts and given a sense. */
#pragma once

#include "memory/claim/vocabulary.h"

typedef struct {
    hf_role role;
    hf_str key;
    const hf_value_class *value_class; /* VALUE */
    hf_str form; /* QUANTITY: its dimension. NAME: "path", "url", "option", "code" or "name". */
    hf_str word; /* Its first word, as inflected. */
    bool is_opposite;
} hf_token;

typedef HF_LIST(hf_token) hf_tokens;

hf_tokens hf_tokens_of(const hf_vocabulary *vocabulary, hf_str sentence);
