/* brief_ops.c: printing briefs, and the receipts of those that were given. */
#include "base/clock.h"
#include "base/table.h"
#include "base/text.h"
#include "brief/receipt.h"
#include "journal/journal.h"
#include "journal/session.h"
#include "ops/op.h"

enum {
    DEFAULT_RECEIPTS = 10,
    SHOWN_ITEM_BYTES = 100
};

static void print_brief(hf_call *call, hf_brief_kind kind) {
    hf_req *req = call->req;
    hf_budget budget = {(size_t)hf_arg_int(call, "budget", 0), HF_BRIEF_MAX_CHARS};
    if (hf_arg_flag(call, "all"))
        budget = (hf_budget){SIZE_MAX, SIZE_MAX};
    hf_composed brief = hf_brief_compose(req, call->db, kind, budget);
    const char *text = brief.rendered.text;
    hf_json_set_text(call->result, "kind", hf_brief_kind_name(kind));
    hf_json_set_text(call->result, "session", kind == HF_BRIEF_STARTUP ? NULL : req->session);
    hf_json_set_text(call->result, "text", text);
    hf_json_set_int(call->result, "tokens", (int64_t)hf_text_tokens(hf_str_of(text)));
    hf_json_set_int(call->result, "left_out", (int64_t)brief.rendered.left_out);
    if (hf_empty(text))
        hf_buf_puts(call->front == HF_FRONT_CLI ? &call->notes : &call->text,
                    "The brief is empty.\n");
    else
        hf_buf_printf(&call->text, "%s\n", text);
}

static void act_for(hf_req *req, const char *session, const char *agent) {
    req->session = session;
    req->agent = hf_or(agent, "");
}

static hf_status show_brief(hf_call *call) {
    hf_req *req = call->req;
    const char *kind = hf_arg_text(call, "kind");
    const char *wanted = hf_arg_text(call, "session");
    hf_session session = {0};
    if (wanted)
        HF_CHECK(hf_session_find(req, call->db, wanted, &session));
    else if (!req->session && !hf_equal(kind, "startup"))
        session = hf_session_previous(req, call->db);
    if (session.id)
        act_for(req, session.id, hf_arg_text(call, "agent"));
    print_brief(call, hf_brief_kind_parse(hf_or(kind, req->session ? "compact" : "startup")));
    return hf_db_status(call->db);
}

static hf_status hand_off(hf_call *call) {
    hf_req *req = call->req;
    const char *wanted = hf_arg_text(call, "session");
    hf_session earlier = hf_session_previous(req, call->db);
    if (wanted || !earlier.id)
        HF_CHECK(hf_session_find(req, call->db, wanted, &earlier));
    const char *taker = req->session;
    /* The agent that asks takes the work over, so that it also survives its own compactions. */
    if (taker && !hf_equal(taker, earlier.id) && hf_empty(req->agent))
        hf_journal_take_over(req, call->db, earlier.id);
    act_for(req, earlier.id, "");
    print_brief(call, HF_BRIEF_RESUME);
    return HF_OK;
}

static hf_strings items_with_fate(hf_call *call, const hf_receipt *receipt, const char *fate) {
    hf_strings texts = {0};
    for (size_t i = 0; i < hf_json_count(receipt->items); i++)
        if (hf_equal(hf_receipt_fate(hf_json_at(receipt->items, i)), fate))
            hf_strings_add(&call->req->arena, &texts,
                           hf_json_text(hf_json_at(receipt->items, i), "text"));
    return texts;
}

static void describe_tokens(hf_call *call, const hf_receipt *receipt, hf_json *row) {
    int64_t brief_tokens = (int64_t)hf_text_tokens(hf_str_of(receipt->text));
    hf_json_set_int(row, "brief_tokens", brief_tokens);
    if (!receipt->cause) {
        hf_buf_printf(&call->text, "  brief: about %d tokens\n", (int)brief_tokens);
        return;
    }
    int64_t after =
        receipt->tokens_after ? receipt->tokens_after : receipt->summary_tokens + brief_tokens;
    hf_json_set_text(row, "trigger", receipt->cause);
    hf_json_set_int(row, "summary_tokens", receipt->summary_tokens);
    hf_json_set_text(row, "tokens_before", NULL);
    if (receipt->tokens_before)
        hf_json_set_int(row, "tokens_before", receipt->tokens_before);
    hf_json_set_int(row, "tokens_after", after);
    hf_json_set_bool(row, "tokens_after_estimated", !receipt->tokens_after);
    hf_buf_printf(
        &call->text, "  %s; tokens: %s before, %s%d after (summary about %d, brief about %d)\n",
        receipt->cause,
        receipt->tokens_before ? hf_format(&call->req->arena, "%d", (int)receipt->tokens_before)
                               : "unknown",
        receipt->tokens_after ? "" : "about ", (int)after, (int)receipt->summary_tokens,
        (int)brief_tokens);
}

