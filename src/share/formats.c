/* formats.c: the table of formats for import and export. */
#include "share/import.h"
#include "share/jsonl.h"

/* Detection tries them in this order, so the most particular comes first. */
static const hf_format_row FORMATS[] = {
    {"jsonl", hf_jsonl_detect, hf_jsonl_read, hf_jsonl_write},
};

const hf_format_row *hf_format_find(hf_req *req, const char *name, const hf_import *import) {
    hf_strings names = {0};
    for (size_t i = 0; i < HF_COUNT(FORMATS); i++) {
        if (name ? hf_equal(name, FORMATS[i].name) : FORMATS[i].detect(import))
            return &FORMATS[i];
        hf_strings_add(&req->arena, &names, FORMATS[i].name);
    }
    const char *known = hf_strings_join(&req->arena, &names, ", ");
    if (name)
        hf_fail(&req->err, HF_ERR_USAGE, "there is no format '%.80s'; use one of: %s", name, known);
    else
        hf_fail(&req->err, HF_ERR_INVALID,
                "cannot tell the format of '%s'; name it with --from (%s)", import->path, known);
    return NULL;
}
