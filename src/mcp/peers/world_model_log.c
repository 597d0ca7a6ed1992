/* world_model_log.c: what world-model-mcp's callers report of their sessions, kept in the journal.
 */
#include "mcp/peers/world_model.h"

#include "base/file.h"
#include "base/id.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "brief/receipt.h"
#include "code/anchor.h"
#include "journal/journal.h"
#include "journal/session.h"
#include "memory/remember.h"
#include "scan/redact.h"
#include "share/corrections.h"

#define ENTRY_EVENT "reported"              /* subject: description; detail: why; ref: its id */
#define ENTRY_DECISION "reported-decision"  /* subject: the call, in JSON; ref: the memory's id */
#define ENTRY_COMPACTION "reported-compact" /* subject: the audit, in JSON */

enum {
    DEFAULT_LIMIT = 50,
    MAX_FIELD_BYTES = 1000,
    MAX_LINES = 200,
    MAX_LINE_BYTES = 4000,
    MAX_TRANSCRIPT_BYTES = 512 << 20
};

static const char *const COUNTS[] = {"pre_compact_tokens", "post_compact_tokens", "facts_injected",
                                     "constraints_injected"};

/* The caller names its session, which no hook may have seen. */
static void act_in_session(hf_call *call, const hf_json *args) {
    hf_req *req = call->req;
    const char *named = hf_redact(&req->arena, hf_json_text(args, "session_id"));
    req->session = hf_or(req->session, hf_or(named, "unnamed"));
    req->agent = hf_or(req->agent, "");
}

static void copy_text(hf_arena *arena, hf_json *to, const hf_json *from, const char *key) {
    const char *text = hf_redact(arena, hf_json_text(from, key));
    hf_json_set_text(to, key, text ? hf_text_clip(arena, hf_str_of(text), MAX_FIELD_BYTES) : NULL);
}

static hf_json *record_of(hf_arena *arena, const hf_entry *entry) {
    hf_err ignored;
    return hf_json_parse(arena, hf_str_of(entry->subject), &ignored);
}

static bool is_private(hf_call *call, const char *path) {
    hf_req *req = call->req;
    return path && hf_req_is_private(req, hf_path_join(&req->arena, req->project.root, path));
}

hf_status hf_wm_record_event(hf_call *call) {
    hf_req *req = call->req;
    act_in_session(call, call->args);
    const char *type = hf_arg_text(call, "event_type");
    const hf_json *input = hf_json_get(hf_json_get(call->args, "evidence"), "tool_input");
    hf_strings paths = hf_json_get(input, "file_path")
                           ? hf_json_strings(&req->arena, input, "file_path")
                           : hf_arg_list(call, "entities");
    bool failed = hf_json_get(call->args, "success") && !hf_arg_flag(call, "success");
    bool names_private = false;
    for (size_t i = 0; i < paths.count; i++) {
        bool is_path = hf_contains(paths.items[i], "/") || hf_contains(paths.items[i], ".");
        if (is_private(call, paths.items[i]))
            names_private = true;
        else if (is_path && !failed && hf_starts(type, "file_"))
            hf_journal_add(req, call->db,
                           (hf_entry){.kind = HF_ENTRY_EDIT,
                                      .subject = hf_wm_path(call, paths.items[i]),
                                      .status = hf_equal(type, "file_delete")});
    }
    const char *id = hf_id_new(&req->arena, 'e');
    hf_journal_add(req, call->db,
                   (hf_entry){.kind = ENTRY_EVENT,
                              .subject = names_private ? type : hf_arg_text(call, "description"),
                              .detail = names_private ? NULL : hf_arg_text(call, "reasoning"),
                              .status = failed,
                              .ref = id});
    hf_json_set_text(call->result, "event_id", id);
    hf_json_set_text(call->result, "status", "recorded");
    return HF_OK;
}

