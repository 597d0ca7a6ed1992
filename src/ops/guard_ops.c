/* guard_ops.c: listing and switching guards, and the audit of verdicts and changes. */
#include "ops/op.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/id.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "journal/session.h"
#include "rules/guard.h"
#include "rules/trace.h"
#include "store/audit.h"

enum {
    DEFAULT_LIMIT = 50,
    MAX_CONFIG_BYTES = 1024 * 1024,
    MAX_CELL_BYTES = 100
};

/* The guards of a pack, one guard, or with NULL all. */
static hf_status find_guards(hf_req *req, const char *name, hf_guards *found) {
    hf_arena *arena = &req->arena;
    hf_guards all = hf_guard_list(arena);
    hf_strings names = {0};
    *found = (hf_guards){0};
    if (hf_starts(name, "guard:"))
        name += hf_str_of("guard:").len;
    for (size_t i = 0; i < all.count; i++) {
        const char *id = hf_guard_id(arena, &all.items[i]);
        hf_strings_add(arena, &names, id);
        hf_strings_add_unique(arena, &names, hf_str_copy(arena, all.items[i].pack));
        if (!name || hf_equal(name, id) || hf_str_is(all.items[i].pack, name))
            *HF_PUSH(arena, found) = all.items[i];
    }
    if (found->count > 0)
        return HF_OK;
    const char *nearest = hf_text_nearest(name, &names);
    hf_fail(&req->err, HF_ERR_NOT_FOUND, "no pack or guard '%.80s'; %s", name,
            nearest ? hf_format(arena, "did you mean '%s'?", nearest)
                    : "'holdfast guard list' shows them");
    return HF_ERR_NOT_FOUND;
}

static hf_status list_guards(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    const char *name = hf_arg_text(call, "name");
    hf_guards guards;
    HF_CHECK(find_guards(call->req, name, &guards));
    hf_json *rows = hf_json_set_array(call->result, "guards");
    hf_table table = {.arena = arena};
    for (size_t i = 0; i < guards.count; i++) {
        const hf_guard *guard = &guards.items[i];
        const char *verdict = hf_guard_value(arena, guard, "verdict");
        hf_strings stops = hf_guard_values(arena, guard, "stop");
        hf_strings passes = hf_guard_values(arena, guard, "pass");
        bool is_on = hf_guard_is_on(call->req, guard);
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "id", hf_guard_id(arena, guard));
        hf_json_set_bool(row, "on", is_on);
        hf_json_set_text(row, "verdict", verdict);
        hf_json_set_text(row, "why", hf_guard_value(arena, guard, "why"));
        hf_json_set_strings(row, "stops", &stops);
        hf_json_set_strings(row, "passes", &passes);
        HF_TABLE_ROW(&table, hf_guard_id(arena, guard), is_on ? verdict : "off",
                     hf_guard_value(arena, guard, "why"));
        for (size_t k = 0; name && k < stops.count; k++)
            HF_TABLE_ROW(&table, NULL, "stops", stops.items[k]);
        for (size_t k = 0; name && k < passes.count; k++)
            HF_TABLE_ROW(&table, NULL, "passes", passes.items[k]);
    }
    hf_table_print(&table, &call->text);
    return HF_OK;
}

/* Switching. */

