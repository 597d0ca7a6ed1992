/* git_hooks.h: the optional git hooks, beside whatever hooks the repository already has. */
#pragma once

#include "store/request.h"

/* Has post-commit, post-merge, post-checkout and post-rewrite run `program` (an absolute path).
 * Doing it again replaces the earlier lines. The files that changed are added to `changed`. */
hf_status hf_git_hooks_install(hf_req *req, const char *program, hf_strings *changed);

/* Puts the hooks back as they were. Outside git, or with none installed, it does nothing. */
hf_status hf_git_hooks_remove(hf_req *req, hf_strings *changed);

bool hf_git_hooks_are_installed(hf_req *req);
