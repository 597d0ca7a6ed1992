/* claude_code_tools.h: Claude Code's tool calls. */
#pragma once

#include "journal/event.h"

void hf_claude_code_decode_tool(hf_arena *arena, hf_json *payload, hf_event *event);
