/* advice.h: warnings about what an edit would break. Both first test the text, and parse only if
 * the edit brings a new name into a call, or changes what looks like a list of parameters. */
#pragma once

#include "rules/gate/planned.h"

/* Calls that it adds to project functions that certainly do not exist; NULL if there are none. */
const char *hf_advise_missing_calls(hf_req *req, hf_planned *edit);

/* The callers of the functions whose signatures it changes; NULL if there are none. */
const char *hf_advise_callers(hf_req *req, hf_planned *edit);
