/* verdict.h: what holdfast says to a tool call. There is no "allow": that would skip the host's own
 * approval. */
#pragma once

#include "config/config.h"

/* From the mildest to the strictest. */
typedef enum {
    HF_VERDICT_PASS,
    HF_VERDICT_WARN,
    HF_VERDICT_ASK,
    HF_VERDICT_DEFER,
    HF_VERDICT_DENY,
} hf_verdict;

const char *hf_verdict_name(hf_verdict verdict);

/* One reason to warn about a call or stop it. */
typedef struct {
    hf_verdict verdict;
    const char *source; /* A rule's id, "guard:<pack>/<name>", "gate" or "bug:<id>". */
    const char *reason; /* For the agent: what is wrong, on whose word, and the way out. */
} hf_objection;

typedef HF_LIST(hf_objection) hf_objections;

/* What `verdict` becomes when nobody is there to answer: an ASK follows guards.unattended. */
hf_verdict hf_verdict_unattended(const hf_config *config, hf_verdict verdict);
