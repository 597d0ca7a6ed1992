/* revise.h: what a user's prompt takes back or changes of the memories that hold. */
#pragma once

#include "memory/memory.h"

typedef struct {
    hf_memories outdated;   /* The sentence replaces these. */
    hf_memories questioned; /* It may be at odds with these, or may only report a fault. */
} hf_revision;

/* For a sentence that tells of a change: "We no longer use Kafka". Only reads. */
hf_revision hf_revision_of(hf_req *req, hf_db *db, const char *sentence);

/* Ends the memories that a new rule of the user's outdates, and returns them. */
hf_memories hf_revise_for_rule(hf_req *req, hf_db *db, const char *rule_text);

/* Withdraws the memory that was kept from the same words as a rule that the user has lifted. */
void hf_revise_for_lifted_rule(hf_req *req, hf_db *db, const char *rule_text);

/* For "Forget that ...": withdraws the memory that says `statement`, as the user. Returns it, or
 * one without an id. */
hf_memory hf_revise_forget(hf_req *req, hf_db *db, const char *statement);
