/* jobs.h: subagents and background commands, from their start to their result. */
#pragma once

#include "journal/journal.h"

typedef struct {
    const char *id;         /* NULL for a subagent that has not started. */
    const hf_entry *start;  /* A delegation or a background command. */
    const hf_entry *result; /* NULL while it runs. */
} hf_job;

typedef HF_LIST(hf_job) hf_jobs;

/* The latest jobs of a kind (HF_ENTRY_DELEGATE or HF_ENTRY_BACKGROUND) that any agent of the
 * session started, oldest first. */
hf_jobs hf_jobs_list(hf_req *req, hf_db *db, const char *session, const char *kind);

void hf_jobs_note_delegation(hf_req *req, hf_db *db, const hf_tool *tool);
void hf_jobs_note_delegation_outcome(hf_req *req, hf_db *db, const hf_tool *tool);

/* The request's subagent has started. The host does not say for which delegation until that call
 * returns, so it gets the oldest one that waits. */
void hf_jobs_note_start(hf_req *req, hf_db *db);

/* Ends the background commands that are not among `running`. */
void hf_jobs_note_running(hf_req *req, hf_db *db, const hf_strings *running);
