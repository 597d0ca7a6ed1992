/* report.h: totals as a table for people, or as CSV. */
#pragma once

#include "usage/totals.h"

/* `all` is the last row. */
void hf_totals_print(hf_buf *out, const char *dimension, const hf_totals *rows,
                     const hf_total *all);

/* Safe to open in a spreadsheet: no cell is taken for a formula. */
void hf_totals_print_csv(hf_buf *out, const char *dimension, const hf_totals *rows);
