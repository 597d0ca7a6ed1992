#include "memory/search_index.h"

void hf_search_index_add(hf_req *req, hf_db *db, const hf_memory *memory) {
    (void)req;
    hf_db_exec(db, "INSERT INTO memory_search (rowid, text) VALUES (?1, ?2)",
               HF_VALUES(hf_int(memory->seq), hf_text(memory->text)));
}

void hf_search_index_remove(hf_req *req, hf_db *db, const hf_memory *memory) {
    (void)req;
    hf_db_exec(db, "DELETE FROM memory_search WHERE rowid = ?1", HF_VALUES(hf_int(memory->seq)));
}

void hf_search_index_scrub(hf_db *db) {
    hf_db_exec(db, "INSERT INTO memory_search (memory_search) VALUES ('optimize')", NULL);
}

hf_memories hf_search_similar(hf_req *req, hf_db *db, const char *text, size_t limit) {
    (void)text;
    return hf_memory_select(req, db, "valid_to IS NULL ORDER BY seq DESC LIMIT ?1",
                            HF_VALUES(hf_int((int64_t)limit)));
}
