/* user_command.h: running a command from the user's own config. Never call it in a hook. */
#pragma once

#include "store/request.h"

/* Runs the setting recall.NAME_command in a shell, for at most recall.NAME_timeout_ms. It starts in
 * the user's config folder, so that it picks up no file of a repository, and with holdfast switched
 * off, so that an agent which it starts does not come back here. Fails unless it exits 0. */
hf_status hf_user_command_run(hf_req *req, hf_arena *arena, const char *name, hf_str input,
                              hf_str *output, hf_err *err);

bool hf_user_command_is_set(hf_req *req, const char *name);
hf_status hf_user_command_require(hf_req *req, const char *name); /* Fails unless it is set. */
