/* anchor.h: ties from memories, rules and tasks to code, with the fingerprint that it had then.
 * An owner is the id of any of the three; `db` is the project's store. */
#pragma once

#include "base/json.h"
#include "store/request.h"

/* `about` is PATH or PATH:SYMBOL, as a user gave it. Fails if there is no such file or symbol. */
hf_status hf_anchor_add(hf_req *req, hf_db *db, const char *owner, const char *about);

/* Anchors `owner` to the paths and symbols that `text` unmistakably names. */
void hf_anchor_add_named(hf_req *req, hf_db *db, const char *owner, const char *text);

/* NULL while every anchor of `owner` matches this worktree; else what changed and where to reread.
 */
const char *hf_anchor_staleness(hf_req *req, hf_db *db, const char *owner);

/* Takes the code as it is now for the truth: the owner was confirmed or rewritten. */
void hf_anchor_renew(hf_req *req, hf_db *db, const char *owner);

hf_strings hf_anchor_list(hf_req *req, hf_db *db, const char *owner); /* Each PATH[:SYMBOL]. */

/* The owners anchored to the file `path` (relative to the project), or below the folder. */
hf_strings hf_anchor_owners(hf_db *db, const char *path);

void hf_anchor_remove(hf_db *db, const char *owner);

/* An array that holds the anchors with their fingerprints, and the way back. */
hf_json *hf_anchor_export(hf_req *req, hf_db *db, const char *owner);
void hf_anchor_import(hf_req *req, hf_db *db, const char *owner, const hf_json *anchors);
