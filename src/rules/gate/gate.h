/* gate.h: stopping an edit, once, that rests on code which has changed since the agent saw it. */
#pragma once

#include "rules/gate/planned.h"
#include "rules/verdict.h"

/* What it reports then counts as seen, so the same edit passes the next time. */
hf_objection hf_gate_judge(hf_req *req, hf_db *db, hf_planned *edit);
