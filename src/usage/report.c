#include "usage/report.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHORT_SESSION_BYTES = 8,
    FIRST_NUMBER_COLUMN = 2,
    NUMBER_COLUMNS = 6
};

static void add_row(hf_table *table, const char *key, const hf_total *total) {
    hf_arena *arena = table->arena;
    if (total->project)
        key = hf_str_copy(arena, hf_text_head(hf_str_of(key), SHORT_SESSION_BYTES));
    HF_TABLE_ROW(table, key, total->project ? hf_path_name(total->project) : NULL,
                 hf_grouped_digits(arena, total->requests), hf_grouped_digits(arena, total->input),
                 hf_grouped_digits(arena, total->output),
                 hf_grouped_digits(arena, total->cache_read),
                 hf_grouped_digits(arena, total->cache_write), hf_total_cost_text(arena, total));
}

void hf_totals_print(hf_buf *out, const char *dimension, const hf_totals *rows,
                     const hf_total *all) {
    hf_table table = {.arena = out->arena,
                      .right_aligned = ((1U << NUMBER_COLUMNS) - 1) << FIRST_NUMBER_COLUMN};
    HF_TABLE_ROW(&table, dimension, hf_equal(dimension, "session") ? "project" : NULL, "requests",
                 "input", "output", "cache read", "cache write", "cost");
    for (size_t i = 0; i < rows->count; i++)
        add_row(&table, rows->items[i].key, &rows->items[i]);
    add_row(&table, "total", all);
    hf_table_print(&table, out);
}

/* Where the separator is a semicolon, a spreadsheet begins a new cell after one, even in quotes. */
static void print_text_cell(hf_buf *out, const char *text) {
    const char *printable = hf_text_printable(out->arena, hf_str_of(text));
    bool may_begin_cell = true;
    hf_buf_putc(out, '"');
    for (const char *at = hf_text_one_line(out->arena, hf_str_of(printable), strlen(printable));
         *at; at++) {
        if (may_begin_cell && strchr("=+-@", *at))
            hf_buf_putc(out, '\'');
        if (*at == '"')
            hf_buf_putc(out, '"');
        hf_buf_putc(out, *at);
        may_begin_cell = *at == ';' || (may_begin_cell && (*at == ' ' || *at == '"'));
    }
    hf_buf_puts(out, "\",");
}

void hf_totals_print_csv(hf_buf *out, const char *dimension, const hf_totals *rows) {
    hf_buf_printf(out,
                  "%s,%srequests,input_tokens,output_tokens,cache_read_tokens,cache_write_tokens,"
                  "unpriced_tokens,cost_usd\n",
                  dimension, hf_equal(dimension, "session") ? "project," : "");
    for (size_t i = 0; i < rows->count; i++) {
        const hf_total *row = &rows->items[i];
        print_text_cell(out, row->key);
        if (row->project)
            print_text_cell(out, row->project);
        const int64_t counts[] = {row->requests,   row->input,       row->output,
                                  row->cache_read, row->cache_write, row->unpriced_tokens};
        for (size_t j = 0; j < HF_COUNT(counts); j++)
            hf_buf_printf(out, "%" PRId64 ",", counts[j]);
        if (hf_total_has_cost(row))
            hf_buf_printf(out, "%.6f\n", row->cost_usd);
        else
            hf_buf_puts(out, "unpriced\n");
    }
}
