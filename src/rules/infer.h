/* infer.h: proposing rules from what the user and the tools did, rather than said. Such a rule has
 * origin `tool` and starts by warning. Each function adds its lines for the user to `notices`. */
#pragma once

#include "rules/rule.h"

/* At a prompt: compares what the agent wrote in the turn before with what the files hold now. */
hf_status hf_infer_from_edits(hf_req *req, hf_db *db, hf_strings *notices);

/* After a command has succeeded: compares it with the one that failed just before. */
hf_status hf_infer_from_success(hf_req *req, hf_db *db, hf_event *event, hf_strings *notices);

/* The user rejected a call: each unconfirmed rule that it broke gains a correction. */
hf_status hf_infer_from_rejection(hf_req *req, hf_db *db, const hf_proposal *call,
                                  hf_strings *notices);

/* Records `rule->corrections` more signs for the rule, which is proposed once it has `needed`. */
hf_status hf_infer_count(hf_req *req, hf_db *db, hf_rule rule, int64_t needed, hf_strings *notices);
