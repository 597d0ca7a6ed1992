/* verb.h: finding the verb of a sentence, which parts its subject from what is said of it. */
#pragma once

#include "memory/claim/tokens.h"

typedef struct {
    size_t subject; /* Where the subject starts, after an opening such as "On Linux,". */
    size_t start;   /* The verb group: "is not stored". Past the last token if there is none. */
    size_t main;    /* Its last word. */
    bool is_passive;
    bool is_past;
} hf_verb;

hf_verb hf_verb_find(const hf_tokens *tokens);

static inline bool hf_role_is_preposition(hf_role role) {
    return role >= HF_ROLE_FOR && role <= HF_ROLE_AT;
}

static inline bool hf_role_is_verb(hf_role role) {
    return role >= HF_ROLE_CHANGED && role <= HF_ROLE_ACTION;
}

/* A word that says something, unlike one that only gives the sentence its shape. */
static inline bool hf_role_is_content(hf_role role) {
    return role >= HF_ROLE_CHANGED && role <= HF_ROLE_NAME;
}
