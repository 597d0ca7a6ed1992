/* tags.h: the marks that a memory's text may carry: [PATTERN], [PREFER], [CORRECTION], a date such
 * as [2026-03-09], and a date with a time to review such as [2026-03-09:3m]. */
#pragma once

#include "base/str.h"

typedef struct {
    hf_strings names;      /* Without brackets. */
    const char *bare_text; /* The text without them. */
    const char *kind;      /* NULL unless a tag names one. */
    int64_t date_ms;
    int64_t review_ms;
} hf_tags;

hf_tags hf_tags_read(hf_arena *arena, const char *text);

/* `from_ms` plus a span such as "10d", "2w", "3m" or "1y"; 0 if `span` is not one. */
int64_t hf_tags_add_span(int64_t from_ms, hf_str span);
