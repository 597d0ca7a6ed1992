/* lexicon.h: what recall knows about words: the stemmer and the lists in packs/recall. */
#pragma once

#include "base/str.h"

typedef struct hf_lexicon hf_lexicon;

/* Lives as long as `arena`. Each list is read when it is first needed. */
hf_lexicon *hf_lexicon_new(hf_arena *arena);

/* The term that a folded word is indexed under, which all its inflections share. A function word
 * gets a leading '_' instead, so that "us" does not meet the stem of "use". */
hf_str hf_lexicon_term(hf_lexicon *lexicon, hf_arena *arena, hf_str word);

static inline bool hf_term_is_filler(hf_str term) {
    return term.len > 0 && term.ptr[0] == '_';
}

bool hf_lexicon_is_request_word(hf_lexicon *lexicon, hf_str term);
bool hf_lexicon_is_time_word(hf_lexicon *lexicon, hf_str term);

/* The terms that can stand in for `term`. */
hf_strings hf_lexicon_synonyms(hf_lexicon *lexicon, hf_str term);
