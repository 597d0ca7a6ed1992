/* suggest.h: "did you mean". Each returns NULL if nothing comes close. */
#pragma once

#include "base/str.h"

/* For a typo, another tool's word ("search") or a command without its family ("callers").
 * `prefix` is "" or a family such as "task ". */
const char *hf_suggest_command(hf_arena *arena, const char *prefix, const char *word);

/* For a typo or an abbreviation, with any number of dashes. */
const char *hf_suggest_option(hf_arena *arena, const char *word, const hf_strings *options);
