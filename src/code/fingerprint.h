/* fingerprint.h: hashes of what code means. Comments, layout, line ends, quote style, trailing
 * commas, optional semicolons and redundant parentheses leave them alone. They are stored and
 * shared, so they are the same on every machine, and never 0. */
#pragma once

#include "code/language.h"

typedef struct {
    uint32_t start;
    uint32_t end;
} hf_byte_range;

typedef HF_LIST(hf_byte_range) hf_byte_ranges;

/* The syntax within `range`, with the directive comments just above it. Nodes that lie within one
 * of `omitted` (may be NULL) are left out. */
uint64_t hf_fingerprint_range(const hf_language *language, const TSTree *tree, hf_str text,
                              hf_byte_range range, const hf_byte_ranges *omitted);

uint64_t hf_fingerprint_tree(const hf_language *language, const TSTree *tree, hf_str text);

/* For a file without a grammar: only a BOM, line ends and trailing space are ignored. */
uint64_t hf_fingerprint_text(hf_str text);
