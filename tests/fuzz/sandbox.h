/* sandbox.h: a throw-away project for the fuzzers. While an input runs, no path outside it can be
 * reached and no program can be started. */
#pragma once

#include "base/json.h"
#include "hosts/host.h"

/* Each fuzzer defines this. It finds a new project with an empty store as its working directory.
 * A NUL follows `input`. */
void fuzz(hf_arena *arena, hf_str input);

/* Takes the first line off `*input`, for the inputs that start with the name of a host or format.
 */
const char *sandbox_take_line(hf_arena *arena, hf_str *input);

void sandbox_write(hf_arena *arena, const char *path, hf_str content);

/* Runs an operation as an agent would. NULL if it failed. `arguments` is a JSON object. */
hf_json *sandbox_run(hf_arena *arena, const char *operation, const char *arguments);

/* Takes a payload through the hook. Aborts on an answer that allows a call. */
void sandbox_hook(const hf_host *host, hf_json *payload);

/* A payload of Claude Code's, to which the caller adds the event's own fields. */
hf_json *sandbox_payload(hf_arena *arena, const char *event);
