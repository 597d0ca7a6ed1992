/* statusline.h: the line under Claude Code's prompt. */
#pragma once

#include "base/json.h"
#include "store/request.h"

/* A text is NULL if it is unknown. */
typedef struct {
    int context_percent; /* Or HF_GAUGE_UNKNOWN. */
    const char *model;
    const char *effort;
    const char *cost;
    const char *task;
    hf_strings alerts;
} hf_statusline;

/* The folder that the session is in, or NULL. `input` is what the host sent, and may be NULL. */
const char *hf_statusline_folder(const hf_json *input);

/* Also passes the context's use on to the hooks. It creates no store, and never fails: a fault is
 * an alert. */
hf_statusline hf_statusline_gather(hf_req *req, const hf_json *input);

/* The parts that statusline.show names, on one printable line. */
const char *hf_statusline_text(hf_req *req, const hf_statusline *line);
