/* import.h: reading other stores in. A format is one file, and one row of the table in formats.c.
 */
#pragma once

#include "base/json.h"
#include "base/map.h"
#include "memory/memory.h"

/* Start one with the first five fields, inside a transaction of `db`. */
typedef struct {
    hf_req *req;
    hf_db *db;
    const char *path; /* A file or folder; "-" for stdin. */
    hf_str content;   /* The file's; empty for a folder. */
    bool trust;       /* Believe the origins that the source states. */

    size_t memories;
    size_t rules;
    size_t known; /* Rows that were there already. */
    size_t bad;
    HF_LIST(struct hf_import_problem {
        size_t line;
        const char *message;
    })
    problems;       /* The first few of `bad`. */
    hf_map repeats; /* How often each row without an id has occurred. */
} hf_import;

typedef struct {
    const char *name;
    bool (*detect)(const hf_import *import);
    hf_status (*read)(hf_import *import); /* Fails only if the store does. */
    /* NULL for a format that is only read. */
    hf_status (*write)(hf_req *req, hf_db *db, hf_buf *out);
} hf_format_row;

/* The format called `name`, or without a name the one that `import` is in. NULL sets req->err. */
const hf_format_row *hf_format_find(hf_req *req, const char *name, const hf_import *import);

/* Stores one memory as it is, redacted, unless it is known. Without an id it gets one from its
 * content. `anchors` may be NULL; `scratch` need only outlive the call. */
void hf_import_memory(hf_import *import, hf_arena *scratch, hf_memory memory,
                      const hf_json *anchors);

/* Notes a line that was left out. */
void hf_import_reject(hf_import *import, size_t line, const char *message);
