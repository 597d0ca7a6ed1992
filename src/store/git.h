/* git.h: the state of a worktree. */
#pragma once

#include "store/request.h"

typedef struct {
    const char *branch; /* NULL when detached or outside git. */
    const char *commit; /* NULL before the first commit. */
} hf_git_head;

/* Read from git's files, so it is cheap enough for any hook. */
hf_git_head hf_git_read_head(hf_req *req);

/* Runs git in the worktree with `args` (ending in NULL), taking no lock and starting no helper that
 * the repository configures. Costs 2 to 15 ms: not for tool hooks. False if git failed, is missing
 * or ran out of time. */
bool hf_git_run(hf_req *req, const char *const *args, hf_str *output);
#define HF_GIT_ARGS(...) ((const char *const[]){__VA_ARGS__, NULL})
