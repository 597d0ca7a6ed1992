#include "memory/revise.h"

#include "memory/capture.h"
#include "memory/change.h"
#include "memory/claim/claim.h"
#include "memory/weigh.h"

static hf_weighing weigh_text(hf_req *req, hf_db *db, const char *text) {
    return hf_weigh(req, db, &(hf_memory){.id = "", .text = text, .kind = "fact"},
                    &(hf_strings){0});
}

static bool is_denial(hf_req *req, const char *sentence) {
    hf_claims claims = hf_claims_read(hf_weigh_vocabulary(req), sentence);
    return claims.count > 0 && claims.items[0].is_denied;
}

hf_revision hf_revision_of(hf_req *req, hf_db *db, const char *sentence) {
    hf_weighing found = weigh_text(req, db, sentence);
    hf_revision revision = {.questioned = found.doubted};
    for (size_t i = 0; i < found.contradicted.count; i++) {
        const hf_memory *stored = &found.contradicted.items[i];
        /* "The server no longer starts" is no news about the port that it starts on. */
        bool is_sure = hf_str_among(hf_str_of(stored->kind), "preference decision") ||
                       !is_denial(req, sentence);
        hf_memories *list = is_sure ? &revision.outdated : &revision.questioned;
        *HF_PUSH(&req->arena, list) = *stored;
    }
    return revision;
}

hf_memory hf_revise_forget(hf_req *req, hf_db *db, const char *statement) {
    hf_memory known = weigh_text(req, db, statement).duplicate;
    if (known.id) {
        hf_memory_end(&known, HF_MEMORY_FORGOTTEN, NULL, req->now_ms);
        hf_change_save(&(hf_change){req, db, HF_ORIGIN_USER}, "forget", &known);
    }
    return known;
}

hf_memories hf_revise_for_rule(hf_req *req, hf_db *db, const char *rule_text) {
    hf_memories outdated = hf_revision_of(req, db, rule_text).outdated;
    hf_change change = {req, db, HF_ORIGIN_USER};
    for (size_t i = 0; i < outdated.count; i++) {
        hf_memory_end(&outdated.items[i], HF_MEMORY_SUPERSEDED, NULL, req->now_ms);
        hf_change_save(&change, "supersede", &outdated.items[i]);
    }
    return outdated;
}

void hf_revise_for_lifted_rule(hf_req *req, hf_db *db, const char *rule_text) {
    hf_captures said = hf_capture(&req->arena, rule_text, HF_ORIGIN_USER);
    for (size_t i = 0; i < said.count; i++)
        if (said.items[i].was_asked)
            hf_revise_forget(req, db, said.items[i].text);
}
