/* effect.h: whose doing it is when a file changes during a tool call. Pure. */
#pragma once

#include "journal/event.h"

/* Of a line with several commands, the last that applies. */
typedef enum {
    HF_EFFECT_NONE,     /* It changes no code. */
    HF_EFFECT_NAMED,    /* Only the files that it names. */
    HF_EFFECT_ANY,      /* A script, a build, a formatter, `git restore`: the agent's own. */
    HF_EFFECT_LASTING,  /* The same, in a job that goes on after the call. */
    HF_EFFECT_BRANCH,   /* The agent asked for it, but has not seen what the branch holds. */
    HF_EFFECT_INCOMING, /* A pull or merge: other people's work, which the agent has not seen. */
} hf_effect;

/* For a shell or MCP call. */
hf_effect hf_effect_of(hf_arena *arena, hf_event *event);