/* `text` with one line for each of `values` in place of its lines for `key` under [guards]. */
static hf_str with_setting(hf_arena *arena, hf_str text, const char *key, hf_strings values) {
    const char *line_end = hf_str_find(text, "\r\n") == HF_NOT_FOUND ? "\n" : "\r\n";
    hf_buf lines = {.arena = arena};
    for (size_t i = 0; i < values.count; i++)
        hf_buf_printf(&lines, "%s = %s%s", key, values.items[i], line_end);
    hf_buf out = {.arena = arena};
    bool in_guards = false;
    bool in_old_value = false;
    for (hf_str line; hf_str_next_line(&text, &line);) {
        hf_str words = hf_str_trim(hf_str_skip_bom(line));
        bool is_header = hf_str_starts(words, "[");
        bool continues = in_old_value && words.len > 0 && hf_is_space(line.ptr[0]) &&
                         hf_str_find(words, "=") == HF_NOT_FOUND && !is_header;
        if (is_header)
            in_guards = hf_str_starts(words, "[guards]");
        hf_str name = hf_str_trim(hf_str_slice(words, 0, hf_str_find(words, "=")));
        in_old_value = continues || (in_guards && hf_str_is(name, key));
        if (!in_old_value)
            hf_buf_printf(&out, "%.*s%s", HF_STR_ARG(line), line_end);
        if (is_header && in_guards) {
            hf_buf_add(&out, hf_buf_str(&lines));
            hf_buf_truncate(&lines, 0);
        }
    }
    if (lines.len > 0)
        hf_buf_printf(&out, "[guards]%s%s", line_end, lines.ptr);
    return hf_buf_str(&out);
}

/* The list in a project's file replaces the user's, so it starts from what is in force. */
static hf_strings changed_off_list(hf_req *req, hf_config_level level, const char *id, bool on) {
    hf_config config = req->config;
    if (level == HF_LEVEL_USER) {
        config = (hf_config){.arena = &req->arena};
        hf_config_load(&config, hf_req_config_path(req, level), level);
    }
    hf_strings old = hf_config_list(&config, "guards.off");
    hf_strings list = {0};
    for (size_t i = 0; i < old.count; i++)
        if (!hf_equal(old.items[i], id))
            hf_strings_add(&req->arena, &list, old.items[i]);
    if (!on || list.count == 0)
        hf_strings_add(&req->arena, &list, on ? "" : id);
    return list;
}

static hf_status write_setting(hf_req *req, hf_config_level level, const char *key,
                               hf_strings values) {
    hf_arena *arena = &req->arena;
    const char *path = hf_req_config_path(req, level);
    if (!path)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "%s",
                       level == HF_LEVEL_USER
                           ? "there is no home folder; set HOLDFAST_HOME"
                           : "this folder is in no project; use -C DIR, or --scope user");
    HF_CHECK(level == HF_LEVEL_USER
                 ? hf_dir_make(arena, hf_path_parent(arena, path), 0700, &req->err)
                 : hf_project_prepare_store(arena, &req->project, &req->err));
    hf_str text = hf_str_of("");
    if (hf_file_exists(path))
        HF_CHECK(hf_file_read(arena, path, MAX_CONFIG_BYTES, &text, &req->err));
    return hf_file_write(arena, path, with_setting(arena, text, key, values), 0600, &req->err);
}

/* Another file may overrule the one that was written. */
static void warn_if_overruled(hf_call *call, const hf_guards *guards, bool on) {
    hf_req fresh = {0};
    hf_req_open(&fresh, call->req->cwd);
    for (size_t i = 0; i < guards->count; i++)
        if (hf_guard_is_on(&fresh, &guards->items[i]) != on)
            hf_buf_printf(&call->notes,
                          "%s is still %s by another setting; see 'holdfast config'\n",
                          hf_guard_id(&fresh.arena, &guards->items[i]), on ? "off" : "on");
    hf_req_close(&fresh);
}

static hf_status switch_guards(hf_call *call, bool on) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    bool user_wide = hf_equal(hf_arg_text(call, "scope"), "user");
    hf_config_level level = user_wide ? HF_LEVEL_USER : HF_LEVEL_PRIVATE;
    hf_guards guards;
    HF_CHECK(find_guards(req, hf_arg_text(call, "name"), &guards));
    bool is_pack = !hf_contains(hf_arg_text(call, "name"), "/");
    const char *name =
        is_pack ? hf_str_copy(arena, guards.items[0].pack) : hf_guard_id(arena, &guards.items[0]);
    hf_strings values = is_pack ? hf_strings_split(arena, hf_str_of(on ? "true" : "false"), ' ')
                                : changed_off_list(req, level, name, on);
    HF_CHECK(write_setting(req, level, is_pack ? name : "off", values));
    const char *place = user_wide ? "all projects" : "this project";
    hf_db *db = req->project.root ? hf_req_db(req) : NULL;
    if (db)
        hf_audit_add(req, db, req->origin, on ? "guard.on" : "guard.off", name, place);
    hf_json_set_text(call->result, "name", name);
    hf_json_set_bool(call->result, "on", on);
    hf_buf_printf(&call->text, "Switched %s %s in %s.\n", name, on ? "on" : "off", place);
    warn_if_overruled(call, &guards, on);
    return HF_OK;
}

