/* exchange.h: rules as rows of an export. */
#pragma once

#include "base/json.h"
#include "store/request.h"

/* Appends one object per rule to `rows`, each with `"type": "rule"`. */
void hf_rules_export(hf_req *req, hf_db *db, hf_json *rows);

/* Stores such a row, unless its id is known (`*is_new` false). Without `trust` its origin becomes
 * `import`, and it only warns. */
hf_status hf_rules_import(hf_req *req, hf_db *db, const hf_json *row, bool trust, bool *is_new);
