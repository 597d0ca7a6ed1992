/* digest.h: a span of days across projects, from their stores and the transcripts. */
#pragma once

#include "usage/activity.h"

enum {
    HF_SMALL_JOB_CALLS = 2,
    HF_SMALL_JOB_OUTPUT = 2000
};

/* A job is what the main agent does up to an answer that calls no tool. A small one stays within
 * the two limits above, and starts no subagent. */
typedef struct {
    int64_t count;
    int64_t small;
    hf_total small_usage;
} hf_high_effort_jobs;

typedef struct {
    hf_span span;
    HF_LIST(hf_activity) projects; /* Those where something happened, the dearest first. */
    hf_strings user_wide_rules;
    hf_total usage;
    hf_totals efforts;
    hf_high_effort_jobs high_effort;
    hf_tallies tools;
    hf_tallies mcp_servers;
    int64_t sessions; /* These four are sums over the projects. */
    int64_t calls_stopped;
    int64_t compactions;
    int64_t injected_tokens;
    hf_strings problems; /* The stores that could not be read. */
} hf_digest;

/* `requests` are those of the span, with their tools. `project` is NULL for all. */
hf_digest hf_digest_make(hf_req *req, hf_span span, const char *project, hf_prices *prices,
                         const hf_counted_list *requests);

/* NULL unless a good share of the jobs at high effort were small. */
const char *hf_digest_hint(hf_arena *arena, const hf_digest *digest);

void hf_digest_to_json(hf_arena *arena, const hf_digest *digest, hf_json *object);
void hf_digest_print(hf_buf *out, const hf_digest *digest, bool as_markdown);
