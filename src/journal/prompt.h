/* prompt.h: which words of a prompt are the user's own. */
#pragma once

#include "base/str.h"

/* The sentences that the user typed, each with its closing punctuation, list markers removed.
 * Code, quoted lines, logs, diffs, text introduced as someone else's, the host's tags and our own
 * recalled text are left out; inline code and quotation marks inside a sentence stay. Linear: of a
 * huge prompt only the two ends give sentences. */
hf_strings hf_prompt_sentences(hf_arena *arena, const char *prompt);

/* Splits any prose into sentences; a line break ends one too. Inline code and quotations are not
 * split. */
hf_strings hf_sentences(hf_arena *arena, hf_str text);

/* `line` trimmed, without a leading bullet, number or check box. */
hf_str hf_without_list_marker(hf_str line);