static hf_status switch_on(hf_call *call) {
    return switch_guards(call, true);
}

static hf_status switch_off(hf_call *call) {
    return switch_guards(call, false);
}

/* The audit. */

static void add_verdict(hf_call *call, hf_table *table, const hf_trace *trace) {
    hf_json *row = hf_json_push_object(hf_json_get(call->result, "verdicts"));
    hf_json_set_time(row, "at", trace->at_ms);
    hf_json_set_text(row, "session", trace->session);
    hf_json_set_text(row, "agent", trace->agent);
    hf_json_set_text(row, "verdict", hf_verdict_name(trace->verdict));
    hf_json_set_text(row, "source", trace->source);
    hf_json_set_text(row, "proposed", trace->proposed);
    hf_json_set_text(row, "reason", trace->reason);
    hf_json_set_text(row, "outcome", trace->outcome);
    hf_json_set_text(row, "next", trace->next);
    hf_arena *arena = table->arena;
    const char *sequel = trace->next ? hf_format(arena, "then: %s", trace->next) : trace->outcome;
    const char *source = hf_or(trace->source, "");
    HF_TABLE_ROW(table, hf_copy(arena, hf_time_local(trace->at_ms).text),
                 hf_empty(trace->agent) ? "agent" : "subagent", hf_verdict_name(trace->verdict),
                 hf_contains(source, ":") ? source : hf_id_short(arena, source),
                 hf_format(arena, "%s (%s)",
                           hf_text_one_line(arena, hf_str_of(trace->proposed), MAX_CELL_BYTES),
                           hf_text_one_line(arena, hf_str_of(hf_or(sequel, "no outcome yet")),
                                            MAX_CELL_BYTES)));
}

static void add_change(hf_call *call, hf_table *table, const hf_audit_entry *change) {
    hf_json *row = hf_json_push_object(hf_json_get(call->result, "changes"));
    hf_json_set_time(row, "at", change->at_ms);
    hf_json_set_text(row, "session", change->session);
    hf_json_set_text(row, "actor", hf_origin_name(change->actor));
    hf_json_set_text(row, "action", change->action);
    hf_json_set_text(row, "subject", change->subject);
    hf_json_set_text(row, "detail", change->detail);
    hf_arena *arena = table->arena;
    bool is_id =
        hf_str_of(change->subject).len == HF_ID_LENGTH && !hf_contains(change->subject, "/");
    HF_TABLE_ROW(table, hf_copy(arena, hf_time_local(change->at_ms).text),
                 hf_origin_name(change->actor), change->action,
                 is_id ? hf_id_short(arena, change->subject) : change->subject,
                 hf_text_one_line(arena, hf_str_of(change->detail), MAX_CELL_BYTES));
}

static int later_first(const void *a, const void *b) {
    const hf_audit_entry *first = a;
    const hf_audit_entry *second = b;
    if (first->at_ms != second->at_ms)
        return first->at_ms < second->at_ms ? 1 : -1;
    return (first->id < second->id) - (first->id > second->id);
}

