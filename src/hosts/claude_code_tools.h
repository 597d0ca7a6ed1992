/* claude_code_tools.h: Claude Code's tool calls. */
#pragma once

#include "journal/event.h"

void hf_claude_code_decode_tool(hf_arena *arena, hf_json *payload, hf_event *event);

/* The call in a PostToolBatch that the user rejected with a message, as the payload of a failure;
 * NULL if there is none. No other event reports a rejection. */
hf_json *hf_claude_code_find_rejection(hf_arena *arena, const hf_json *batch,
                                       const hf_event *event);
