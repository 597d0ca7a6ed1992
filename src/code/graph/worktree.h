/* worktree.h: which files are worth indexing. */
#pragma once

#include "store/request.h"

/* The files that git would track, relative to the project. Some may be links, or be gone. */
hf_strings hf_worktree_files(hf_req *req);

/* Not excluded by `index.exclude` or `privacy.paths`, and not holdfast's own. */
bool hf_worktree_wants(hf_req *req, const char *path);

/* Made by a tool: a lock file, minified, or marked so at its top. */
bool hf_is_generated(const char *path, hf_str text);
