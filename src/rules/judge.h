/* judge.h: what the rules say to a call. */
#pragma once

#include "rules/matcher.h"
#include "rules/rule.h"
#include "rules/verdict.h"

typedef struct {
    hf_rule rule;
    hf_match match;
    hf_objection objection;
} hf_finding;

typedef HF_LIST(hf_finding) hf_findings;

/* The ladder. The user's rule gets its severity's whole force at once, an inferred or agent's rule
 * earns it by corrections, and a teammate's or imported one warns until it is confirmed. Pure. */
hf_verdict hf_rule_force(const hf_config *config, const hf_rule *rule);

/* Whether the call breaks the rule, waivers aside. A prerequisite is looked for in the journal
 * before the entry `before_id`, or with 0 in all of it. */
hf_match hf_rule_match(hf_req *req, hf_db *db, const hf_rule *rule, const hf_proposal *proposal,
                       int64_t before_id);

/* One finding for each rule that the call breaks, and for each whose pattern was cut off. */
hf_findings hf_rules_judge(hf_req *req, hf_db *db, const hf_proposal *proposal);

/* Lets calls past the rule until the user's next prompt, or for the rest of the session. */
void hf_rule_waive(hf_req *req, hf_db *db, const hf_rule *rule, bool for_session);
