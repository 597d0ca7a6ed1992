/* session_ops.c: reading sessions, their summaries and their journals. */
#include "base/clock.h"
#include "base/table.h"
#include "base/text.h"
#include "brief/summary.h"
#include "journal/journal.h"
#include "ops/op.h"

enum {
    DEFAULT_SESSIONS = 20,
    DEFAULT_DAYS = 7,
    DEFAULT_EVENTS = 40,
    TITLE_BYTES = 70,
    EVENT_BYTES = 110
};

/* Returns the summary. */
static const char *describe(hf_call *call, const hf_session *session, hf_json *row) {
    const char *summary = hf_summary_of(call->req, call->db, session);
    hf_json_set_text(row, "id", session->id);
    hf_json_set_text(row, "host", session->host);
    hf_json_set_text(row, "state", hf_session_state(session, call->req->now_ms));
    hf_json_set_text(row, "worktree", session->worktree);
    hf_json_set_text(row, "branch", session->branch);
    hf_json_set_text(row, "parent", session->parent);
    hf_json_set_text(row, "transcript", session->transcript);
    hf_json_set_int(row, "turns", session->turn);
    hf_json_set_time(row, "started_at", session->started_ms);
    hf_json_set_time(row, "last_at", session->last_ms);
    hf_json_set_text(row, "summary", summary);
    return summary;
}

static hf_status list_sessions(hf_call *call) {
    hf_req *req = call->req;
    hf_sessions sessions =
        hf_session_list(req, call->db, 0, hf_arg_int(call, "limit", DEFAULT_SESSIONS));
    hf_json *rows = hf_json_set_array(call->result, "sessions");
    hf_table table = {.arena = &req->arena};
    HF_TABLE_ROW(&table, "SESSION", "LAST ACTIVE", "STATE", "TURNS", "ABOUT");
    for (size_t i = 0; i < sessions.count; i++) {
        const hf_session *session = &sessions.items[i];
        const char *title =
            hf_summary_title(&req->arena, describe(call, session, hf_json_push_object(rows)));
        HF_TABLE_ROW(&table, hf_session_short_id(req, call->db, session->id),
                     hf_copy(&req->arena, hf_time_local(session->last_ms).text),
                     hf_session_state(session, req->now_ms),
                     hf_format(&req->arena, "%d", (int)session->turn),
                     hf_text_clip(&req->arena, hf_str_of(title), TITLE_BYTES));
    }
    if (sessions.count > 0)
        hf_table_print(&table, &call->text);
    else
        hf_buf_puts(&call->text, "No sessions yet. After 'holdfast init', each one is recorded.\n");
    return hf_db_status(call->db);
}

static void print_summary(hf_call *call, const hf_session *session, const char *summary) {
    hf_buf_printf(&call->text, "%s  %s, %s, %d turn%s%s%s\n",
                  hf_session_short_id(call->req, call->db, session->id),
                  hf_time_local(session->started_ms).text,
                  hf_session_state(session, call->req->now_ms), (int)session->turn,
                  hf_plural((size_t)session->turn), session->branch ? ", on " : "",
                  hf_or(session->branch, ""));
    for (hf_str rest = hf_str_of(summary), line; hf_str_next_line(&rest, &line);)
        hf_buf_printf(&call->text, "  %.*s\n", HF_STR_ARG(line));
}

static void describe_entry(hf_call *call, const hf_entry *entry, hf_json *row, hf_table *table) {
    hf_arena *arena = &call->req->arena;
    hf_json_set_time(row, "at", entry->at_ms);
    hf_json_set_int(row, "turn", entry->turn);
    hf_json_set_text(row, "agent", hf_or(entry->agent, NULL));
    hf_json_set_text(row, "kind", entry->kind);
    hf_json_set_text(row, "subject", entry->subject);
    hf_json_set_text(row, "detail", entry->detail);
    hf_json_set_int(row, "status", entry->status);
    bool failed = entry->status && hf_equal(entry->kind, HF_ENTRY_COMMAND);
    HF_TABLE_ROW(table, hf_copy(arena, hf_time_local(entry->at_ms).text),
                 hf_format(arena, "%s%s", hf_empty(entry->agent) ? "" : "subagent ",
                           failed ? "failed" : entry->kind),
                 hf_text_one_line(arena, hf_str_of(entry->subject), EVENT_BYTES));
}

