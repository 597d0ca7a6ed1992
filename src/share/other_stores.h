/* other_stores.h: finding the stores that other tools keep for a project. */
#pragma once

#include "share/formats.h"

typedef struct {
    const hf_store_format *format;
    const char *path;
} hf_other_store;

typedef HF_LIST(hf_other_store) hf_other_stores;

/* Those in the folder `root`, those that its MCP settings name, and Claude Code's for it. */
hf_other_stores hf_other_stores_find(hf_req *req, const char *root);

/* Says how to import the project's, in `text` and as the array "other_stores" of `result`. Formats
 * that were imported before are left out. */
void hf_other_stores_offer(hf_req *req, hf_buf *text, hf_json *result);
