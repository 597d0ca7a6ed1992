/* splice.h: what adding a task and changing its status share. Private to this folder. */
#pragma once

#include "tasks/file/edit.h"

typedef struct {
    hf_str old; /* Within the document's text; empty for an insertion. */
    hf_str text;
} hf_splice;

/* An edit being put together. */
typedef struct {
    const hf_task_document *document;
    hf_arena *arena;
    HF_LIST(hf_splice) splices;
    const char *anchor; /* The edited task starts `shift` bytes after this place in the old text. */
    size_t shift;
} hf_patch;

hf_patch hf_patch_begin(const hf_task_document *document);
void hf_patch_replace(hf_patch *patch, hf_str old, hf_str text);

/* Inserts `lines`, which start with the edited task, after `before`. `at` is the start of a line or
 * the end of the text; a text without a final line end stays without one. */
void hf_patch_insert_task(hf_patch *patch, const char *at, const char *before, hf_str lines);

/* The same at the end of a section that has no task yet. */
void hf_patch_insert_first_task(hf_patch *patch, const hf_task_section *section, hf_str lines);

/* `range` with the splices applied; empty if they overlap or lie outside it. */
hf_str hf_patch_text(hf_patch *patch, hf_str range);

/* Applies the splices and reads the result. `changed` is NULL for an addition. */
hf_edited hf_patch_apply(hf_patch *patch, const hf_task *changed, hf_task_status wanted);

/* How the file writes a status in a mark of that kind; empty if it never does. */
hf_str hf_style_example(const hf_task_document *document, hf_mark_kind kind, hf_task_status status);

/* What to put in the place of `model` to say `status`. */
hf_str hf_style_spell(const hf_task_document *document, const hf_mark *model,
                      hf_task_status status);

/* The indentation and bullet for an item that follows `model`: numbers count on. */
const char *hf_style_next_lead(const hf_task_document *document, const hf_task *model);

/* `value` with the padding of `cell`, as wide as that if the table is aligned and it fits. */
hf_str hf_style_cell(const hf_task_table *table, hf_arena *arena, hf_str cell, hf_str value);

/* The first section whose own heading gives `status`, or NULL. */
const hf_task_section *hf_style_section(const hf_task_document *document, hf_task_status status);

/* The last task without a parent in exactly that section, or NULL. */
const hf_task *hf_style_last_in(const hf_task_document *document, const hf_task_section *section);

/* The end of the section's last line that is neither blank nor a rule. */
const char *hf_style_section_end(const hf_task_document *document, const hf_task_section *section);

/* A line end if the file leaves a blank line between `model` and the task before it; else "". */
const char *hf_style_gap(const hf_task_document *document, const hf_task *model);
