/* compose.h: a whole brief for the request's session and agent. It only reads the store. */
#pragma once

#include "brief/render.h"

/* What an agent gets from its host at most, unless the host says otherwise. */
enum {
    HF_BRIEF_MAX_CHARS = 10000
};

typedef struct {
    hf_brief_kind kind;
    hf_brief_items items;
    hf_rendered rendered;
} hf_composed;

/* A `tokens` of 0 stands for the configured budget. */
hf_composed hf_brief_compose(hf_req *req, hf_db *db, hf_brief_kind kind, hf_budget budget);

/* What a compaction's summary should keep; "" if there is nothing. */
const char *hf_brief_for_summariser(hf_req *req, hf_db *db);

#define HF_BRIEF_KINDS "startup compact resume subagent"
const char *hf_brief_kind_name(hf_brief_kind kind);
hf_brief_kind hf_brief_kind_parse(const char *name); /* One of HF_BRIEF_KINDS. */
