#include "memory/memory.h"

hf_memories hf_memory_select(hf_req *req, hf_db *db, const char *condition,
                             const hf_value *values) {
    const char *sql = hf_format(&req->arena, "SELECT * FROM memory WHERE %s", condition);
    hf_memories memories = {0};
    for (hf_rows *rows = hf_db_query(db, sql, values); hf_rows_next(rows);)
        *HF_PUSH(&req->arena, &memories) = (hf_memory){
            .seq = hf_rows_int(rows, 0),
            .id = hf_rows_text(rows, 1),
            .text = hf_rows_text(rows, 2),
            .kind = hf_rows_text(rows, 3),
            .topic = hf_rows_text(rows, 4),
            .key = hf_rows_text(rows, 5),
            .thread = hf_rows_text(rows, 6),
            .origin = hf_origin_parse(hf_rows_text(rows, 7)),
            .confirmed = hf_rows_int(rows, 8) != 0,
            .pinned = hf_rows_int(rows, 9) != 0,
            .confidence = hf_rows_real(rows, 10),
            .sources = hf_rows_int(rows, 11),
            .session = hf_rows_text(rows, 12),
            .transcript = hf_rows_text(rows, 13),
            .created_ms = hf_rows_int(rows, 14),
            .valid_from_ms = hf_rows_int(rows, 15),
            .valid_to_ms = hf_rows_int(rows, 16),
        };
    return memories;
}
