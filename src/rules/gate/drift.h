/* drift.h: how one file has moved away from what an agent saw of it. Parses only on demand. */
#pragma once

#include "code/graph/resolve.h"
#include "code/meaning.h"
#include "journal/ledger/ledger.h"

typedef struct {
    hf_req *req;
    hf_seen *seen;
    struct hf_version *versions; /* One for each view. */
} hf_drift;

typedef struct {
    hf_definition was; /* As the agent saw it. */
    hf_definition is;  /* The symbol is NULL if it is gone. */
    hf_span lines;     /* Where it is now, or would be. */
} hf_stale_symbol;

/* `seen` has just been refreshed, and has several views. */
hf_drift hf_drift_of(hf_req *req, hf_seen *seen);

/* The symbols, as the agent saw them, whose text has changed unknown to it. Costs no parse if there
 * is no such text, and otherwise as a rule one. */
hf_definitions hf_drift_suspects(hf_drift *drift);

/* Whether the suspect has changed in meaning, in lines that the agent saw and has not seen anew. */
bool hf_drift_confirm(hf_drift *drift, hf_definition suspect, hf_extent extent,
                      hf_stale_symbol *stale);

/* The definitions that the file has gained unseen since the agent read all of it. */
hf_definitions hf_drift_additions(hf_drift *drift);

/* The agent has now been told about these lines of the present file. */
void hf_drift_settle(hf_drift *drift, hf_span lines);
