/* transcript.h: what a line of a Claude Code transcript says about usage. */
#pragma once

#include "base/str.h"
#include "usage/tokens.h"

typedef struct {
    int64_t key; /* The same wherever this request is repeated. */
    const char *model;
    hf_tokens tokens;
} hf_model_request;

typedef struct {
    int64_t key;
    const char *name;
} hf_model_call;

/* A text is NULL if the line does not have it. */
typedef struct {
    int64_t at_ms;
    const char *session;
    const char *cwd;
    const char *effort;
    const char *agent; /* NULL for the main agent. */
    const char *agent_type;
    HF_LIST(hf_model_request) requests; /* The answer's own, and then those of its advisors. */
    HF_LIST(hf_model_call) calls;
} hf_usage_line;

/* Cheap, and true for every line that has usage. */
bool hf_usage_line_is_likely(hf_str line);

/* False if the line is not JSON. One that reports no usage has no requests. */
bool hf_usage_line_parse(hf_arena *arena, hf_str text, hf_usage_line *line);
