/* task.h: one task, as its file has it. */
#pragma once

#include "base/origin.h"
#include "base/str.h"

/* Where two marks on one line disagree, the later status here wins. */
typedef enum {
    HF_TASK_OPEN,
    HF_TASK_ACTIVE,
    HF_TASK_BLOCKED,
    HF_TASK_DEFERRED,
    HF_TASK_DONE,
    HF_TASK_CANCELLED,
    HF_TASK_STATUS_COUNT,
} hf_task_status;

typedef enum {
    HF_PRIORITY_NONE,
    HF_PRIORITY_URGENT,
    HF_PRIORITY_HIGH,
    HF_PRIORITY_MEDIUM,
    HF_PRIORITY_LOW,
} hf_priority;

typedef enum {
    HF_MARK_BOX,    /* "[x]" */
    HF_MARK_SYMBOL, /* An emoji before the title. */
    HF_MARK_WORD,   /* "DONE" before the title. */
    HF_MARK_FIELD,  /* A table's cell, or the value of "Status:". */
    HF_MARK_NOTE,   /* " (blocked: no key)" after the title. */
    HF_MARK_STRIKE, /* Each "~~". */
} hf_mark_kind;

/* Something in the file that tells a status. */
typedef struct {
    hf_mark_kind kind;
    hf_task_status status;
    hf_str text;  /* What another status replaces. */
    hf_str whole; /* With its brackets and spacing: what goes when the mark is removed. */
} hf_mark;

typedef HF_LIST(hf_mark) hf_marks;

typedef enum {
    HF_FORM_ITEM,
    HF_FORM_ROW,
    HF_FORM_HEADING,
} hf_task_form;

/* The slices point into the text of the task's document. */
typedef struct hf_task {
    const char *title;
    bool is_known_clean;    /* The store's redacted copy of the title is the same. */
    const char *key;        /* The title, normalised. */
    const char *written_id; /* NULL unless the file gives one. */
    hf_task_status status;
    const char *reason; /* For the status; may be NULL. */
    hf_priority priority;
    int64_t due_ms;
    hf_strings after; /* The ids of the tasks that it waits for. */

    struct hf_task *parent;
    const struct hf_task_section *section;
    const struct hf_task_table *table; /* Of a row. */
    hf_task_form form;
    size_t line;    /* From 1. */
    hf_str block;   /* Its lines and all that is nested in them, with their line ends. */
    hf_str lead;    /* The indentation and the bullet. */
    hf_str text;    /* The rest of the line; in a row, the title's cell. */
    hf_str id_text; /* The written id with its brackets, if it stands before the title. */
    hf_marks marks;

    /* Set by the backlog: */
    const char *id;
    const char *file; /* Relative to the project. */
    hf_origin origin; /* HF_ORIGIN_TEAM for a line that was found in the file. */
} hf_task;

typedef HF_LIST(hf_task *) hf_tasks;

#define HF_TASK_STATUS_NAMES "open active blocked deferred done cancelled"
#define HF_PRIORITY_NAMES "urgent high medium low"

const char *hf_task_status_name(hf_task_status status);
hf_task_status hf_task_status_parse(const char *name); /* An unknown name is open. */
const char *hf_priority_name(hf_priority priority);    /* NULL for none. */

static inline bool hf_task_is_closed(hf_task_status status) {
    return status >= HF_TASK_DONE;
}

/* The title without the secrets that the file may hold. */
const char *hf_task_shown_title(hf_arena *arena, const hf_task *task);

/* The first mark of that kind, or NULL. */
const hf_mark *hf_task_mark(const hf_task *task, hf_mark_kind kind);
