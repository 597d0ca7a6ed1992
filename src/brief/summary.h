/* summary.h: what a session came to, in lines of the form "Heading: text". A summary outlives the
 * session's journal. */
#pragma once

#include "journal/session.h"

#define HF_SUMMARY_GOAL "Goal"
#define HF_SUMMARY_FINISHED "Finished"
#define HF_SUMMARY_CHANGED "Changed"
#define HF_SUMMARY_TASK_DONE "Task completed"

/* The stored summary, or else one of the session so far. */
const char *hf_summary_of(hf_req *req, hf_db *db, const hf_session *session);

/* Stores the summaries of up to `limit` sessions that have ended or were abandoned. */
void hf_summary_catch_up(hf_req *req, hf_db *db, int64_t limit);

void hf_summary_store(hf_req *req, hf_db *db, const char *session);

/* The texts of the lines with that heading. */
hf_strings hf_summary_lines(hf_arena *arena, const char *summary, const char *heading);

/* What the session was about, in one line; "" if nothing was asked. */
const char *hf_summary_title(hf_arena *arena, const char *summary);
