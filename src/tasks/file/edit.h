/* edit.h: changing a task file in its own style. Pure: a document in, a document out.
 *
 * Every edit is read back before it is accepted: the task must read as was asked, and every other
 * task as it did before. */
#pragma once

#include "tasks/file/document.h"

typedef struct {
    hf_task_document *document; /* NULL if there is no safe way to make the change. */
    hf_task *task;              /* The one that was added or changed, in the new document. */
} hf_edited;

typedef struct {
    const char *title; /* One line. */
    hf_priority priority;
    int64_t due_ms;
    hf_strings after;
    const hf_task *parent;          /* NULL for none. */
    const hf_task_section *section; /* NULL: where open tasks go. */
} hf_task_draft;

hf_edited hf_edit_add(const hf_task_document *document, const hf_task_draft *draft);

/* `reason` is one line, or NULL. */
hf_edited hf_edit_status(const hf_task_document *document, const hf_task *task,
                         hf_task_status status, const char *reason);
