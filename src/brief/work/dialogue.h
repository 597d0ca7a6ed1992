/* dialogue.h: what the user's prompts and the agent's last words say about the work: its goal,
 * the limits on it, and what is settled. Pure. */
#pragma once

#include "brief/work/cues.h"
#include "journal/journal.h"

typedef struct {
    hf_reading reading;
    int64_t turn;
    bool is_request;
    bool is_limit;
    bool is_withdrawn; /* A limit that was lifted, restated or ended with its goal. */
    bool has_owner;    /* It became a rule or a decision, whose own state counts from then on. */
} hf_remark;

typedef struct {
    const hf_entry *prompt;
    HF_LIST(hf_remark) remarks; /* The user's own sentences. */
    const hf_entry *checkpoint; /* NULL while the turn runs. */
    hf_readings last_words;
    bool was_carried_out; /* The agent said that it did what this turn asked for. */
} hf_turn;

typedef struct {
    HF_LIST(hf_turn) turns;
    const hf_turn *goal;   /* NULL if none is open. */
    bool goal_looks_done;  /* The agent says so, but the user has not moved on. */
    int64_t live_from_id;  /* Entries before this belong to a goal that is over. */
    int64_t dropped_at_id; /* Where the user last dropped a goal unfinished; 0 if never. */
    HF_LIST(const hf_turn *) finished; /* The goals that were reached. */
} hf_dialogue;

/* `entries` are one agent's, oldest first. */
hf_dialogue hf_dialogue_read(const hf_cues *cues, const hf_entries *entries);

/* The prompt as the user put it, without pastes and without what no longer holds. */
const char *hf_turn_text(hf_arena *arena, const hf_turn *turn);

bool hf_remark_holds(const hf_remark *remark);
bool hf_turn_has_request(const hf_turn *turn);

/* Whether a sentence of the agent's says that the thing with these stems is finished. */
bool hf_reading_finishes(const hf_reading *sentence, const hf_stems *subject);
