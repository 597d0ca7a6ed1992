/* guard.h: judging a call by the guard packs that ship in packs/guards/. */
#pragma once

#include "rules/proposal.h"
#include "rules/verdict.h"

/* The objections of the packs that are switched on: DENY or ASK. Needs no store. */
hf_objections hf_guard_judge(hf_req *req, const hf_proposal *proposal);

/* Entries for Claude Code's `permissions.deny` that back up the packs that are switched on. */
hf_strings hf_guard_deny_entries(hf_req *req);