static void copy_texts(hf_arena *arena, hf_json *to, const hf_json *from, const char *key) {
    hf_json *given = hf_json_get(from, key);
    hf_json *copy = hf_json_set_object(to, key);
    if (!hf_json_is_object(given))
        return;
    json_object_object_foreach(given, name, value) {
        if (hf_json_as_text(value))
            copy_text(arena, copy, given, name);
        else
            hf_json_set(copy, name, value);
    }
}

hf_status hf_wm_keep_decision(hf_call *call, const hf_json *decision, const char **id) {
    static const char *const TEXTS[] = {"session_id", "tool_name", "file_path", "reasoning",
                                        "decision_type"};
    hf_req *req = call->req;
    act_in_session(call, decision);
    if (is_private(call, hf_json_text(decision, "file_path")))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "that file is in privacy.paths, so nothing about it is stored");
    hf_json *record = hf_json_object(&req->arena);
    for (size_t i = 0; i < HF_COUNT(TEXTS); i++)
        copy_text(&req->arena, record, decision, TEXTS[i]);
    copy_texts(&req->arena, record, decision, "agent_proposal");
    copy_texts(&req->arena, record, decision, "human_correction");
    hf_draft draft = {.memory = hf_memory_of_decision(&req->arena, record), .strategy = "manual"};
    draft.memory.origin = req->origin;
    hf_remembered result = {.memory = {.id = hf_id_new(&req->arena, 'e')}};
    if (draft.memory.text)
        HF_CHECK(hf_remember(req, call->db, draft, &result));
    *id = result.memory.id;
    hf_journal_add(req, call->db,
                   (hf_entry){.kind = ENTRY_DECISION,
                              .subject = hf_json_dump(&req->arena, record),
                              .ref = *id});
    return HF_OK;
}

hf_status hf_wm_record_decision(hf_call *call) {
    const char *id = NULL;
    HF_CHECK(hf_wm_keep_decision(call, call->args, &id));
    hf_json_set_text(call->result, "decision_id", id);
    hf_peer_copy(call->result, "decision_type", call->args, "decision_type");
    return HF_OK;
}

/* For a decision that came by another way, or whose journal has expired. */
static hf_json *record_of_memory(hf_call *call, const hf_memory *memory) {
    hf_json *row = hf_json_object(&call->req->arena);
    hf_strings about = hf_anchor_list(call->req, call->db, memory->id);
    hf_json_set_text(row, "id", memory->id);
    hf_json_set_text(row, "session_id", memory->session);
    hf_json_set_time(row, "timestamp", memory->valid_from_ms);
    hf_json_set_text(row, "tool_name", NULL);
    hf_json_set_text(hf_json_set_object(row, "agent_proposal"), "summary", memory->text);
    hf_json_set_object(row, "human_correction");
    hf_json_set_text(row, "file_path", about.count ? about.items[0] : NULL);
    hf_json_set_text(row, "reasoning", memory->reasons.count ? memory->reasons.items[0] : NULL);
    hf_json_set_text(row, "decision_type",
                     hf_equal(memory->kind, "correction")  ? "correction"
                     : hf_starts(memory->text, "Rejected") ? "rejection"
                                                           : "approval");
    return row;
}

static bool passes(const hf_json *row, const hf_json *filter) {
    static const char *const EXACT[] = {"session_id", "decision_type"};
    for (size_t i = 0; i < HF_COUNT(EXACT); i++)
        if (hf_json_text(filter, EXACT[i]) &&
            !hf_equal(hf_json_text(filter, EXACT[i]), hf_json_text(row, EXACT[i])))
            return false;
    const char *path = hf_json_text(filter, "file_path");
    return !path || hf_contains(hf_json_text(row, "file_path"), path) ||
           hf_contains(hf_json_text(hf_json_get(row, "agent_proposal"), "summary"), path);
}

