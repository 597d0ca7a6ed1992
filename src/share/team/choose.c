#include "share/team/choose.h"

#include "base/id.h"
#include "base/path.h"
#include "memory/memory.h"
#include "rules/rule.h"
#include "share/team/item_file.h"
#include "share/team/local.h"

hf_strings hf_share_unchosen(hf_db *db) {
    return hf_db_texts(
        db,
        "SELECT id FROM (SELECT id, origin FROM memory WHERE valid_to IS NULL "
        "AND NOT (origin = 'import' AND coalesce(key, '') IN ('prompt', 'answer')) UNION "
        "ALL SELECT id, origin FROM rule WHERE state = 'active' AND session IS NULL) "
        "WHERE origin <> 'team' AND id NOT IN (SELECT id FROM shared)",
        NULL);
}

hf_status hf_share_resolve(hf_req *req, hf_db *db, const char *prefix, const char **id) {
    const char *obstacle = NULL;
    if (prefix[0] == HF_ITEM_RULE) {
        hf_rule rule;
        HF_CHECK(hf_rule_find(req, db, prefix, &rule));
        *id = rule.id;
        if (rule.user_wide || rule.session)
            obstacle = rule.user_wide ? "is user-wide" : "holds for one session";
        else if (rule.state == HF_RULE_CANDIDATE)
            obstacle = "is only a candidate";
    } else {
        hf_memory memory;
        HF_CHECK(hf_memory_find(req, db, prefix, &memory));
        *id = memory.id;
        obstacle = memory.user_wide ? "is user-wide" : NULL;
    }
    if (obstacle)
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "%s %s, and is never shared; state it for the project instead",
                       hf_id_short(&req->arena, *id), obstacle);
    return HF_OK;
}

static const char *obstacle_to(hf_req *req, const hf_version *version) {
    hf_arena *arena = &req->arena;
    const char *content = hf_item_file_format(arena, version);
    if (hf_contains(content, "[redacted]"))
        return "it held a secret; state it again without one";
    if (hf_str_of(content).len > HF_VERSION_MAX_BYTES)
        return "it is larger than 64 KB; shorten it";
    const hf_json *anchors = hf_json_get(version->fields, "anchors");
    for (size_t i = 0; i < hf_json_count(anchors); i++) {
        const char *path = hf_or(hf_json_text(hf_json_at(anchors, i), "path"), "");
        if (hf_req_is_private(req, hf_path_join(arena, req->project.root, path)))
            return "it is about a file in privacy.paths";
    }
    hf_err err;
    hf_version as_received;
    if (hf_item_file_parse(arena, version->id, hf_str_of(content), &as_received, &err) != HF_OK)
        return hf_copy(arena, err.message);
    return NULL;
}

hf_status hf_share_check(hf_req *req, const hf_version *version) {
    const char *obstacle = obstacle_to(req, version);
    if (!obstacle)
        return HF_OK;
    return hf_fail(&req->err, HF_ERR_REFUSED, "%s is not shared: %s",
                   hf_id_short(&req->arena, version->id), obstacle);
}

hf_status hf_share_choose(hf_exchange *exchange, const char *id, hf_shared *shared) {
    hf_req *req = exchange->req;
    *shared = hf_shared_get(exchange, id);
    if (!shared->version.id) {
        shared->version = hf_local_read(req, exchange->db, id).version;
        shared->local_content = shared->version.content;
        if (!shared->version.id || shared->version.state != HF_VERSION_ACTIVE)
            return hf_fail(&req->err, HF_ERR_REFUSED,
                           "%s is not shared: it no longer holds, and nobody else has it",
                           hf_id_short(&req->arena, id));
    }
    HF_CHECK(hf_share_check(req, &shared->version));
    shared->is_for_fleet = true;
    hf_shared_put(exchange, shared);
    return HF_OK;
}

const char *hf_share_successor(hf_exchange *exchange, const hf_version *version) {
    const char *id = hf_or(hf_json_text(version->fields, "successor"),
                           hf_json_text(version->fields, "replaced_by"));
    if (!id)
        return NULL;
    /* To the end of the chain; but not from a tombstone that came in a file. */
    return hf_db_text(
        exchange->db,
        "WITH RECURSIVE item AS NOT MATERIALIZED (SELECT id, successor, state, origin FROM memory "
        "UNION ALL SELECT id, successor, state, origin FROM rule WHERE session IS NULL), "
        "chain(id) AS (SELECT id FROM shared WHERE id = ?1 AND NOT held AND file IS NOT ?2 "
        "UNION SELECT successor FROM item JOIN chain USING (id)) "
        "SELECT id FROM item WHERE id IN chain AND state = 'active' AND "
        "(origin <> 'team' OR id IN (SELECT id FROM shared WHERE fleet))",
        HF_VALUES(hf_text(version->id), hf_int(version->content)));
}
