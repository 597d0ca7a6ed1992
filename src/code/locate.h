/* locate.h: finding files and definitions anywhere in the worktree, with or without an index. */
#pragma once

#include "code/graph/resolve.h"

/* The file (relative to the project) as it is now, read once per request. `ptr` is NULL if it is
 * absent, private, huge or outside the worktree. */
hf_str hf_locate_text(hf_req *req, const char *path);

/* The same, parsed once per request. Without a grammar it has only its text. */
const hf_source *hf_locate_source(hf_req *req, const char *path);

/* Every file that git does not ignore. This and the next run git, once per request and question. */
hf_strings hf_locate_files(hf_req *req);

/* The files with a grammar that hold `word`. */
hf_strings hf_locate_word(hf_req *req, const char *word);

/* The definitions of NAME or Type.NAME, without prototypes. Without an index, it finds none for a
 * name that very many files use. An index may lack the newest files, so it is asked last if the
 * answer `must_be_current`. */
hf_definitions hf_locate_definitions(hf_req *req, const char *name, bool must_be_current);
