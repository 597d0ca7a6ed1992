/* corrections.h: world-model-mcp's corrections and decisions as rules and memories. Its databases
 * and its tools' arguments have the same fields. */
#pragma once

#include "memory/memory.h"
#include "rules/rule.h"

/* A rule against adding `wrong` (code, or an example of it) in the files of `pattern`, which is
 * theirs: NULL, a path or a glob whose `*` crosses folders. Its matcher is NULL if `wrong` has
 * nothing to tell it from `right` (may be NULL). */
hf_rule hf_rule_of_correction(hf_req *req, const char *wrong, const char *right,
                              const char *pattern, const char *reason);

/* Such a pattern or path as ours, relative to the project; NULL for all files. */
const char *hf_foreign_file_pattern(hf_req *req, const char *pattern);

/* The code or summary in an "agent_proposal" or "human_correction"; NULL if there is none. */
const char *hf_proposal_text(hf_arena *arena, hf_json *proposal);

/* From "decision_type", "agent_proposal", "human_correction", "file_path" and "reasoning". Its
 * `text` is NULL if they say nothing. */
hf_memory hf_memory_of_decision(hf_arena *arena, const hf_json *decision);
