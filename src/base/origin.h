/* origin.h: who asserted something. */
#pragma once

#include <stdbool.h>

typedef enum {
    HF_ORIGIN_AGENT,
    HF_ORIGIN_USER,
    HF_ORIGIN_TOOL,
    HF_ORIGIN_TEAM,
    HF_ORIGIN_IMPORT,
} hf_origin;

const char *hf_origin_name(hf_origin origin);

/* An unknown name gives HF_ORIGIN_IMPORT, which nothing trusts. */
hf_origin hf_origin_parse(const char *name);
