/* path.h: paths as text. Nothing here touches the file system. */
#pragma once

#include "base/str.h"

/* `path` if it is absolute, else `dir`/`path`; without ".", ".." and doubled slashes. */
char *hf_path_join(hf_arena *arena, const char *dir, const char *path);

char *hf_path_parent(hf_arena *arena, const char *path); /* The parent of "/" is "/". */
const char *hf_path_name(const char *path);
const char *hf_path_extension(const char *path); /* With its dot, or "". */

/* The part of `path` below `root` ("" for the root itself), or NULL if it lies outside. */
const char *hf_path_within(const char *root, const char *path);

/* Matches a relative path as .gitignore does: `*` and `?` stay within a name, `**` spans folders,
 * a pattern without an inner slash matches at any depth, and a folder matches all that it holds.
 * `{a,b}` offers alternatives. */
bool hf_path_matches(const char *pattern, const char *path);
bool hf_path_matches_any(const hf_strings *patterns, const char *path);
