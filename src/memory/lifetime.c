#include "memory/lifetime.h"

#include "base/clock.h"

static hf_strings all_kinds(hf_arena *arena) {
    return hf_strings_split(arena, hf_str_of(HF_MEMORY_KINDS), ' ');
}

static int64_t lifetime_ms(hf_req *req, const char *kind) {
    return HF_DAY_MS *
           hf_config_int(&req->config, hf_format(&req->arena, "lifetime.%s_days", kind));
}

int64_t hf_lifetime_end_ms(hf_req *req, const hf_memory *memory) {
    if (memory->state != HF_MEMORY_ACTIVE || memory->pinned || memory->as_is || memory->review_ms ||
        !hf_str_among(hf_str_of(memory->kind), HF_MEMORY_KINDS))
        return 0;
    int64_t span_ms = lifetime_ms(req, memory->kind);
    return span_ms ? memory->renewed_ms + span_ms : 0;
}

hf_memories hf_lifetime_ending(hf_req *req, hf_db *db, int64_t time_ms, size_t limit) {
    hf_memories ending = {0};
    hf_strings kinds = all_kinds(&req->arena);
    for (size_t i = 0; i < kinds.count && ending.count < limit; i++) {
        int64_t span_ms = lifetime_ms(req, kinds.items[i]);
        if (span_ms == 0)
            continue;
        hf_memories found = hf_memory_select(
            req, db,
            "valid_to IS NULL AND kind = ?1 AND renewed_at <= ?2 AND NOT pinned AND NOT as_is "
            "AND review_at IS NULL LIMIT ?3",
            HF_VALUES(hf_text(kinds.items[i]), hf_int(time_ms - span_ms),
                      hf_int((int64_t)(limit - ending.count))));
        for (size_t j = 0; j < found.count; j++)
            *HF_PUSH(&req->arena, &ending) = found.items[j];
    }
    return ending;
}
