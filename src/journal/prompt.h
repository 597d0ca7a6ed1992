/* prompt.h: which words of a prompt are the user's own. */
#pragma once

#include "base/str.h"

/* The sentences that the user typed, each with its closing punctuation, list markers removed.
 * Code blocks, quoted lines, pasted logs and the host's own tags are left out; inline code and
 * quotation marks inside a sentence stay. */
hf_strings hf_prompt_sentences(hf_arena *arena, const char *prompt);

/* Splits any prose into sentences; a line break ends one too. */
hf_strings hf_sentences(hf_arena *arena, hf_str text);
