/* entry.h: taking the text of one list item, heading or cell apart into a title and its fields. */
#pragma once

#include "tasks/file/fields.h"

/* Sets the task's text, title and key, and adds the marks and fields that stand at either end. */
void hf_entry_read(const hf_notation *notation, hf_str text, hf_task *task);

/* Reads a line onto which the title was wrapped. */
void hf_entry_continue(const hf_notation *notation, hf_str text, hf_task *task);
