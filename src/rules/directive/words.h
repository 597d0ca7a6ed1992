/* words.h: a sentence as words and phrases with their roles, and a cursor over them. */
#pragma once

#include "rules/directive/vocabulary.h"

typedef struct {
    hf_str text;         /* As it was typed, without quotation marks. */
    const char *key;     /* As the vocabulary would spell it. */
    const hf_term *term; /* NULL if the vocabulary lacks it. */
    hf_roles roles;      /* The term's; a quoted word has none. */
    bool is_quoted;
    bool is_break; /* Punctuation between clauses, or the end. */
} hf_word;

typedef struct {
    hf_arena *arena;
    hf_vocabulary *vocabulary;
    HF_LIST(hf_word) words;
    size_t at;
} hf_words;

hf_words hf_words_of(hf_vocabulary *vocabulary, const char *sentence);

/* The term for any text, whatever its case, spaces and apostrophes. */
const hf_term *hf_words_term(const hf_words *in, hf_str text);

/* The word `ahead` of the cursor; past the end, a break without text. */
const hf_word *hf_words_peek(const hf_words *in, size_t ahead);
bool hf_words_at(const hf_words *in, hf_word_role role);
bool hf_words_take(hf_words *in, hf_word_role role); /* Steps over the word if it has the role. */
bool hf_words_have(const hf_words *in, hf_word_role role); /* Anywhere in the sentence. */

/* The typed text of the words from `first` up to the cursor. */
const char *hf_words_since(const hf_words *in, size_t first);

bool hf_word_is(const hf_word *word, hf_word_role role);
bool hf_word_is_verb(const hf_word *word);
bool hf_word_is_grammar(const hf_word *word); /* It has a role other than being a name. */
bool hf_word_is_plain(hf_str text);           /* Only letters, and no capital after the first. */