static hf_status show_session(hf_call *call) {
    hf_session session;
    HF_CHECK(hf_session_find(call->req, call->db, hf_arg_text(call, "session"), &session));
    print_summary(call, &session, describe(call, &session, call->result));
    bool wants_all = hf_arg_flag(call, "all") || call->wants_json;
    hf_entries entries = hf_journal_list(
        call->req, call->db,
        (hf_entry_filter){.session = session.id, .limit = wants_all ? 0 : DEFAULT_EVENTS});
    hf_json *rows = hf_json_set_array(call->result, "events");
    hf_table table = {.arena = &call->req->arena};
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].subject && !hf_equal(entries.items[i].kind, HF_ENTRY_LAUNCH))
            describe_entry(call, &entries.items[i], hf_json_push_object(rows), &table);
    bool is_cut = !wants_all && entries.count == DEFAULT_EVENTS;
    hf_buf_puts(&call->text,
                is_cut ? "\nThe latest events; --all shows the earlier ones too:\n" : "\n");
    hf_table_print(&table, &call->text);
    return hf_db_status(call->db);
}

static hf_status show_log(hf_call *call) {
    hf_req *req = call->req;
    int64_t days = hf_arg_int(call, "days", DEFAULT_DAYS);
    hf_sessions sessions = hf_session_list(req, call->db, req->now_ms - days * HF_DAY_MS, 0);
    hf_json *rows = hf_json_set_array(call->result, "days");
    hf_json *of_day = NULL;
    const char *date = NULL;
    for (size_t i = 0; i < sessions.count; i++) {
        const hf_session *session = &sessions.items[i];
        const char *own_date = hf_session_day(&req->arena, session);
        if (session->turn == 0)
            continue;
        if (!hf_equal(own_date, date)) {
            hf_buf_printf(&call->text, "%s# %s\n", date ? "\n" : "", own_date);
            hf_json *day = hf_json_push_object(rows);
            hf_json_set_text(day, "date", own_date);
            of_day = hf_json_set_array(day, "sessions");
            date = own_date;
        }
        print_summary(call, session, describe(call, session, hf_json_push_object(of_day)));
    }
    if (!date)
        hf_buf_printf(&call->text, "No sessions in the last %d day%s; --days looks further back.\n",
                      (int)days, hf_plural((size_t)days));
    return hf_db_status(call->db);
}

const hf_op hf_session_ops[] = {
    {.name = "sessions",
     .summary = "List the sessions, latest first",
     .example = "sessions --limit 5",
     .params = (const hf_param[]){{.name = "limit",
                                   .type = HF_PARAM_INT,
                                   .placeholder = "N",
                                   .min = 1,
                                   .help = "How many (default 20)"},
                                  {0}},
     .run = list_sessions},
    {.name = "session show",
     .summary = "Show a session's summary and journal",
     .example = "session show 97c275c4",
     .params = (const hf_param[]){{.name = "session",
                                   .flags = HF_PARAM_POSITIONAL,
                                   .help = "Its id, or the start of it (default: the latest)"},
                                  {.name = "all", .type = HF_PARAM_FLAG, .help = "Every event"},
                                  {0}},
     .run = show_session},
    {.name = "log",
     .summary = "Show the sessions' summaries by day",
     .example = "log --days 3",
     .params = (const hf_param[]){{.name = "days",
                                   .type = HF_PARAM_INT,
                                   .placeholder = "N",
                                   .min = 1,
                                   .max = 36500,
                                   .help = "How far back (default 7)"},
                                  {0}},
     .run = show_log},
    {0},
};
