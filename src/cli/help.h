/* help.h: help pages, written from the table of operations. */
#pragma once

#include "ops/op.h"

/* Lists the commands of `family`, or all of them if it is NULL. */
void hf_help_list(hf_buf *out, const char *family);

void hf_help_page(hf_buf *out, const hf_op *op);

const char *hf_help_usage(hf_arena *arena, const hf_op *op);          /* "holdfast show ID ..." */
const char *hf_help_spelling(hf_arena *arena, const hf_param *param); /* "--limit N" */
