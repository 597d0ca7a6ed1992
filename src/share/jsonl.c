#include "share/jsonl.h"

#include "base/clock.h"
#include "base/id.h"
#include "base/text.h"
#include "code/anchor.h"
#include "memory/memory_json.h"
#include "rules/exchange.h"

#include <string.h>

enum {
    MAX_LINE_BYTES = 1 << 20,
    DETECTED_LINES = 20
};

bool hf_jsonl_detect(const hf_import *import) {
    hf_str rest = hf_str_skip_bom(import->content);
    if (hf_ends(import->path, ".jsonl") || (rest.ptr && hf_str_trim(rest).len == 0))
        return true;
    hf_str line;
    for (size_t i = 0; i < DETECTED_LINES && hf_str_next_line(&rest, &line); i++) {
        hf_err ignored;
        if (line.len <= MAX_LINE_BYTES &&
            hf_json_text(hf_json_parse(&import->req->arena, line, &ignored), "text"))
            return true;
    }
    return false;
}

static bool is_memory_id(const char *id) {
    return id && id[0] == 'm' && strlen(id) == HF_ID_LENGTH &&
           strspn(id, "0123456789abcdefghijklmnopqrstuvwxyz") == HF_ID_LENGTH;
}

/* A number is as good a name as a string. Returns false for any other type. */
static bool read_name(hf_arena *arena, const hf_json *row, const char *key, const char **name) {
    hf_json *value = hf_json_get(row, key);
    if (json_object_is_type(value, json_type_int))
        *name = hf_json_dump(arena, value);
    return !value || *name;
}

/* Returns what is wrong with the row, or NULL. */
static const char *read_memory(hf_import *import, hf_arena *scratch, const hf_json *row) {
    hf_memory memory = hf_memory_from_json(scratch, row);
    if (hf_str_trim(hf_str_of(memory.text)).len == 0 &&
        (memory.state != HF_MEMORY_PURGED || !memory.text))
        return "\"text\" must be a string that is not empty";
    if (!read_name(scratch, row, "key", &memory.key) ||
        !read_name(scratch, row, "thread", &memory.thread))
        return "\"key\" and \"thread\" must be strings";
    if (hf_json_get(row, "at") &&
        !hf_time_parse(hf_str_of(hf_json_text(row, "at")), &memory.valid_from_ms))
        return "\"at\" must be a time like 2026-03-09 or 2026-03-09T14:05:00Z";
    if (!hf_str_among(hf_str_of(memory.kind), HF_MEMORY_KINDS))
        memory.kind = NULL;
    if (!is_memory_id(memory.id))
        memory.id = NULL;
    if (!memory.created_ms)
        memory.created_ms = memory.valid_from_ms;
    hf_import_memory(import, scratch, memory, hf_json_get(row, "anchors"));
    return NULL;
}

static const char *read_rule(hf_import *import, const hf_json *row) {
    bool is_new = false;
    if (hf_rules_import(import->req, import->db, row, import->trust, &is_new) != HF_OK)
        return import->req->err.message;
    import->rules += is_new;
    import->known += !is_new;
    return NULL;
}

static const char *read_line(hf_import *import, hf_arena *scratch, hf_str line) {
    if (line.len > MAX_LINE_BYTES)
        return "the line is longer than 1 MB";
    hf_err err;
    const hf_json *row = hf_json_parse(scratch, hf_str_of(hf_text_repair(scratch, line)), &err);
    if (!hf_json_is_object(row))
        return "not a JSON object";
    if (hf_equal(hf_json_text(row, "type"), "rule"))
        return read_rule(import, row);
    return read_memory(import, scratch, row);
}

hf_status hf_jsonl_read(hf_import *import) {
    hf_str rest = hf_str_skip_bom(import->content);
    hf_str line;
    for (size_t number = 1; hf_str_next_line(&rest, &line); number++) {
        hf_arena scratch = {0};
        const char *problem = hf_str_trim(line).len ? read_line(import, &scratch, line) : NULL;
        hf_arena_release(&scratch);
        HF_CHECK(hf_db_status(import->db));
        if (problem)
            hf_import_reject(import, number, problem);
    }
    return HF_OK;
}

hf_status hf_jsonl_write(hf_req *req, hf_db *db, hf_buf *out) {
    hf_memories memories = hf_memory_select(req, db, "true ORDER BY seq", NULL);
    for (size_t i = 0; i < memories.count; i++) {
        const hf_memory *memory = &memories.items[i];
        hf_arena scratch = {0};
        hf_json *row = hf_json_object(&scratch);
        hf_json_set_text(row, "type", "memory");
        hf_memory_to_json(&scratch, memory, row);
        hf_json_set_time(row, "at", memory->valid_from_ms);
        if (hf_anchor_list(req, db, memory->id).count > 0)
            hf_json_set(row, "anchors", hf_anchor_export(req, db, memory->id));
        hf_buf_printf(out, "%s\n", hf_json_dump(&scratch, row));
        hf_arena_release(&scratch);
    }
    hf_json *rules = hf_json_array(&req->arena);
    hf_rules_export(req, db, rules);
    for (size_t i = 0; i < hf_json_count(rules); i++)
        hf_buf_printf(out, "%s\n", hf_json_dump(&req->arena, hf_json_at(rules, i)));
    return hf_db_status(db);
}
