/* embedded.h: the files of sql/, packs/ and plugins/, compiled into the program. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *name; /* Relative to the repository: "sql/001_store.sql". */
    hf_str content;   /* Followed by a NUL. */
} hf_embedded;

/* Sorted by name and ended by a zeroed row. */
extern const hf_embedded hf_embedded_files[];

/* Asserts that the file exists: a name is a constant of the program. */
hf_str hf_embedded_get(const char *name);
