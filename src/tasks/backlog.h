/* backlog.h: a worktree's tasks. The files are the truth; the store remembers which task is which,
 * and logs what changed. */
#pragma once

#include "tasks/files.h"
#include "tasks/identity.h"
#include "tasks/likeness.h"

typedef struct {
    hf_req *req;
    hf_db *db; /* NULL: ids come from the files alone. */
    const hf_task_words *words;
    hf_task_files files;
    hf_tasks tasks;
    hf_sightings earlier; /* As the store has them, vanished ones too. */
    hf_sightings present;
    hf_map by_id;
    hf_gist *gists; /* Use hf_backlog_gist(). */
} hf_backlog;

/* The vocabulary, loaded once a request. */
const hf_task_words *hf_backlog_words(hf_req *req);

/* Only reads. A file that cannot be read has a `problem`, and its tasks are not taken for gone. */
hf_backlog *hf_backlog_read(hf_req *req, hf_db *db);

/* What the store has of a worktree's tasks, vanished ones too. */
hf_sightings hf_backlog_last_seen(hf_req *req, hf_db *db, const char *worktree);

/* Whether one of `earlier` is missed for the first time in this reading. */
bool hf_backlog_has_lost(const hf_backlog *backlog, const hf_sighting *before);

/* Whether hf_backlog_reconcile() would write anything. */
bool hf_backlog_differs(const hf_backlog *backlog);

/* Reads the files, stores what they hold and logs how that differs from the last time. Doing it
 * twice changes nothing. Needs a transaction. */
hf_backlog *hf_backlog_reconcile(hf_req *req, hf_db *db);

/* The same after our own edit, which the caller logs. `task` keeps `id`, or is new if that is NULL.
 */
void hf_backlog_take_edit(hf_backlog *backlog, hf_task *task, const char *id, hf_origin origin);

hf_task *hf_backlog_get(const hf_backlog *backlog, const char *id); /* Exact; or NULL. */

/* By id, by the start of a derived id or by whole title, as a user gives it. */
hf_status hf_backlog_find(const hf_backlog *backlog, const char *name, hf_task **task);

/* Worked out once for each task. */
const hf_gist *hf_backlog_gist(const hf_backlog *backlog, size_t position);

hf_task_file *hf_backlog_file(const hf_backlog *backlog, const char *name); /* Or NULL. */

/* The audit log's word for a change to that status: "task.done". */
const char *hf_task_action(hf_task_status status);
