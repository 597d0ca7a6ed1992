#include "share/team/local.h"

#include "base/clock.h"
#include "code/anchor.h"
#include "memory/evidence.h"
#include "memory/memory_json.h"
#include "memory/remember.h"
#include "memory/weigh.h"
#include "rules/exchange.h"
#include "store/audit.h"

/* --- Reading --- */

static hf_version version_of(hf_req *req, hf_db *db, const char *id, hf_version_state state,
                             hf_json *object) {
    hf_json *anchors = hf_anchor_export(req, db, id);
    /* A hash for each line of the code would swamp the file. */
    for (size_t i = 0; i < hf_json_count(anchors); i++)
        json_object_object_del(hf_json_at(anchors, i), "marks");
    hf_json_set(object, "anchors", anchors);
    return hf_version_make(&req->arena, id, 1, state, object);
}

/* Archiving and merging are a store's own housekeeping. Were they passed on, two stores that merge
 * the same pair in opposite directions would lose both. */
static const hf_version_state SHARED_STATES[] = {
    [HF_MEMORY_ACTIVE] = HF_VERSION_ACTIVE,     [HF_MEMORY_SUPERSEDED] = HF_VERSION_SUPERSEDED,
    [HF_MEMORY_MERGED] = HF_VERSION_ACTIVE,     [HF_MEMORY_ARCHIVED] = HF_VERSION_ACTIVE,
    [HF_MEMORY_FORGOTTEN] = HF_VERSION_RETIRED, [HF_MEMORY_PURGED] = HF_VERSION_PURGED,
};

static hf_local read_memory(hf_req *req, hf_db *db, const char *id) {
    hf_memory memory = hf_memory_get(req, db, id);
    if (!memory.id)
        return (hf_local){0};
    if (memory.state != HF_MEMORY_SUPERSEDED) {
        memory.successor = NULL;
        memory.valid_to_ms = 0;
    }
    hf_json *object = hf_json_object(&req->arena);
    hf_memory_to_json(&req->arena, &memory, object);
    return (hf_local){version_of(req, db, id, SHARED_STATES[memory.state], object), memory.origin,
                      hf_memory_is_guarded(&memory)};
}

static hf_rule get_rule(hf_req *req, hf_db *db, const char *id) {
    hf_rules found = hf_rules_select(req, db, "id = ?1", HF_VALUES(hf_text(id)));
    return found.count ? found.items[0] : (hf_rule){0};
}

static hf_local read_rule(hf_req *req, hf_db *db, const char *id) {
    hf_rule rule = get_rule(req, db, id);
    if (!rule.id)
        return (hf_local){0};
    hf_version_state ending = rule.successor ? HF_VERSION_SUPERSEDED : HF_VERSION_RETIRED;
    hf_json *object = hf_json_object(&req->arena);
    hf_rule_to_json(&rule, object);
    return (hf_local){
        version_of(req, db, id, rule.state == HF_RULE_ACTIVE ? HF_VERSION_ACTIVE : ending, object),
        rule.origin, rule.origin != HF_ORIGIN_TEAM};
}

hf_local hf_local_read(hf_req *req, hf_db *db, const char *id) {
    if (id[0] == HF_ITEM_CLAIM)
        return (hf_local){0};
    return id[0] == HF_ITEM_RULE ? read_rule(req, db, id) : read_memory(req, db, id);
}

/* --- Writing --- */

/* The author's fingerprints are kept, so that the item is stale wherever the code differs. */
static void replace_anchors(hf_req *req, hf_db *db, const hf_version *version) {
    hf_anchor_remove(db, version->id);
    hf_anchor_import(req, db, version->id, hf_json_get(version->fields, "anchors"));
}

/* A guess gains no confidence by being passed on. */
static void credit_team(hf_req *req, hf_memory *memory, hf_origin first_origin) {
    hf_json *evidence = hf_json_array(&req->arena);
    hf_json *piece = hf_json_push_object(evidence);
    hf_json_set_text(piece, "asserted_by", hf_origin_name(HF_ORIGIN_TEAM));
    hf_json_set_time(piece, "at", req->now_ms);
    hf_json_set_text(piece, "how",
                     hf_format(&req->arena, "shared, from %s", hf_origin_name(first_origin)));
    memory->evidence = hf_json_dump(&req->arena, evidence);
    memory->origin = HF_ORIGIN_TEAM;
    memory->confirmed = false;
    memory->sources = 1;
    memory->confidence =
        HF_MIN(hf_evidence_confidence(HF_ORIGIN_TEAM), hf_evidence_confidence(first_origin));
}

static void keep_private_fields(hf_memory *memory, const hf_memory *stored) {
    memory->origin = stored->origin;
    memory->confirmed = stored->confirmed;
    memory->confidence = stored->confidence;
    memory->sources = stored->sources;
    memory->evidence = stored->evidence;
    memory->session = stored->session;
    memory->transcript = stored->transcript;
    memory->thread = stored->thread;
    memory->rivals = stored->rivals;
    memory->as_is = stored->as_is;
}

