#include "tasks/records.h"

#include "base/clock.h"

static hf_json *parse(hf_req *req, const char *body) {
    hf_err ignored;
    return body ? hf_json_parse(&req->arena, hf_str_of(body), &ignored) : NULL;
}

hf_json *hf_record_get(hf_req *req, hf_db *db, const char *kind, const char *id) {
    return parse(req, hf_db_text(db, "SELECT body FROM task_record WHERE kind = ?1 AND id = ?2",
                                 HF_VALUES(hf_text(kind), hf_text(id))));
}

void hf_record_put(hf_req *req, hf_db *db, const char *kind, const char *id, hf_json *body) {
    hf_db_exec(db,
               "INSERT INTO task_record VALUES (?1, ?2, ?3, ?4) "
               "ON CONFLICT DO UPDATE SET at = ?3, body = ?4 WHERE body <> ?4",
               HF_VALUES(hf_text(kind), hf_text(id), hf_int(req->now_ms),
                         hf_text(hf_json_dump(&req->arena, body))));
}

bool hf_record_remove(hf_db *db, const char *kind, const char *id) {
    return hf_db_exec(db, "DELETE FROM task_record WHERE kind = ?1 AND id = ?2",
                      HF_VALUES(hf_text(kind), hf_text(id))) > 0;
}

hf_records hf_record_list(hf_req *req, hf_db *db, const char *kind) {
    return hf_record_list_with(req, db, kind, NULL);
}

hf_records hf_record_list_with(hf_req *req, hf_db *db, const char *kind, const char *path) {
    hf_records records = {0};
    hf_rows *rows =
        hf_db_query(db,
                    "SELECT id, at, body FROM task_record WHERE kind = ?1 AND (?2 IS NULL OR "
                    "json_valid(body) AND json_type(body, ?2) IS NOT NULL) ORDER BY at, id",
                    HF_VALUES(hf_text(kind), hf_text(path)));
    while (hf_rows_next(rows))
        *HF_PUSH(&req->arena, &records) = (hf_record){hf_rows_text(rows, 0), hf_rows_int(rows, 1),
                                                      parse(req, hf_rows_text(rows, 2))};
    return records;
}

void hf_record_prune(hf_req *req, hf_db *db) {
    int64_t oldest_ms =
        req->now_ms - hf_config_int(&req->config, "journal.retention_days") * HF_DAY_MS;
    hf_db_exec(db,
               "DELETE FROM task_record WHERE kind IN (?2, ?3, ?4, ?5) AND at < ?1 AND id <> ?6",
               HF_VALUES(hf_int(oldest_ms), hf_text(HF_RECORD_CLAIM), hf_text(HF_RECORD_SETTLED),
                         hf_text(HF_RECORD_TODOS), hf_text(HF_RECORD_CHECKPOINT),
                         hf_text(req->project.root)));
}
