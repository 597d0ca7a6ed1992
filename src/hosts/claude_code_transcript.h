/* claude_code_transcript.h: the two facts that only the end of a transcript has. Both are optional:
 * the file may be absent, huge or not yet flushed. */
#pragma once

#include "journal/event.h"

/* Sets the tokens before and after the compaction that has just ended. */
void hf_claude_code_count_tokens(hf_arena *arena, hf_event *event);

/* The session whose messages this one's transcript starts with, or NULL. */
const char *hf_claude_code_fork_parent(hf_arena *arena, const hf_event *event);
