/* learn.h: making, lifting and waiving rules on the user's word. */
#pragma once

#include "rules/directive/directive.h"
#include "rules/rule.h"

/* Acts on the directives in a prompt, or in what the user typed when rejecting the command
 * `rejected` (else NULL). Those within the texts `for_later` are left out. Adds one line for the
 * user to `notices` for each change. */
hf_status hf_rules_learn(hf_req *req, hf_db *db, const char *typed, const char *rejected,
                         const hf_strings *for_later, hf_strings *notices);

/* The rule that a FORBID directive stands for, without origin or scope. */
hf_rule hf_rule_of_directive(const hf_directive *directive);

/* Saves `rule`. If an equal one is active already, that is kept and returned in its place; when the
 * user repeats it, it gains a correction and becomes theirs. */
hf_status hf_rule_adopt(hf_req *req, hf_db *db, hf_rule *rule, bool *is_new);
