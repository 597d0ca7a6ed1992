/* tracking.h: what git makes of a settings file. */
#pragma once

#include "setup/plan.h"

/* Whether the file, or the one that it links to, is in a repository: the project's, or one of
 * the user's dotfiles. */
bool hf_is_tracked(hf_req *req, const char *path);

/* Whether git ignores it, or it links to a file outside the project. */
bool hf_is_ignored(hf_req *req, const char *path);

/* Fails if a symlink that came with the repository leads `relative` out of the worktree. The user's
 * own symlinks may lead anywhere. */
hf_status hf_check_tracked_links(hf_req *req, const char *relative);

/* Has git ignore the file in this clone, through .git/info/exclude; and takes that back. */
hf_status hf_plan_ignore(hf_plan *plan, const char *relative);
hf_status hf_plan_unignore(hf_plan *plan, const char *relative);