static void describe_receipt(hf_call *call, const hf_receipt *receipt, hf_json *row) {
    hf_arena *arena = &call->req->arena;
    hf_json_set_int(row, "id", receipt->id);
    hf_json_set_text(row, "kind", receipt->kind);
    hf_json_set_text(row, "session", receipt->session);
    hf_json_set_text(row, "agent", hf_or(receipt->agent, NULL));
    hf_json_set_time(row, "at", receipt->at_ms);
    hf_json_set_text(row, "text", receipt->text);
    hf_json_set(row, "items", receipt->items);
    hf_buf_printf(&call->text, "#%d  %s  %s  session %s%s%s\n", (int)receipt->id,
                  hf_time_local(receipt->at_ms).text, receipt->kind,
                  hf_session_short_id(call->req, call->db, receipt->session),
                  hf_empty(receipt->agent) ? "" : ", subagent ", hf_or(receipt->agent, ""));
    describe_tokens(call, receipt, row);
    static const char *const fates[][2] = {
        {"kept", "kept"}, {"restored", "restored"}, {"left_out", "left out"}};
    for (size_t i = 0; receipt->cause && i < HF_COUNT(fates); i++) {
        hf_strings texts = items_with_fate(call, receipt, fates[i][1]);
        hf_json_set_strings(row, fates[i][0], &texts);
    }
    hf_table table = {.arena = arena};
    for (size_t i = 0; i < hf_json_count(receipt->items); i++) {
        const hf_json *item = hf_json_at(receipt->items, i);
        HF_TABLE_ROW(&table, "", hf_receipt_fate(item), hf_json_text(item, "section"),
                     hf_text_clip(arena, hf_str_of(hf_json_text(item, "text")), SHOWN_ITEM_BYTES));
    }
    hf_table_print(&table, &call->text);
}

static hf_status list_receipts(hf_call *call, const char *kind, const char *noun) {
    hf_receipt_filter filter = {.id = hf_arg_int(call, "id", 0),
                                .kind = kind,
                                .limit = hf_arg_int(call, "limit", DEFAULT_RECEIPTS)};
    hf_session session = {0};
    if (hf_arg_text(call, "session"))
        HF_CHECK(hf_session_find(call->req, call->db, hf_arg_text(call, "session"), &session));
    filter.session = session.id;
    hf_receipts receipts = hf_receipt_list(call->req, call->db, filter);
    HF_CHECK(hf_db_status(call->db));
    if (filter.id && receipts.count == 0)
        return hf_fail(&call->req->err, HF_ERR_NOT_FOUND,
                       "no #%lld among the %s; see 'holdfast %s'", (long long)filter.id, noun,
                       noun);
    hf_json *rows = hf_json_set_array(call->result, noun);
    for (size_t i = 0; i < receipts.count; i++) {
        hf_buf_puts(&call->text, i ? "\n" : "");
        describe_receipt(call, &receipts.items[i], hf_json_push_object(rows));
    }
    if (filter.id)
        hf_buf_printf(&call->text, "\n%s\n", receipts.items[0].text);
    if (receipts.count == 0)
        hf_buf_printf(&call->text, "No %s yet.\n", noun);
    return HF_OK;
}

static hf_status show_compactions(hf_call *call) {
    return list_receipts(call, hf_brief_kind_name(HF_BRIEF_COMPACT), "compactions");
}

static hf_status show_receipts(hf_call *call) {
    return list_receipts(call, NULL, "receipts");
}

static const hf_param RECEIPT_PARAMS[] = {
    {.name = "id",
     .type = HF_PARAM_INT,
     .flags = HF_PARAM_POSITIONAL,
     .min = 1,
     .help = "Only this one, with the exact text of its brief"},
    {.name = "session", .help = "Only this session's"},
    {.name = "limit",
     .type = HF_PARAM_INT,
     .placeholder = "N",
     .min = 1,
     .help = "How many, latest first (default 10)"},
    {0},
};

const hf_op hf_brief_ops[] = {
    {.name = "brief",
     .summary = "Print exactly what the agent would get",
     .details = "By default: the brief after a compaction of the latest session in this worktree.",
     .example = "brief --kind startup",
     .params =
         (const hf_param[]){{.name = "kind", .choices = HF_BRIEF_KINDS, .help = "The occasion"},
                            {.name = "session", .help = "A session's id, or its start"},
                            {.name = "agent", .help = "A subagent's id"},
                            {.name = "budget",
                             .type = HF_PARAM_INT,
                             .placeholder = "TOKENS",
                             .min = 100,
                             .max = 100000,
                             .help = "Instead of brief.budget_tokens"},
                            {.name = "all",
                             .type = HF_PARAM_FLAG,
                             .flags = HF_PARAM_MCP,
                             .help = "Without a budget"},
                            {0}},
     .tool = "brief",
     .run = show_brief},
    {.name = "handoff",
     .summary = "Print an earlier session's working state, to carry on from it",
     .details =
         "An agent that runs this takes the work over: it is in that agent's briefs from then on.",
     .example = "handoff 97c275c4",
     .params =
         (const hf_param[]){{.name = "session",
                             .flags = HF_PARAM_POSITIONAL,
                             .help = "Default: the previous one in this worktree"},
                            {.name = "all", .type = HF_PARAM_FLAG, .help = "Without a budget"},
                            {0}},
     .flags = HF_OP_WRITES,
     .run = hand_off},
    {.name = "compactions",
     .summary = "Show what each compaction's summary kept, and what only holdfast restored",
     .example = "compactions --limit 1",
     .params = RECEIPT_PARAMS,
     .run = show_compactions},
    {.name = "receipts",
     .summary = "Show what went into each brief",
     .example = "receipts 12",
     .params = RECEIPT_PARAMS,
     .run = show_receipts},
    {0},
};
