#include "share/team/ledger.h"

#include "base/id.h"
#include "memory/conflicts.h"
#include "rules/rule.h"
#include "share/team/local.h"
#include "store/audit.h"

/* Moves with every change to a memory, and can be compared without reading the memory. */
#define MEMORY_MARK "changed_at || state || length(text)"

enum {
    MAX_NOTICES = 5,
    MAX_WEIGHED = 40 /* More at once is a first copy, whose authors have weighed it. */
};

int64_t hf_shared_digest(const char *dump) {
    return (int64_t)hf_hash(hf_str_of(dump), 0);
}

void hf_shared_put(hf_exchange *exchange, const hf_shared *shared) {
    const char *dump = hf_version_dump(&exchange->req->arena, &shared->version);
    hf_db_exec(exchange->db, "INSERT INTO shared (id) VALUES (?1) ON CONFLICT DO NOTHING",
               HF_VALUES(hf_text(shared->version.id)));
    hf_db_exec(exchange->db,
               "UPDATE shared SET (version, digest, content, local, held, approved, file, "
               "file_revision, fleet, mark) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, "
               "(SELECT " MEMORY_MARK " FROM memory WHERE id = ?1)) WHERE id = ?1",
               HF_VALUES(hf_text(shared->version.id), hf_text(dump), hf_int(hf_shared_digest(dump)),
                         hf_int(shared->version.content), hf_int(shared->local_content),
                         hf_int(shared->is_held), hf_int(shared->approved_content),
                         hf_int(shared->file_content), hf_int(shared->file_revision),
                         hf_int(shared->is_for_fleet)));
}

static hf_shared load(hf_exchange *exchange, const char *id) {
    hf_shared shared = {0};
    hf_rows *rows = hf_db_query(exchange->db,
                                "SELECT version, local, held, approved, file, file_revision, fleet "
                                "FROM shared WHERE id = ?1",
                                HF_VALUES(hf_text(id)));
    while (hf_rows_next(rows))
        shared = (hf_shared){
            .version = hf_version_load(&exchange->req->arena, id, hf_rows_text(rows, 0)),
            .local_content = hf_rows_int(rows, 1),
            .is_held = hf_rows_int(rows, 2) != 0,
            .approved_content = hf_rows_int(rows, 3),
            .file_content = hf_rows_int(rows, 4),
            .file_revision = hf_rows_int(rows, 5),
            .is_for_fleet = hf_rows_int(rows, 6) != 0,
        };
    return shared;
}

hf_shared hf_shared_get(hf_exchange *exchange, const char *id) {
    hf_shared shared = load(exchange, id);
    if (!shared.version.id)
        return shared;
    hf_local local = hf_local_read(exchange->req, exchange->db, id);
    if (!local.version.id || local.version.content == shared.local_content)
        return shared;
    hf_json *first_origin = hf_json_get(shared.version.fields, "asserted_by");
    if (local.origin == HF_ORIGIN_TEAM && first_origin)
        hf_json_set(local.version.fields, "asserted_by", first_origin);
    shared.version = hf_version_merge(shared.version,
                                      hf_version_make(&exchange->req->arena, id,
                                                      hf_version_next_revision(&shared.version),
                                                      local.version.state, local.version.fields));
    shared.local_content = local.version.content;
    shared.is_held = false;
    hf_shared_put(exchange, &shared);
    return shared;
}

void hf_shared_refresh(hf_exchange *exchange) {
    hf_strings ids =
        hf_db_texts(exchange->db,
                    "SELECT id FROM shared JOIN memory USING (id) WHERE mark IS NOT " MEMORY_MARK
                    " UNION ALL SELECT id FROM shared WHERE id GLOB 'r*'",
                    NULL);
    for (size_t i = 0; i < ids.count; i++) {
        hf_shared shared = hf_shared_get(exchange, ids.items[i]);
        if (shared.version.id && ids.items[i][0] == HF_ITEM_MEMORY)
            hf_shared_put(exchange, &shared);
    }
}

static void mark_approval(hf_exchange *exchange, const hf_shared *shared) {
    bool is_approved = shared->approved_content == shared->version.content;
    hf_db_exec(
        exchange->db, "UPDATE rule SET how = ?2 WHERE id = ?1 AND origin = 'team'",
        HF_VALUES(hf_text(shared->version.id), hf_text(is_approved ? HF_RULE_APPROVED : "shared")));
}

