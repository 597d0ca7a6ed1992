#include "rules/exchange.h"

#include "base/id.h"
#include "code/anchor.h"

#include <string.h>

void hf_rule_to_json(const hf_rule *rule, hf_json *object) {
    hf_json_set_text(object, "id", rule->id);
    hf_json_set_text(object, "text", rule->text);
    hf_json_set_text(object, "asserted_by", hf_origin_name(rule->origin));
    hf_json_set_text(object, "quote", rule->quote);
    hf_json_set(object, "matcher", rule->matcher);
    hf_json_set(object, "needs", rule->needs);
    hf_json_set_strings(object, "branches", &rule->branches);
    hf_json_set_text(object, "instead", rule->instead);
    hf_json_set_text(object, "wrong", rule->wrong);
    hf_json_set_text(object, "right", rule->right);
    hf_json_set_text(object, "severity", hf_severity_name(rule->severity));
    hf_json_set_text(object, "how", rule->how);
    hf_json_set_text(object, "state", hf_rule_state_name(rule->state));
    hf_json_set_text(object, "scope", hf_rule_scope_name(rule));
    hf_json_set_text(object, "replaced_by", rule->successor);
    hf_json_set_int(object, "corrections", rule->corrections);
    hf_json_set_time(object, "created_at", rule->created_ms);
    hf_json_set_time(object, "changed_at", rule->changed_ms);
}

static const char *id_of(const hf_json *object, const char *key) {
    const char *id = hf_json_text(object, key);
    bool is_id = hf_starts(id, "r") && strlen(id) == HF_ID_LENGTH &&
                 strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789") == HF_ID_LENGTH;
    return is_id ? id : NULL;
}

hf_rule hf_rule_from_json(hf_arena *arena, const hf_json *object) {
    return (hf_rule){
        .id = id_of(object, "id"),
        .text = hf_json_text(object, "text"),
        .origin = hf_origin_parse(hf_json_text(object, "asserted_by")),
        .quote = hf_json_text(object, "quote"),
        .matcher = hf_json_get(object, "matcher"),
        .needs = hf_json_get(object, "needs"),
        .branches = hf_json_strings(arena, object, "branches"),
        .instead = hf_json_text(object, "instead"),
        .wrong = hf_json_text(object, "wrong"),
        .right = hf_json_text(object, "right"),
        .severity = hf_severity_parse(hf_json_text(object, "severity")),
        .how = hf_json_text(object, "how"),
        .state = hf_rule_state_parse(hf_or(hf_json_text(object, "state"), "active")),
        .successor = id_of(object, "replaced_by"),
        .corrections = HF_MAX(hf_json_int(object, "corrections", 0), 0),
        .created_ms = hf_json_time(object, "created_at"),
        .changed_ms = hf_json_time(object, "changed_at"),
    };
}

void hf_rules_export(hf_req *req, hf_db *db, hf_json *rows) {
    hf_rules rules = hf_rules_select(req, db, "session IS NULL ORDER BY seq", NULL);
    for (size_t i = 0; i < rules.count; i++) {
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "type", "rule");
        hf_rule_to_json(&rules.items[i], row);
        hf_json_set(row, "anchors", hf_anchor_export(req, db, rules.items[i].id));
    }
}

hf_status hf_rules_import(hf_req *req, hf_db *db, const hf_json *row, bool trust, bool *is_new) {
    hf_rule rule = hf_rule_from_json(&req->arena, row);
    rule.user_wide = db == req->opened_user_db;
    *is_new = rule.id
                  ? !hf_db_int(db, "SELECT 1 FROM rule WHERE id = ?1", HF_VALUES(hf_text(rule.id)))
                  : !hf_rule_twin(req, db, &rule).id;
    if (!*is_new)
        return HF_OK;
    if (!trust) {
        rule.origin = HF_ORIGIN_IMPORT;
        rule.quote = NULL;
        rule.successor = NULL;
    }
    HF_CHECK(hf_rule_save(req, db, &rule, req->origin, "rule.import"));
    hf_anchor_import(req, db, rule.id, hf_json_get(row, "anchors"));
    return hf_db_status(db);
}
