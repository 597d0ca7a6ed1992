#include "usage/activity.h"

#include "brief/receipt.h"
#include "brief/summary.h"
#include "rules/rule.h"
#include "rules/trace.h"
#include "store/audit.h"
#include "usage/injected.h"

typedef struct {
    hf_arena *arena;
    hf_req *req;
    hf_db *db;
    hf_span span;
} reading;

static bool is_within(const reading *in, int64_t time_ms) {
    return time_ms >= in->span.since_ms && time_ms < in->span.before_ms;
}

static void add_new(const reading *in, hf_map *seen, hf_strings *list, const char *text) {
    if (!hf_empty(text) && hf_map_mark(&in->req->arena, seen, hf_str_of(text)))
        hf_strings_add(in->arena, list, hf_copy(in->arena, text));
}

static void read_sessions(const reading *in, hf_activity *activity) {
    hf_arena *scratch = &in->req->arena;
    hf_sessions sessions = hf_session_list(in->req, in->db, in->span.since_ms, 0);
    hf_map seen = {0};
    for (size_t i = 0; i < sessions.count; i++) {
        if (sessions.items[i].started_ms >= in->span.before_ms)
            continue;
        activity->sessions++;
        const char *summary = hf_summary_of(in->req, in->db, &sessions.items[i]);
        add_new(in, &seen, &activity->work, hf_summary_title(scratch, summary));
        hf_strings finished = hf_summary_lines(scratch, summary, HF_SUMMARY_FINISHED);
        for (size_t j = 0; j < finished.count; j++)
            add_new(in, &seen, &activity->work, finished.items[j]);
    }
}

/* The details of the changes with one of `actions`, unless one of `undoings` followed. */
static hf_strings changes(const reading *in, const char *noun, const char *actions,
                          const char *undoings) {
    hf_audit_entries log = hf_audit_list(
        in->req, in->db, (hf_audit_filter){.action_prefix = noun, .since_ms = in->span.since_ms});
    hf_map settled = {0};
    hf_strings details = {0};
    for (size_t i = 0; i < log.count; i++) {
        const hf_audit_entry *entry = &log.items[i];
        bool counts = hf_str_among(hf_str_of(entry->action), actions);
        if (is_within(in, entry->at_ms) &&
            (counts || hf_str_among(hf_str_of(entry->action), undoings)) &&
            hf_map_mark(&in->req->arena, &settled, hf_str_of(entry->subject)) && counts)
            hf_strings_add(in->arena, &details, hf_copy(in->arena, hf_or(entry->detail, "")));
    }
    return details;
}

hf_strings hf_activity_rules(hf_arena *arena, hf_req *req, hf_db *db, hf_span span) {
    return changes(&(reading){arena, req, db, span}, "rule.", "rule.add rule.confirm rule.propose",
                   "rule.off");
}

/* A fork starts with a copy of its parent's journal. */
static bool is_inherited(const reading *in, const hf_trace *trace) {
    hf_session session = hf_session_get(in->req, in->db, trace->session);
    return session.parent && trace->at_ms < session.started_ms;
}

static const char *source_name(const reading *in, const char *source) {
    hf_rule rule;
    bool is_rule = hf_starts(source, "r") && hf_rule_find(in->req, in->db, source, &rule) == HF_OK;
    return is_rule ? rule.text : source;
}

/* The objections to one call are recorded in a row, and the call counts once. */
static bool is_same_call(const hf_trace *a, const hf_trace *b) {
    return a->at_ms == b->at_ms && hf_equal(a->session, b->session) &&
           hf_equal(a->proposed, b->proposed) && !hf_equal(a->source, b->source);
}

static hf_tallies stopped_calls(const reading *in) {
    hf_traces traces =
        hf_trace_list(in->req, in->db, (hf_trace_filter){.since_ms = in->span.since_ms});
    hf_counter sources = {.arena = in->arena};
    const hf_trace *counted = NULL;
    for (size_t i = 0; i < traces.count; i++) {
        const hf_trace *trace = &traces.items[i];
        if (trace->verdict <= HF_VERDICT_WARN || !is_within(in, trace->at_ms) ||
            (counted && is_same_call(counted, trace)) || is_inherited(in, trace))
            continue;
        counted = trace;
        hf_counter_add(&sources, hf_str_of(source_name(in, trace->source)));
    }
    return hf_counter_ranked(&sources);
}

static void read_compactions(const reading *in, hf_activity *activity) {
    hf_receipts receipts = hf_receipt_list(
        in->req, in->db, (hf_receipt_filter){.kind = hf_brief_kind_name(HF_BRIEF_COMPACT)});
    for (size_t i = 0; i < receipts.count; i++) {
        const hf_receipt *receipt = &receipts.items[i];
        if (!is_within(in, receipt->at_ms))
            continue;
        activity->compactions++;
        for (size_t j = 0; j < hf_json_count(receipt->items); j++)
            activity->restored_items +=
                hf_equal(hf_receipt_fate(hf_json_at(receipt->items, j)), "restored");
    }
}

hf_activity hf_activity_read(hf_arena *arena, hf_req *req, hf_db *db, hf_span span) {
    const reading in = {arena, req, db, span};
    hf_activity activity = {.project =
                                hf_copy(arena, hf_counts_project_name(&req->arena, &req->project))};
    read_sessions(&in, &activity);
    activity.tasks_done = changes(&in, "task.", "task.done", "task.reopen");
    activity.tasks_added = changes(&in, "task.", "task.add", "task.vanish");
    activity.rules_learned = hf_activity_rules(arena, req, db, span);
    activity.stopped = stopped_calls(&in);
    read_compactions(&in, &activity);
    activity.injected_tokens = hf_injected_between(req, db, span.since_ms, span.before_ms);
    return activity;
}

bool hf_activity_is_empty(const hf_activity *activity) {
    return activity->sessions == 0 && activity->usage.requests == 0 &&
           activity->tasks_done.count + activity->tasks_added.count +
                   activity->rules_learned.count ==
               0;
}
