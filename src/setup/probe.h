/* probe.h: running an installed command for real, on a scratch project so that it leaves no trace.
 * Each returns what went wrong, or NULL. `argv` ends with NULL. */
#pragma once

#include "base/json.h"
#include "store/request.h"

#define HF_PROBE_SESSION "holdfast-doctor"

/* A new folder that is a project and its own HOLDFAST_HOME, and goes when the request closes. NULL
 * with `req->err` on failure. */
const char *hf_probe_open(hf_req *req);

/* Gives the hook `payload`, which should be of HF_PROBE_SESSION in `scratch`. */
const char *hf_probe_hook(hf_req *req, const char *scratch, const char *const *argv,
                          hf_json *payload);

/* Whether the hooks have recorded that session. */
bool hf_probe_was_recorded(const char *scratch);

const char *hf_probe_mcp(hf_req *req, const char *scratch, const char *const *argv);
