/* reliance.h: which definitions an edit changes, and which it directly uses. */
#pragma once

#include "code/graph/resolve.h"
#include "rules/gate/planned.h"

typedef enum {
    HF_RELIES_NOT,
    HF_RELIES_PERHAPS, /* It uses that name on something whose type is not known. */
    HF_RELIES_USES,
    HF_RELIES_EDITS,
} hf_reliance;

typedef struct hf_footprint hf_footprint;

/* Parses nothing yet. Names are resolved in `remembered`: the files that have changed, as the agent
 * saw them. */
hf_footprint *hf_footprint_of(hf_req *req, hf_planned *edit, const hf_definitions *remembered);

hf_reliance hf_footprint_reliance(hf_footprint *footprint, hf_definition definition);

/* Whether a use of the definition, which has left its file, now leads to the same code elsewhere.
 */
bool hf_footprint_finds_moved(hf_footprint *footprint, hf_definition definition);