void hf_wm_add_decisions(hf_call *call, const hf_json *filter, hf_json *rows) {
    hf_req *req = call->req;
    size_t limit = (size_t)hf_json_int(filter, "limit", DEFAULT_LIMIT);
    hf_entries entries = hf_journal_list(req, call->db, (hf_entry_filter){.kind = ENTRY_DECISION});
    hf_memories memories = hf_memory_select(req, call->db,
                                            "valid_to IS NULL AND kind IN ('decision', "
                                            "'correction') ORDER BY valid_from DESC, seq DESC",
                                            NULL);
    hf_map reported = {0};
    for (size_t i = 0; i < entries.count; i++)
        if (record_of(&req->arena, &entries.items[i]))
            hf_map_mark(&req->arena, &reported, hf_str_of(entries.items[i].ref));
    size_t next = 0;
    while (hf_json_count(rows) < limit && (entries.count > 0 || next < memories.count)) {
        const hf_entry *entry = entries.count ? &entries.items[entries.count - 1] : NULL;
        hf_json *row = NULL;
        if (entry &&
            (next == memories.count || entry->at_ms >= memories.items[next].valid_from_ms)) {
            entries.count--;
            bool has_ended = hf_memory_get(req, call->db, entry->ref).valid_to_ms != 0;
            row = has_ended ? NULL : record_of(&req->arena, entry);
            if (row) {
                hf_json_set_text(row, "id", entry->ref);
                hf_json_set_time(row, "timestamp", entry->at_ms);
            }
        } else if (!hf_map_get(&reported, hf_str_of(memories.items[next++].id))) {
            row = record_of_memory(call, &memories.items[next - 1]);
        }
        if (row && passes(row, filter))
            hf_json_push(rows, row);
    }
}

hf_status hf_wm_get_decision_log(hf_call *call) {
    hf_json *rows = hf_json_set_array(call->result, "decisions");
    hf_wm_add_decisions(call, call->args, rows);
    hf_json_set_int(call->result, "count", (int64_t)hf_json_count(rows));
    return HF_OK;
}

hf_status hf_wm_record_test_outcome(hf_call *call) {
    hf_req *req = call->req;
    act_in_session(call, call->args);
    const hf_json *results = hf_json_get(call->args, "test_results");
    bool has_edited = hf_journal_latest(req, call->db, HF_ENTRY_EDIT).id != 0;
    int64_t failures = 0;
    for (size_t i = 0; i < hf_json_count(results); i++) {
        const hf_json *test = hf_json_at(results, i);
        failures += !hf_json_bool(test, "passed");
        hf_journal_add(req, call->db,
                       (hf_entry){.kind = HF_WM_ENTRY_TEST,
                                  .subject = hf_json_text(test, "name"),
                                  .detail = hf_json_text(test, "error"),
                                  .status = !hf_json_bool(test, "passed"),
                                  .ref = hf_redact(&req->arena, hf_json_text(test, "file"))});
    }
    hf_json_set_int(call->result, "outcomes_recorded", (int64_t)hf_json_count(results));
    hf_json_set_int(call->result, "failures_linked", has_edited ? failures : 0);
    return HF_OK;
}

static void describe_audit(hf_arena *arena, hf_json *row, const hf_json *given, const char *id,
                           int64_t at_ms) {
    hf_json_set_text(row, "id", id);
    copy_text(arena, row, given, "session_id");
    hf_json_set_time(row, "compacted_at", at_ms);
    for (size_t i = 0; i < HF_COUNT(COUNTS); i++)
        hf_peer_copy(row, COUNTS[i], given, COUNTS[i]);
    copy_text(arena, row, given, "injection_event");
    copy_text(arena, row, given, "raw_summary");
    hf_json_set_object(row, "metadata");
}

hf_status hf_wm_record_compaction_audit(hf_call *call) {
    hf_req *req = call->req;
    act_in_session(call, call->args);
    describe_audit(&req->arena, call->result, call->args, hf_id_new(&req->arena, 'e'), req->now_ms);
    hf_journal_add(
        req, call->db,
        (hf_entry){.kind = ENTRY_COMPACTION, .subject = hf_json_dump(&req->arena, call->result)});
    return HF_OK;
}

