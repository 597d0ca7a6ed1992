#include "memory/weigh.h"

hf_weighing hf_weigh(hf_req *req, hf_db *db, const hf_memory *memory) {
    hf_memories same = hf_memory_select(
        req, db, "hash = ?1 AND valid_to IS NULL AND id <> ?2 LIMIT 1",
        HF_VALUES(hf_int(hf_memory_hash(&req->arena, memory)), hf_text(memory->id)));
    if (same.count)
        return (hf_weighing){.duplicate = same.items[0], .is_verbatim = true};
    return (hf_weighing){0};
}