static hf_memory memory_of(hf_req *req, const hf_version *version, const hf_memory *stored) {
    hf_memory memory = hf_memory_from_json(&req->arena, version->fields);
    memory.id = version->id;
    memory.pinned = stored->pinned;
    memory.created_ms = stored->created_ms;
    memory.renewed_ms = req->now_ms;
    /* A clock that runs ahead elsewhere must not hide the memory here. */
    memory.valid_from_ms = HF_MIN(memory.valid_from_ms, req->now_ms);
    if (!memory.valid_from_ms)
        memory.valid_from_ms = stored->valid_from_ms;
    bool names_origin = hf_json_get(version->fields, "asserted_by") != NULL;
    if (hf_equal(memory.text, stored->text))
        keep_private_fields(&memory, stored);
    else
        credit_team(req, &memory, names_origin ? memory.origin : HF_ORIGIN_TEAM);
    hf_memory_complete(req, &req->arena, &memory);
    return memory;
}

static void save_memory(hf_req *req, hf_db *db, hf_memory *memory) {
    bool is_new = hf_memory_insert(req, db, memory);
    if (!is_new)
        hf_memory_update(req, db, memory);
    hf_audit_add(req, db, HF_ORIGIN_TEAM, is_new ? "memory.receive" : "memory.update", memory->id,
                 memory->text);
}

/* Someone else's purge only retires the copy here: no outside file may destroy anything. */
static void write_memory(hf_req *req, hf_db *db, const hf_version *version) {
    hf_memory stored = hf_memory_get(req, db, version->id);
    bool is_purge = version->state == HF_VERSION_PURGED;
    if (stored.state == HF_MEMORY_PURGED || (is_purge && !stored.id))
        return;
    hf_memory memory = is_purge ? stored : memory_of(req, version, &stored);
    memory.changed_ms = req->now_ms;
    if (version->state == HF_VERSION_ACTIVE)
        hf_memory_reopen(&memory);
    else if (version->state == HF_VERSION_SUPERSEDED)
        hf_memory_end(&memory, HF_MEMORY_SUPERSEDED, NULL,
                      memory.valid_to_ms ? HF_MIN(memory.valid_to_ms, req->now_ms) : req->now_ms);
    else
        hf_memory_end(&memory, HF_MEMORY_FORGOTTEN, NULL, req->now_ms);
    save_memory(req, db, &memory);
    replace_anchors(req, db, version);
}

static hf_status write_rule(hf_req *req, hf_db *db, const hf_version *version) {
    hf_rule stored = get_rule(req, db, version->id);
    hf_rule rule = stored;
    if (version->state != HF_VERSION_PURGED) {
        rule = hf_rule_from_json(&req->arena, version->fields);
        rule.id = version->id;
        rule.seq = stored.seq;
        rule.origin = HF_ORIGIN_TEAM;
        rule.how = "shared";
    }
    if (!rule.id)
        return HF_OK;
    rule.state = version->state == HF_VERSION_ACTIVE ? HF_RULE_ACTIVE : HF_RULE_OFF;
    HF_CHECK(
        hf_rule_save(req, db, &rule, HF_ORIGIN_TEAM, stored.id ? "rule.update" : "rule.receive"));
    replace_anchors(req, db, version);
    return hf_db_status(db);
}

hf_status hf_local_write(hf_req *req, hf_db *db, const hf_version *version) {
    if (version->id[0] == HF_ITEM_RULE)
        return write_rule(req, db, version);
    write_memory(req, db, version);
    return hf_db_status(db);
}

void hf_local_propose(hf_req *req, hf_db *db, const char *id, const hf_version *version) {
    if (id[0] != HF_ITEM_MEMORY)
        return;
    const char *proposal_id = hf_item_id_derive(&req->arena, HF_ITEM_MEMORY, id);
    hf_memory proposal = hf_memory_get(req, db, proposal_id);
    if (proposal.state == HF_MEMORY_PURGED || hf_memory_is_guarded(&proposal))
        return;
    if (version->id && version->state == HF_VERSION_ACTIVE &&
        !hf_equal(hf_json_text(version->fields, "text"), hf_memory_get(req, db, id).text)) {
        proposal = memory_of(req, version, &(hf_memory){0});
        proposal.id = proposal_id;
        hf_strings_add(&req->arena, &proposal.rivals, id);
        save_memory(req, db, &proposal);
    } else if (proposal.id && proposal.state == HF_MEMORY_ACTIVE) {
        hf_memory_end(&proposal, HF_MEMORY_FORGOTTEN, NULL, req->now_ms);
        save_memory(req, db, &proposal);
    }
}

void hf_local_weigh(hf_req *req, hf_db *db, const char *id) {
    hf_memory memory = hf_memory_get(req, db, id);
    if (!memory.id || memory.state != HF_MEMORY_ACTIVE)
        return;
    hf_strings about = hf_anchor_list(req, db, id);
    hf_memories rivals = hf_weigh(req, db, &memory, &about).contradicted;
    for (size_t i = 0; i < rivals.count; i++)
        if (!hf_strings_contain(&rivals.items[i].rivals, id))
            hf_strings_add_unique(&req->arena, &memory.rivals, rivals.items[i].id);
    if (memory.rivals.count > 0)
        hf_memory_update(req, db, &memory);
}