static hf_json *audit_of_receipt(hf_arena *arena, const hf_receipt *receipt) {
    hf_json *given = hf_json_object(arena);
    int64_t facts = 0;
    int64_t rules = 0;
    for (size_t i = 0; i < hf_json_count(receipt->items); i++) {
        const hf_json *item = hf_json_at(receipt->items, i);
        facts += hf_json_bool(item, "in_brief") && hf_starts(hf_json_text(item, "id"), "m");
        rules += hf_json_bool(item, "in_brief") && hf_starts(hf_json_text(item, "id"), "r");
    }
    const int64_t counts[] = {receipt->tokens_before, receipt->tokens_after, facts, rules};
    for (size_t i = 0; i < HF_COUNT(COUNTS); i++)
        hf_json_set_int(given, COUNTS[i], counts[i]);
    hf_json_set_text(given, "session_id", receipt->session);
    hf_json_set_text(given, "injection_event", "PostCompact");
    hf_json *row = hf_json_object(arena);
    describe_audit(arena, row, given, hf_format(arena, "%lld", (long long)receipt->id),
                   receipt->at_ms);
    return row;
}

/* The compactions that the hooks saw, and those that were reported. */
hf_status hf_wm_get_compaction_audit(hf_call *call) {
    hf_req *req = call->req;
    const char *session = hf_arg_text(call, "session_id");
    int64_t limit = hf_arg_int(call, "limit", DEFAULT_LIMIT);
    hf_receipts seen = hf_receipt_list(
        req, call->db, (hf_receipt_filter){.session = session, .kind = "compact", .limit = limit});
    hf_entries told = hf_journal_list(
        req, call->db,
        (hf_entry_filter){.session = session, .kind = ENTRY_COMPACTION, .limit = limit});
    hf_json *rows = hf_json_set_array(call->result, "entries");
    for (size_t next = 0;
         (int64_t)hf_json_count(rows) < limit && (told.count > 0 || next < seen.count);) {
        bool is_told = told.count > 0 && (next == seen.count || told.items[told.count - 1].at_ms >=
                                                                    seen.items[next].at_ms);
        hf_json *row = is_told ? record_of(&req->arena, &told.items[--told.count])
                               : audit_of_receipt(&req->arena, &seen.items[next++]);
        if (row)
            hf_json_push(rows, row);
    }
    hf_json_set_int(call->result, "count", (int64_t)hf_json_count(rows));
    return HF_OK;
}

hf_status hf_wm_recall_transcript_range(hf_call *call) {
    hf_req *req = call->req;
    hf_session session = hf_session_get(req, call->db, hf_arg_text(call, "session_id"));
    hf_str rest = {0};
    hf_err ignored;
    if (!session.transcript || hf_file_read(&req->arena, session.transcript, MAX_TRANSCRIPT_BYTES,
                                            &rest, &ignored) != HF_OK) {
        hf_json_set_text(call->result, "error", "no transcript of that session in this project");
        return HF_OK;
    }
    int64_t first = HF_MAX(hf_arg_int(call, "line_start", 1), 1);
    int64_t last = HF_MIN(hf_arg_int(call, "line_end", INT64_MAX), first + MAX_LINES - 1);
    hf_json *lines = hf_json_set_array(call->result, "lines");
    int64_t number = 0;
    for (hf_str line; hf_str_next_line(&rest, &line);) {
        if (++number < first || number > last)
            continue;
        const char *text = hf_redact(&req->arena, hf_text_repair(&req->arena, line));
        hf_json *record = record_of(&req->arena, &(hf_entry){.subject = text});
        if (!hf_json_is_object(record) || hf_str_of(text).len > MAX_LINE_BYTES) {
            record = hf_json_object(&req->arena);
            hf_json_set_text(record, "_raw",
                             hf_text_clip(&req->arena, hf_str_of(text), MAX_LINE_BYTES));
        }
        hf_json_set_int(record, "_line", number);
        hf_json_push(lines, record);
    }
    hf_json_set_text(call->result, "session_id", session.id);
    hf_json_set_text(call->result, "path", session.transcript);
    hf_json_set_int(call->result, "total_lines", number);
    return HF_OK;
}
