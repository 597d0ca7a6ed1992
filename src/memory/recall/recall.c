#include "memory/recall/recall.h"

enum {
    MAX_WORDS = 64
};

static const char *any_word_of(hf_arena *arena, const char *text) {
    hf_strings quoted = {0};
    for (size_t start = 0, end; text[start] && quoted.count < MAX_WORDS; start = end) {
        for (end = start; hf_is_word(text[end]);)
            end++;
        if (end == start)
            end++;
        else
            hf_strings_add(arena, &quoted,
                           hf_format(arena, "\"%.*s\"", (int)(end - start), text + start));
    }
    return quoted.count ? hf_strings_join(arena, &quoted, " OR ") : "\"\"";
}

hf_hits hf_recall(hf_req *req, hf_db *db, const hf_recall_query *query) {
    const hf_recall_filter *filter = &query->filter;
    hf_rows *rows = hf_db_query(
        db,
        "SELECT id, -rank FROM memory_search JOIN memory ON seq = memory_search.rowid WHERE "
        "memory_search MATCH ?1 AND valid_from <= ?2 AND coalesce(valid_to > ?2, 1) AND "
        "coalesce(kind = ?3, 1) AND coalesce(topic = ?4, 1) AND coalesce(origin = ?5, 1) AND "
        "coalesce(valid_from >= ?6, 1) AND coalesce(valid_from <= ?7, 1) ORDER BY rank LIMIT ?8",
        HF_VALUES(hf_text(any_word_of(&req->arena, query->text)), hf_int(query->as_of_ms),
                  hf_text(filter->kind), hf_text(filter->topic), hf_text(filter->origin),
                  hf_int_or_null(filter->since_ms), hf_int_or_null(filter->until_ms),
                  hf_int((int64_t)query->limit)));
    hf_hits hits = {0};
    while (hf_rows_next(rows))
        *HF_PUSH(&req->arena, &hits) =
            (hf_hit){hf_memory_get(req, db, hf_rows_text(rows, 0)), hf_rows_real(rows, 1)};
    return hits;
}