/* Changes to user-wide items are in the user's store. */
static hf_audit_entries list_changes(hf_call *call, hf_audit_filter filter) {
    hf_req *req = call->req;
    hf_audit_entries changes = hf_audit_list(req, call->db, filter);
    hf_db *user_db = hf_req_user_db(req, false);
    hf_audit_entries more = user_db ? hf_audit_list(req, user_db, filter) : (hf_audit_entries){0};
    for (size_t i = 0; i < more.count; i++)
        *HF_PUSH(&req->arena, &changes) = more.items[i];
    HF_SORT(&changes, later_first);
    return changes;
}

static hf_status audit(hf_call *call) {
    hf_req *req = call->req;
    hf_session session = {0};
    if (hf_arg_text(call, "session"))
        HF_CHECK(hf_session_find(req, call->db, hf_arg_text(call, "session"), &session));
    int64_t since_ms = hf_arg_time(call, "since", 0);
    int64_t limit = hf_arg_int(call, "limit", DEFAULT_LIMIT);
    hf_traces verdicts = {0};
    hf_audit_entries changes = {0};
    if (!hf_equal(hf_arg_text(call, "only"), "changes"))
        verdicts = hf_trace_list(
            req, call->db,
            (hf_trace_filter){.session = session.id, .since_ms = since_ms, .limit = limit + 1});
    if (!hf_equal(hf_arg_text(call, "only"), "verdicts"))
        changes = list_changes(
            call,
            (hf_audit_filter){.session = session.id, .since_ms = since_ms, .limit = limit + 1});
    hf_json_set_array(call->result, "verdicts");
    hf_json_set_array(call->result, "changes");
    hf_table table = {.arena = &req->arena};
    size_t total = verdicts.count + changes.count;
    for (size_t v = 0, c = 0; v + c < HF_MIN(total, (size_t)limit);) {
        if (c == changes.count ||
            (v < verdicts.count && verdicts.items[v].at_ms >= changes.items[c].at_ms))
            add_verdict(call, &table, &verdicts.items[v++]);
        else
            add_change(call, &table, &changes.items[c++]);
    }
    hf_table_print(&table, &call->text);
    hf_json_set_bool(call->result, "more", total > (size_t)limit);
    if (total > (size_t)limit)
        hf_buf_puts(&call->text, "There is more; raise --limit.\n");
    if (total == 0)
        hf_buf_puts(&call->text, "Nothing is on record.\n");
    return hf_db_status(call->db);
}

static const hf_param SWITCH_PARAMS[] = {
    {.name = "name",
     .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,
     .help = "A pack, such as git, or one guard, such as git/reset-hard"},
    {.name = "scope", .choices = "project user", .help = "This project (the default), or all"},
    {0},
};

const hf_op hf_guard_ops[] = {
    {.name = "guard list",
     .summary = "List the guards that ship with holdfast, and which are on",
     .example = "guard list git",
     .params = (const hf_param[]){{.name = "name",
                                   .flags = HF_PARAM_POSITIONAL,
                                   .help = "Only this pack or guard, with its examples"},
                                  {0}},
     .flags = HF_OP_NO_STORE,
     .run = list_guards},
    {.name = "guard on",
     .summary = "Switch a pack or a guard on",
     .example = "guard on private_network",
     .params = SWITCH_PARAMS,
     .flags = HF_OP_NO_STORE,
     .run = switch_on},
    {.name = "guard off",
     .summary = "Switch a pack or a guard off",
     .example = "guard off git/reset-hard",
     .params = SWITCH_PARAMS,
     .flags = HF_OP_NO_STORE,
     .run = switch_off},
    {.name = "audit",
     .summary = "List verdicts and changes to memory, with who made them, latest first",
     .example = "audit --only verdicts --since 2026-03-01",
     .params =
         (const hf_param[]){
             {.name = "only", .choices = "verdicts changes", .help = "Only these"},
             {.name = "session", .placeholder = "ID", .help = "Only this session's"},
             {.name = "since", .type = HF_PARAM_TIME, .help = "Only from this time on"},
             {.name = "limit",
              .type = HF_PARAM_INT,
              .min = 1,
              .max = 1000000,
              .help = "At most this many (50)"},
             {0}},
     .run = audit},
    {0},
};
