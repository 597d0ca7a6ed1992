#include "base/table.h"

#include "base/text.h"

#include <assert.h>

void hf_table_add(hf_table *table, const char *const *cells, size_t count) {
    assert(table->columns == 0 || table->columns == count);
    table->columns = count;
    for (size_t i = 0; i < count; i++) {
        /* Control characters would be dropped later, and so must not count as width. */
        hf_str cell = hf_str_of(hf_text_printable(table->arena, hf_str_of(cells[i])));
        hf_strings_add(table->arena, &table->cells, hf_text_one_line(table->arena, cell, cell.len));
    }
}

void hf_table_print(const hf_table *table, hf_buf *out) {
    size_t *widths = HF_NEW(table->arena, size_t, table->columns);
    for (size_t i = 0; i < table->cells.count; i++) {
        size_t width = hf_text_width(hf_str_of(table->cells.items[i]));
        widths[i % table->columns] = HF_MAX(widths[i % table->columns], width);
    }
    size_t padding = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        hf_str cell = hf_str_of(table->cells.items[i]);
        size_t column = i % table->columns;
        size_t slack = widths[column] - hf_text_width(cell);
        size_t before = column < 32 && table->right_aligned >> column & 1 ? slack : 0;
        padding += before;
        if (cell.len > 0) {
            hf_buf_printf(out, "%*s%s", (int)padding, "", cell.ptr);
            padding = 0;
        }
        if (widths[column] > 0)
            padding += slack - before + 2;
        if (column == table->columns - 1) {
            hf_buf_putc(out, '\n');
            padding = 0;
        }
    }
}
