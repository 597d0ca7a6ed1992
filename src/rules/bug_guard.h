/* bug_guard.h: judging a change by the fixed bugs whose code it touches. */
#pragma once

#include "rules/verdict.h"
#include "store/request.h"

typedef struct {
    hf_objection objection; /* ASK if the change undoes the fix, else WARN. */
    const char *id;
    int line; /* In the text after the change. */
    int risk; /* From 1 to 100. */
    bool is_undone;
} hf_bug_finding;

typedef HF_LIST(hf_bug_finding) hf_bug_findings;

/* Whether any fix lies in the file `path` (relative to the project). */
bool hf_bugs_exist(hf_db *db, const char *path);

/* `before` and `after` are the whole file. */
hf_bug_findings hf_bugs_judge(hf_req *req, hf_db *db, const char *path, hf_str before,
                              hf_str after);
