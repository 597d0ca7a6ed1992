/* reading.h: the parts of hf_task_document_read(). Private to this folder. */
#pragma once

#include "tasks/file/document.h"

/* Something that may be a task: a list item, a marked line, a row or a heading. */
typedef struct hf_candidate {
    hf_task task;
    struct hf_candidate *parent;
    size_t indent;
    size_t list; /* Items of one unbroken list share this number. */
    bool is_quoted;
    bool has_children;
    bool has_marked_children;
    bool is_task;
    const hf_task_section *as_heading; /* For "- Done:" with items below it. */
} hf_candidate;

typedef HF_LIST(hf_candidate *) hf_candidates;

/* Sets `notation.legend`, and hides the lines that only explain marks. */
void hf_read_legend(hf_task_document *document);

/* Sets `sections`. */
void hf_read_sections(hf_task_document *document);

/* Sets what a section's name says about it. */
void hf_read_section_name(const hf_task_document *document, hf_task_section *section);

/* Reads the table whose header is line `first`, adds a candidate for each row if it is a table of
 * tasks, and returns the index of its last line. */
size_t hf_read_table(hf_task_document *document, const hf_task_section *section, size_t first,
                     hf_candidates *candidates);

/* Sets `is_task` for the candidates that are items or headings. */
void hf_choose_tasks(const hf_task_document *document, const hf_candidates *candidates);
