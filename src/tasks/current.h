/* current.h: what a session is working on, from the store alone: cheap enough for a status line. */
#pragma once

#include "store/request.h"

/* The title of the task that the request's session has claimed, or else of its todo in progress,
 * or else of an active task of the worktree that no other session holds. NULL if there is none. */
const char *hf_task_current_title(hf_req *req, hf_db *db);
