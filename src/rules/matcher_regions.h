/* matcher_regions.h: whether a place in a file is code, a comment or a string. */
#pragma once

#include "code/language.h"

enum {
    HF_REGION_CODE = 1,
    HF_REGION_COMMENT = 2,
    HF_REGION_STRING = 4,
    HF_REGION_ANY = 7
};

/* Start one with the first three fields. The text is parsed at the first question. */
typedef struct {
    hf_arena *arena;
    const char *path;
    hf_str text;
    bool is_read;
    TSTree *tree;
    unsigned char *marks; /* For each byte, where there is no tree. */
} hf_regions;

/* The opening of a comment or string is code as well, so that `# noqa` can be asked for as it is.
 */
unsigned hf_region_at(hf_regions *regions, size_t offset);

bool hf_is_prose_file(const char *path);
