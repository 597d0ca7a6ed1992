#include "memory/memory_json.h"

#include "memory/evidence.h"

void hf_memory_to_json(hf_arena *arena, const hf_memory *memory, hf_json *object) {
    hf_json_set_text(object, "id", memory->id);
    hf_json_set_text(object, "key", memory->key);
    hf_json_set_text(object, "text", memory->text);
    hf_json_set_text(object, "kind", memory->kind);
    hf_json_set_text(object, "topic", memory->topic);
    hf_json_set_text(object, "scope", memory->user_wide ? "user" : "project");
    hf_json_set_text(object, "thread", memory->thread);
    hf_json_set_text(object, "asserted_by", hf_origin_name(memory->origin));
    hf_json_set_bool(object, "confirmed", memory->confirmed);
    hf_json_set_bool(object, "pinned", memory->pinned);
    hf_json_set_real(object, "confidence", memory->confidence);
    hf_json_set_int(object, "sources", memory->sources);
    hf_json_set_text(object, "state", hf_memory_state_name(memory->state));
    hf_json_set_text(object, "successor", memory->successor);
    hf_json_set_strings(object, "rivals", &memory->rivals);
    hf_json_set_time(object, "valid_from", memory->valid_from_ms);
    hf_json_set_time(object, "valid_to", memory->valid_to_ms);
    hf_json_set_time(object, "created_at", memory->created_ms);
    hf_json_set_time(object, "changed_at", memory->changed_ms);
    hf_json_set_time(object, "renewed_at", memory->renewed_ms);
    hf_json_set_time(object, "review_at", memory->review_ms);
    hf_json_set_bool(object, "as_is", memory->as_is);
    hf_json_set_strings(object, "tags", &memory->tags);
    hf_json_set_strings(object, "reasons", &memory->reasons);
    hf_json_set_strings(object, "rejected", &memory->rejected);
    hf_json_set_text(object, "entity", memory->entity);
    hf_json_set_text(object, "entity_type", memory->entity_type);
    hf_json_set_text(object, "relation", memory->relation);
    hf_json_set_text(object, "target", memory->target);
    hf_json_set_text(object, "session", memory->session);
    hf_json_set_text(object, "transcript", memory->transcript);
    hf_json_set(object, "evidence", hf_evidence_list(arena, memory));
}

hf_memory hf_memory_from_json(hf_arena *arena, const hf_json *object) {
    hf_json *evidence = hf_json_get(object, "evidence");
    return (hf_memory){
        .id = hf_json_text(object, "id"),
        .key = hf_json_text(object, "key"),
        .text = hf_json_text(object, "text"),
        .kind = hf_json_text(object, "kind"),
        .topic = hf_json_text(object, "topic"),
        .user_wide = hf_equal(hf_json_text(object, "scope"), "user"),
        .thread = hf_json_text(object, "thread"),
        .origin = hf_origin_parse(hf_json_text(object, "asserted_by")),
        .confirmed = hf_json_bool(object, "confirmed"),
        .pinned = hf_json_bool(object, "pinned"),
        .confidence = hf_json_real(object, "confidence", 0),
        .sources = hf_json_int(object, "sources", 0),
        .state = hf_memory_state_parse(hf_json_text(object, "state")),
        .successor = hf_json_text(object, "successor"),
        .rivals = hf_json_strings(arena, object, "rivals"),
        .valid_from_ms = hf_json_time(object, "valid_from"),
        .valid_to_ms = hf_json_time(object, "valid_to"),
        .created_ms = hf_json_time(object, "created_at"),
        .changed_ms = hf_json_time(object, "changed_at"),
        .renewed_ms = hf_json_time(object, "renewed_at"),
        .review_ms = hf_json_time(object, "review_at"),
        .as_is = hf_json_bool(object, "as_is"),
        .tags = hf_json_strings(arena, object, "tags"),
        .reasons = hf_json_strings(arena, object, "reasons"),
        .rejected = hf_json_strings(arena, object, "rejected"),
        .entity = hf_json_text(object, "entity"),
        .entity_type = hf_json_text(object, "entity_type"),
        .relation = hf_json_text(object, "relation"),
        .target = hf_json_text(object, "target"),
        .session = hf_json_text(object, "session"),
        .transcript = hf_json_text(object, "transcript"),
        .evidence = hf_json_count(evidence) ? hf_json_dump(arena, evidence) : NULL,
    };
}
