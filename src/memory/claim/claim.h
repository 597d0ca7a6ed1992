/* claim.h: what a statement says: of which subject, which value, and whether it affirms or denies.
 * The reading is shallow and for English; what it cannot place counts as part of the subject. */
#pragma once

#include "memory/claim/tokens.h"

typedef enum {
    HF_PART_SUBJECT, /* What the statement is about. */
    HF_PART_SCOPE,   /* When or for what it holds. */
    HF_PART_VERB,
    HF_PART_ANSWER, /* What it says: the part that a later statement can change. */
    HF_PART_FORMER, /* What the answer replaces. */
    HF_PART_REASON,
} hf_part;

/* An answer that any word could be. */
typedef enum {
    HF_LABEL_NONE,
    HF_LABEL_ATTRIBUTE, /* "The default region is ..." */
    HF_LABEL_PARTY,     /* "... owns billing" */
} hf_label;

typedef struct {
    hf_token token;
    hf_part part;
    hf_str preposition; /* The one that governs it, if any. */
    hf_str anchor;      /* QUANTITY: the name that it is a version or number of. */
    bool is_modifier;   /* A value that only says which thing is meant: "Python files". */
    bool is_actor;
    bool is_object;
    bool is_sole; /* The wording leaves room for one answer only, whatever it is. */
    hf_label label;
} hf_claim_term;

typedef enum {
    HF_MOOD_PLAIN,
    HF_MOOD_MUST,
    HF_MOOD_NEED, /* Denied, it means "need not", unlike MUST. */
    HF_MOOD_MAY,
} hf_mood;

typedef struct {
    HF_LIST(hf_claim_term) terms;
    hf_mood mood;
    bool is_denied;
    bool tells_change;
    bool is_addition; /* "also" */
    bool is_additive; /* Its verb is true of many objects at once. */
    bool is_hedged;
    bool is_event;    /* It tells of the past, which nothing later makes wrong. */
    bool is_compound; /* Several things are joined, so the order of its words matters. */
    bool has_verb;
    uint64_t wording; /* A hash of its terms and denials, in order. */
} hf_claim;

typedef HF_LIST(hf_claim) hf_claims;

/* One claim a sentence or clause; none for a text too long to read as a statement. */
hf_claims hf_claims_read(const hf_vocabulary *vocabulary, const char *text);
