/* host.h: an agent's host: its payloads in, its answers out. */
#pragma once

#include "hooks/hook.h"

typedef struct {
    const char *name;
    size_t max_context_chars;

    /* Leaves `event->kind` unknown for an event that holdfast has no use for. `event->cwd` comes in
     * as the process's folder. */
    void (*decode)(hf_arena *arena, hf_json *payload, hf_event *event);

    /* What to print; "" for nothing. */
    const char *(*encode)(const hf_hook *hook);
} hf_host;

extern const hf_host hf_claude_code;

/* NULL names the default. An unknown name gives NULL, and `err` lists the known ones. */
const hf_host *hf_host_find(hf_arena *arena, const char *name, hf_err *err);

/* The reasons of the objections from `mildest` to `strictest`, within the host's cap. */
const char *hf_answer_reasons(const hf_hook *hook, hf_verdict mildest, hf_verdict strictest);

/* The warnings and then the context, within the host's cap. */
const char *hf_answer_context(const hf_hook *hook);
