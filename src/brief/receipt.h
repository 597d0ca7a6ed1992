/* receipt.h: the record of each brief that was given, and the audit of a compaction's summary. */
#pragma once

#include "brief/compose.h"
#include "journal/event.h"

typedef struct {
    int64_t id;
    const char *session;
    const char *agent;
    int64_t at_ms;
    const char *kind;
    const char *text;
    hf_json *items;        /* {section, origin, text, id?, in_brief, in_summary?} for each */
    const char *cause;     /* NULL unless it was audited. */
    int64_t tokens_before; /* 0 if the host did not tell. */
    int64_t tokens_after;
    int64_t summary_tokens;
} hf_receipt;

typedef HF_LIST(hf_receipt) hf_receipts;

/* A NULL or zero field does not filter. */
typedef struct {
    int64_t id;
    const char *session;
    const char *kind;
    int64_t limit;
} hf_receipt_filter;

void hf_receipt_add(hf_req *req, hf_db *db, const hf_composed *brief);

/* Notes which items of the compaction's brief the summary in `event` kept. */
void hf_receipt_audit(hf_req *req, hf_db *db, const hf_event *event);

/* Latest first. */
hf_receipts hf_receipt_list(hf_req *req, hf_db *db, hf_receipt_filter filter);

/* "kept" by the summary, "restored" by the brief alone, or "left out" of both; for a brief that was
 * not audited, "given" or "left out". */
const char *hf_receipt_fate(const hf_json *item);
