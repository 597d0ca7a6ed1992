#include "share/import.h"

#include "base/id.h"
#include "code/anchor.h"
#include "memory/evidence.h"
#include "memory/remember.h"
#include "scan/redact.h"

enum {
    MAX_PROBLEMS = 1000
};

void hf_import_reject(hf_import *import, size_t line, const char *message) {
    hf_arena *arena = &import->req->arena;
    if (import->bad++ < MAX_PROBLEMS)
        *HF_PUSH(arena, &import->problems) =
            (struct hf_import_problem){line, hf_copy(arena, message)};
}

/* The same row gets the same id on every machine and at every import. Equal rows of one source are
 * told apart by their order, since they are never merged. */
static const char *id_from_content(hf_import *import, hf_arena *scratch, const hf_memory *memory,
                                   int64_t stated_ms) {
    static const char DIGITS[] = "0123456789abcdefghjkmnpqrstvwxyz";
    hf_arena *arena = &import->req->arena;
    const char *parts[] = {memory->key, memory->thread, memory->entity, memory->text};
    uint64_t hash = (uint64_t)stated_ms;
    for (size_t i = 0; i < HF_COUNT(parts); i++)
        hash = hf_hash(hf_str_of(parts[i]), hash + i);
    void **count = hf_map_entry(arena, &import->repeats, hf_str_of(hf_hash_hex(arena, hash)));
    if (!*count)
        *count = HF_NEW(arena, uint64_t, 1);
    hash += (*(uint64_t *)*count)++;
    char *id = HF_NEW(scratch, char, HF_ID_LENGTH + 1);
    id[0] = 'm';
    for (size_t i = 1; i < HF_ID_LENGTH; i++)
        id[i] = DIGITS[hf_hash((hf_str){DIGITS, i}, hash) % (sizeof DIGITS - 1)];
    return id;
}

static void distrust(hf_memory *memory) {
    memory->origin = HF_ORIGIN_IMPORT;
    memory->as_is = true;
    memory->confirmed = memory->pinned = false;
    memory->confidence = 0;
    memory->sources = 1;
    memory->evidence = memory->session = memory->transcript = NULL;
}

static const char *redacted_evidence(hf_arena *arena, const hf_memory *memory) {
    hf_json *list = hf_evidence_list(arena, memory);
    for (size_t i = 0; i < hf_json_count(list); i++) {
        const char *quote = hf_json_text(hf_json_at(list, i), "quote");
        if (quote)
            hf_json_set_text(hf_json_at(list, i), "quote", hf_redact(arena, quote));
    }
    return hf_json_dump(arena, list);
}

void hf_import_memory(hf_import *import, hf_arena *scratch, hf_memory memory,
                      const hf_json *anchors) {
    hf_req *req = import->req;
    if (!import->trust || memory.origin == HF_ORIGIN_IMPORT)
        distrust(&memory);
    if (memory.evidence)
        memory.evidence = redacted_evidence(scratch, &memory);
    memory.sources = HF_MAX(memory.sources, 1);
    bool has_id = memory.id != NULL;
    int64_t stated_ms = memory.valid_from_ms;
    memory.id = hf_or(memory.id, "");
    hf_memory_complete(req, scratch, &memory);
    if (!has_id)
        memory.id = id_from_content(import, scratch, &memory, stated_ms);
    if (memory.state == HF_MEMORY_ACTIVE && memory.valid_to_ms)
        memory.state = HF_MEMORY_SUPERSEDED;
    if (memory.state != HF_MEMORY_ACTIVE)
        hf_memory_end(&memory, memory.state, NULL, memory.valid_to_ms);
    if (!hf_memory_insert(req, import->db, &memory)) {
        import->known++;
        return;
    }
    import->memories++;
    if (hf_json_count(anchors) > 0 && !memory.user_wide)
        hf_anchor_import(req, import->db, memory.id, anchors);
}
