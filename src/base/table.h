/* table.h: aligned columns for people to read. */
#pragma once

#include "base/str.h"

typedef struct {
    hf_arena *arena;
    size_t columns;
    hf_strings cells;
    unsigned right_aligned; /* A bit for each column of numbers; the lowest is the first. */
} hf_table;

/* Adds one row of `columns` cells; a NULL cell is empty, and line breaks become spaces. */
#define HF_TABLE_ROW(table, ...)                                                                   \
    hf_table_add((table), (const char *const[]){__VA_ARGS__},                                      \
                 HF_COUNT(((const char *const[]){__VA_ARGS__})))
void hf_table_add(hf_table *table, const char *const *cells, size_t count);

void hf_table_print(const hf_table *table, hf_buf *out);
