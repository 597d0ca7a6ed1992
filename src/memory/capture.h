/* capture.h: the few sentences of a conversation that are worth keeping unasked. Pure. */
#pragma once

#include "base/origin.h"
#include "base/str.h"

typedef struct {
    const char *text;
    const char *kind;
    const char *sentence; /* As it was written. */
    bool was_asked;       /* "Remember that ..." */
} hf_captured;

typedef HF_LIST(hf_captured) hf_captures;

/* From the user's prompt, or from the agent's last message in a turn. Pastes, quotes and our own
 * recalled text give nothing. */
hf_captures hf_capture(hf_arena *arena, const char *message, hf_origin speaker);

/* Whether a command installs or regenerates something. */
bool hf_capture_is_remedy(hf_arena *arena, const char *command);
