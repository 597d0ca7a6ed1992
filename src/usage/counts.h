/* counts.h: the requests and tool calls found in transcripts, each once. They have a database of
 * their own among the user's files, which no hook opens. It holds no text of a conversation. */
#pragma once

#include "store/request.h"
#include "usage/tokens.h"

typedef struct {
    hf_req *req;
    hf_db *db;
    hf_strings folders; /* Those that were searched. */
    int64_t files;
    int64_t bytes_read;   /* This time. */
    int64_t broken_lines; /* Among those that may have had usage. */
    hf_strings problems;  /* What could not be read, one line each. */
} hf_counts;

/* Reads what is new in the transcripts under `folder`, and forgets those that are gone. With NULL
 * it reads the client's own folders, and keeps the counts of transcripts that the client deleted.
 */
hf_status hf_counts_open(hf_req *req, const char *folder, hf_counts *counts);

typedef struct {
    int64_t at_ms;
    const char *project;
    const char *session;
    const char *agent;      /* "" for the main agent. */
    const char *agent_type; /* "main" for the main agent. */
    const char *model;
    const char *effort; /* "unknown" if the transcript does not say. */
    hf_tokens tokens;
    hf_strings tools; /* The names of the tools that the answer called. */
} hf_counted;

typedef HF_LIST(hf_counted) hf_counted_list;

/* A NULL or zero field does not filter. */
typedef struct {
    int64_t since_ms;
    int64_t before_ms;
    const char *project;
    bool with_tools;
} hf_counts_filter;

/* Oldest first. */
hf_counted_list hf_counts_list(const hf_counts *counts, hf_counts_filter filter);

/* The name that counts give a project: its first worktree, so that all of them count as one. */
const char *hf_counts_project_name(hf_arena *arena, const hf_project *project);
