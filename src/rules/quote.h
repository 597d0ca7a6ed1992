/* quote.h: whether a rule that an agent proposes rests on something that the user said. */
#pragma once

#include "rules/rule.h"

/* NULL if `rule->quote` is in the user's own words in a recorded prompt, and bears on the matcher;
 * the quote is then widened to its whole sentence. Otherwise why not. */
const char *hf_quote_doubt(hf_req *req, hf_db *db, hf_rule *rule);
