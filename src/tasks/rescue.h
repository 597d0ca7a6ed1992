/* rescue.h: tasks that were added through holdfast and are lost with uncommitted work. They go to
 * the inbox, never back into the file. */
#pragma once

#include "tasks/backlog.h"

/* For a backlog that was just reconciled: the tasks that git took out, as `git checkout .` does. */
void hf_rescue_rolled_back(const hf_backlog *backlog);

/* The tasks of worktrees that no longer exist. */
void hf_rescue_from_removed_worktrees(const hf_backlog *backlog);
