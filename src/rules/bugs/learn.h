/* learn.h: where fixes come from: statements, commits and test runs. */
#pragma once

#include "rules/bugs/fix.h"

/* The changed places within `about` (all, if it is empty): in `commit`, or else uncommitted, or
 * else in the last commit. An anchor in which nothing has changed becomes a place without lines. */
hf_status hf_fixes_stated(hf_req *req, hf_strings about, const char *commit, hf_fixes *chosen);

/* A memory of the kind "fix" that says where the fix is. */
void hf_bugs_learn_from_memory(hf_req *req, hf_db *db, const char *text, hf_strings about);

/* From the fix commits among the latest that have not been looked at. It does nothing while HEAD
 * stays where it was, or if bugs.learn is off. */
void hf_bugs_learn_from_history(hf_req *req, hf_db *db);

/* Looks at the latest `commits` commits in any case, and returns how many fixes were new. */
size_t hf_bugs_scan_history(hf_req *req, hf_db *db, int64_t commits);

/* The places that `git diff` or `git show` with these arguments shows as changed. */
hf_fixes hf_fixes_from_git(hf_req *req, const char *command, const char *revision);

/* After a test command, which the journal already holds: if it has turned green, the agent's edits
 * since it failed are a fix. */
void hf_bugs_learn_from_tests(hf_req *req, hf_db *db);

/* A test of the text alone, for whether a command is worth the above. */
bool hf_command_names_tests(hf_str command);
