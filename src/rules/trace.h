/* trace.h: the record of each verdict: what was proposed, who objected and what happened next.
 * The hook's trace step records every objection, so a step that objects need do nothing more. */
#pragma once

#include "rules/proposal.h"
#include "rules/verdict.h"

#define HF_ENTRY_VERDICT "verdict" /* Read these journal entries with hf_trace_list(). */

typedef struct {
    int64_t id;
    int64_t at_ms;
    const char *session;
    const char *agent;
    hf_verdict verdict;
    const char *source; /* As in hf_objection. */
    const char *reason;
    const char *proposed;

    /* "ran": the call went ahead. "changed": the agent made another call, which is in `next`.
     * "dropped": the turn ended. NULL: nothing has happened yet. */
    const char *outcome;
    const char *next;
} hf_trace;

typedef HF_LIST(hf_trace) hf_traces;

/* A NULL or zero field does not filter. */
typedef struct {
    const char *session;
    const char *source; /* Its start: "guard:" gives all guards. */
    int64_t since_ms;
    int64_t limit;
} hf_trace_filter;

typedef struct {
    int64_t warned;
    int64_t asked; /* Or deferred. */
    int64_t denied;
    int64_t ran_anyway;
    int64_t last_ms;
} hf_trace_counts;

/* `proposed` is redacted here. `call_id` may be NULL. */
void hf_trace_add(hf_req *req, hf_db *db, hf_objection objection, const char *proposed,
                  const char *call_id);

/* Whether the request's agent has verdicts without an outcome. One indexed query. */
bool hf_trace_is_waiting(hf_req *req, hf_db *db);

/* Gives those their outcome: the call `call_id`, described by `call`, has run. With a NULL `call`
 * the turn has ended. */
void hf_trace_settle(hf_req *req, hf_db *db, const char *call, const char *call_id);

/* Latest first. They are kept as long as the journal is. */
hf_traces hf_trace_list(hf_req *req, hf_db *db, hf_trace_filter filter);

/* For all time, by one lookup. */
hf_trace_counts hf_trace_count(hf_req *req, hf_db *db, const char *source);
