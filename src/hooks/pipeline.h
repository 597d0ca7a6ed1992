/* pipeline.h: running an event through the steps. */
#pragma once

#include "hooks/hook.h"

/* Called when a step has made the verdict stricter, so that it can outlive a later crash. */
typedef void hf_verdict_listener(const hf_hook *hook);

/* A hook for `event`, with the request's session, agent and transcript taken from it. */
hf_hook hf_hook_begin(hf_req *req, hf_event *event, size_t max_context_chars);

/* Runs the steps on `hook->db` as it is. Returns the first failure of the store itself, after which
 * the remaining steps have run without writing. `listener` may be NULL. */
hf_status hf_hook_run_steps(hf_hook *hook, hf_verdict_listener *listener);