static hf_status apply(hf_exchange *exchange, hf_shared *shared) {
    const char *id = shared->version.id;
    HF_CHECK(hf_local_write(exchange->req, exchange->db, &shared->version));
    shared->local_content = hf_local_read(exchange->req, exchange->db, id).version.content;
    if (id[0] == HF_ITEM_RULE)
        mark_approval(exchange, shared);
    return hf_db_status(exchange->db);
}

static void notify(hf_exchange *exchange, const hf_shared *shared, bool is_new) {
    hf_req *req = exchange->req;
    const char *id = hf_id_short(&req->arena, shared->version.id);
    bool is_active = shared->version.state == HF_VERSION_ACTIVE;
    const char *notice = NULL;
    if (shared->is_held)
        notice = hf_format(&req->arena,
                           "the team has %s your %s; yours stands until 'holdfast trust %s'",
                           is_active ? "changed" : "retired", id, id);
    else if (id[0] == HF_ITEM_RULE && !is_active && !is_new)
        notice = hf_format(&req->arena, "the team has retired rule %s", id);
    else if (id[0] == HF_ITEM_RULE && is_active &&
             shared->approved_content != shared->version.content &&
             !hf_config_bool(&req->config, "share.trust_rules"))
        notice = hf_format(&req->arena,
                           "the team's rule %s is %s; it only warns until 'holdfast trust %s'", id,
                           is_new ? "new" : "changed", id);
    if (notice)
        hf_strings_add(&req->arena, &exchange->notices, notice);
}

static hf_status pass_on(hf_exchange *exchange, hf_shared *shared) {
    const hf_version *version = &shared->version;
    hf_local local = hf_local_read(exchange->req, exchange->db, version->id);
    bool was_held = shared->is_held;
    bool have_ended =
        local.version.state != HF_VERSION_ACTIVE && version->state != HF_VERSION_ACTIVE;
    bool differs = local.version.content != version->content &&
                   local.version.state != HF_VERSION_PURGED && !(local.is_guarded && have_ended);
    shared->local_content = local.version.content;
    shared->is_held = differs && local.is_guarded;
    if (shared->is_held || was_held)
        hf_local_propose(exchange->req, exchange->db, version->id,
                         shared->is_held ? version : &(hf_version){0});
    if (!differs)
        return HF_OK;
    notify(exchange, shared, !local.version.id);
    if (shared->is_held)
        return HF_OK;
    if (local.version.id)
        exchange->changed++;
    else if (version->state == HF_VERSION_ACTIVE)
        hf_strings_add(&exchange->req->arena, &exchange->added, version->id);
    return apply(exchange, shared);
}

hf_status hf_shared_take(hf_exchange *exchange, hf_shared *shared, hf_version version) {
    bool is_news = version.content != shared->version.content;
    shared->version = version;
    if (is_news && version.id[0] != HF_ITEM_CLAIM)
        HF_CHECK(pass_on(exchange, shared));
    hf_shared_put(exchange, shared);
    return hf_db_status(exchange->db);
}

static void record_decision(hf_exchange *exchange, hf_shared *shared, const char *action) {
    mark_approval(exchange, shared);
    hf_shared_put(exchange, shared);
    hf_audit_add(exchange->req, exchange->db, exchange->req->origin, action, shared->version.id,
                 hf_json_text(shared->version.fields, "text"));
}

hf_status hf_shared_approve(hf_exchange *exchange, hf_shared *shared) {
    shared->approved_content = shared->version.content;
    if (shared->is_held) {
        hf_local_propose(exchange->req, exchange->db, shared->version.id, &(hf_version){0});
        HF_CHECK(apply(exchange, shared));
        shared->is_held = false;
    }
    record_decision(exchange, shared, "share.trust");
    return hf_db_status(exchange->db);
}

void hf_shared_revoke(hf_exchange *exchange, hf_shared *shared) {
    shared->approved_content = 0;
    record_decision(exchange, shared, "share.distrust");
}

void hf_exchange_finish(hf_exchange *exchange) {
    hf_strings *notices = &exchange->notices;
    if (notices->count > MAX_NOTICES) {
        notices->count = MAX_NOTICES;
        notices->items[MAX_NOTICES - 1] = "more has come from the team; see 'holdfast trust'";
    }
    const hf_strings *added = &exchange->added;
    for (size_t i = 0; i < added->count && added->count <= MAX_WEIGHED; i++)
        if (added->items[i][0] == HF_ITEM_MEMORY)
            hf_local_weigh(exchange->req, exchange->db, added->items[i]);
    if (exchange->changed > 0)
        hf_conflicts_drop_ended(exchange->req, exchange->db);
}
