/* tree.h: which paths the worktree has, ignores or once had. */
#pragma once

#include "store/request.h"

/* The files that git would track, relative to the project. */
const hf_strings *hf_tree_files(hf_req *req);

/* Whether a file or folder ends in `path`, with or without its extension: people shorten paths. */
bool hf_tree_has(hf_req *req, const char *path);

/* The same for the files that git has seen deleted. */
bool hf_tree_once_had(hf_req *req, const char *path);

/* An ignored file is made by a build or by each developer, so its absence means nothing. */
bool hf_tree_ignores(hf_req *req, const char *absolute_path);

/* The only file with the name that `path` ends in, or NULL. */
const char *hf_tree_namesake(hf_req *req, const char *path);

/* NULL if it is private, huge or outside the worktree. */
const char *hf_tree_read(hf_req *req, hf_arena *arena, const char *path);
