/* plan.h: changes to other programs' files, worked out in full before any of them is made. */
#pragma once

#include "base/json.h"
#include "store/request.h"

typedef enum {
    HF_JSON_STRICT,
    HF_JSON_COMMENTS,
    HF_JSON_5
} hf_json_dialect;

typedef struct {
    const char *path;
    const char *purpose; /* For people: "hooks". */
    const char *before;  /* NULL: there is no such file. */
    const char *after;   /* NULL: there is to be none. */
    hf_json *document;   /* If set, hf_plan_settle() derives `after` from it. */
    hf_json_dialect dialect;
} hf_planned_file;

/* Start one with `req` and `record`. */
typedef struct {
    hf_req *req;
    /* A file of our own that lists the objects and arrays that were empty before we filled them.
     * Those stay when our entries go; the others go with them. */
    const char *record;
    HF_LIST(hf_planned_file *) files;
} hf_plan;

/* These give the same file again for the same path. On failure: NULL, and `req->err`. */
hf_planned_file *hf_plan_text(hf_plan *plan, const char *path, const char *purpose);
/* The JSON object in the file, to be changed in place; an absent or blank file is an empty one. */
hf_json *hf_plan_json(hf_plan *plan, const char *path, const char *purpose);
hf_json *hf_plan_json_as(hf_plan *plan, const char *path, const char *purpose,
                         hf_json_dialect dialect);

/* Whether the file has holdfast's name in it. One without has nothing of ours, valid or not. */
bool hf_plan_mentions_us(hf_plan *plan, const char *path, const char *purpose);

/* Notes that `init` put `text` into `list`, so that what a user wrote is never taken back. */
void hf_plan_note_added(hf_plan *plan, const char *list, const char *text);
/* What was so noted, which is then forgotten. */
hf_strings hf_plan_take_added(hf_plan *plan, const char *list);

/* The member of a planned document, added if absent. NULL, with `req->err`, if `parent` is NULL or
 * the member has another type. */
hf_json *hf_plan_member(hf_plan *plan, const char *path, hf_json *parent, const char *key,
                        json_type type);

/* Works out each file's new text, and drops the files that stay as they are. */
void hf_plan_settle(hf_plan *plan);

/* Makes the settled changes. If one fails, those before it are undone. */
hf_status hf_plan_apply(hf_plan *plan);
