/* handle.h: a hook's life, from a decoded event to its answer. */
#pragma once

#include "hooks/pipeline.h"

/* Opens the store, runs the steps in one transaction, and spools the event if that cannot be
 * committed. It never fails: faults are recorded for `doctor`, and the answer stands. */
void hf_hook_handle(hf_hook *hook, hf_verdict_listener *listener);
