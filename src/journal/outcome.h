/* outcome.h: what a command's output says about how it went. */
#pragma once

#include "code/shell.h"

/* Whether the command runs tests, a build, a linter or a type checker. */
bool hf_command_is_check(const hf_shell_command *command);

/* Whether a check failed although the line exited 0, as `pytest | tail` and `make || true` do. */
bool hf_outcome_hides_failure(hf_arena *arena, const hf_shell *shell, hf_str output);

/* The few lines of failing output that say what went wrong, redacted; "" if there is none. */
const char *hf_outcome_telling_lines(hf_arena *arena, hf_str output);
