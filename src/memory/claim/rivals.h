/* rivals.h: whether two terms are competing answers to one question. Pure. */
#pragma once

#include "memory/claim/compare.h"

/* `a` is a term of `earlier`, and `b` one of `later`. `shares_words` says whether the two claims
 * have any word in common. The result is never HF_RELATION_DUPLICATE. */
hf_relation hf_rivals_compare(const hf_claim *earlier, const hf_claim_term *a,
                              const hf_claim *later, const hf_claim_term *b, bool shares_words);

/* Whether the term could be part of a name that the vocabulary does not know. */
bool hf_rivals_can_name(const hf_claim_term *term);
