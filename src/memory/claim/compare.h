/* compare.h: whether a statement repeats or contradicts an earlier one. Pure.
 * A word that neither the vocabulary nor the grammar accounts for makes the two independent:
 * merging or superseding wrongly loses knowledge, and a miss loses none. */
#pragma once

#include "memory/claim/claim.h"

/* The later in this list, the stronger the finding. */
typedef enum {
    HF_RELATION_INDEPENDENT,
    HF_RELATION_DOUBTFUL, /* Possibly a contradiction. */
    HF_RELATION_CONTRADICTS,
    HF_RELATION_DUPLICATE,
} hf_relation;

hf_relation hf_claims_compare(const hf_vocabulary *vocabulary, const hf_claims *earlier,
                              const hf_claims *later);
