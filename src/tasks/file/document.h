/* document.h: a task file, read as people write it. Pure: text in, tasks out. */
#pragma once

#include "tasks/file/fields.h"
#include "tasks/file/markdown.h"

typedef enum {
    HF_UNDER_NEUTRAL,
    HF_UNDER_TOPIC,  /* "Bugs": its plain bullets are tasks. */
    HF_UNDER_STATUS, /* "Done": they also have that status. */
    HF_UNDER_NOTES,  /* Its plain bullets are no tasks. */
    HF_UNDER_LEGEND, /* Nothing in it is a task. */
} hf_section_role;

/* The lines from one heading to the next. It inherits what its own heading does not say. */
typedef struct hf_task_section {
    const struct hf_task_section *parent;
    const struct hf_task_section *giver; /* The section whose heading gave the role. */
    hf_str name;
    size_t level; /* 0 before the first heading. */
    hf_section_role role;
    hf_task_status status;
    hf_priority priority;
    bool is_top;       /* Before the first heading, or under the file's title. */
    size_t first_line; /* Indexes into the lines: the heading's, and the next heading's. */
    size_t end_line;
} hf_task_section;

typedef struct hf_task_table {
    HF_LIST(unsigned) columns; /* The classes of each column's name; 0 where it is not read. */
    size_t title_column;
    const hf_task_section *section;
    const hf_line *header;
    const hf_line *last_row; /* The divider, if there is no row. */
} hf_task_table;

typedef struct {
    hf_str text;
    hf_markdown markdown;
    hf_notation notation;
    HF_LIST(hf_task_section *) sections;
    HF_LIST(hf_task_table *) tables; /* Only those of tasks. */
    hf_tasks tasks;                  /* In the file's order. */
} hf_task_document;

/* Allocates in the arena of `words`, and borrows `text`. */
hf_task_document *hf_task_document_read(const hf_task_words *words, hf_str text);
