/* exchange.h: rules as JSON, and as rows of an export. */
#pragma once

#include "rules/rule.h"

/* Sets the rule's fields on `object`. */
void hf_rule_to_json(const hf_rule *rule, hf_json *object);

/* The way back, unchecked and without scope; hf_rule_save() checks. */
hf_rule hf_rule_from_json(hf_arena *arena, const hf_json *object);

/* Appends one object per rule to `rows`, each with `"type": "rule"`. */
void hf_rules_export(hf_req *req, hf_db *db, hf_json *rows);

/* Stores such a row, unless its id is known (`*is_new` false). Without `trust` its origin becomes
 * `import`, and it only warns. */
hf_status hf_rules_import(hf_req *req, hf_db *db, const hf_json *row, bool trust, bool *is_new);
