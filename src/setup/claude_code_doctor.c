/* claude_code_doctor.c: trying out what Claude Code's settings say of holdfast. */
#include "setup/claude_code_plugin.h"
#include "setup/claude_code_settings.h"
#include "setup/examination.h"
#include "setup/server_entry.h"

static const char *try_hook(const hf_examination *exam, const char *event, hf_claude_hooks hooks) {
    if (hooks.count != 1)
        return hooks.count == 0 ? "not installed" : "installed more than once";
    if (hooks.is_narrowed)
        return "limited by a matcher or a condition";
    return hf_examination_run_hook(exam, hooks.program, event);
}

static void examine_hooks(const hf_examination *exam, const hf_json *settings) {
    hf_arena *arena = &exam->report->req->arena;
    const hf_json *events = hf_json_get(settings, "hooks");
    const char *problems[HF_CLAUDE_EVENT_COUNT];
    for (size_t i = 0; i < HF_CLAUDE_EVENT_COUNT; i++)
        problems[i] =
            try_hook(exam, hf_claude_events[i],
                     hf_claude_find_hooks(arena, hf_json_get(events, hf_claude_events[i])));
    hf_examination_report_hooks(exam, hf_claude_events, problems, HF_CLAUDE_EVENT_COUNT);
}

static void examine_server(const hf_examination *exam, const hf_json *settings) {
    hf_report *report = exam->report;
    hf_plan reader = {.req = report->req};
    hf_claude_servers place = hf_claude_servers_in_home(reader.req, exam->scope);
    const hf_json *server = hf_json_get(hf_claude_servers_read(&reader, &place), HF_CLAUDE_SERVER);
    if (!server && exam->scope == HF_SCOPE_PROJECT) {
        place = hf_claude_servers_in_project(reader.req);
        server = hf_json_get(hf_claude_servers_read(&reader, &place), HF_CLAUDE_SERVER);
    }
    if (!place.path || !hf_plan_json(&reader, place.path, NULL))
        hf_report_error(report, "mcp", reader.req->err.message);
    else if (server &&
             hf_json_has_text(hf_json_get(settings, "disabledMcpjsonServers"), HF_CLAUDE_SERVER))
        hf_report_add(report, HF_HEALTH_WARNING, "mcp", "take it out of \"disabledMcpjsonServers\"",
                      "'%s' switches the server off", exam->path);
    else
        hf_examination_try_server(exam, place.path, hf_server_command(server));
}

/* The first of the settings files, by precedence, that has a say decides. */
static void examine_switch(hf_report *report) {
    hf_req *req = report->req;
    const char *paths[] = {hf_project_file(&req->arena, &req->project, HF_CLAUDE_SETTINGS),
                           hf_project_file(&req->arena, &req->project, ".claude/settings.json"),
                           hf_claude_settings_path(req, HF_SCOPE_USER)};
    hf_plan reader = {.req = req};
    for (size_t i = 0; i < HF_COUNT(paths); i++) {
        const hf_json *settings = paths[i] ? hf_plan_json(&reader, paths[i], NULL) : NULL;
        if (hf_json_bool(settings, "disableAllHooks"))
            hf_report_add(report, HF_HEALTH_FAULT, "hooks", "remove \"disableAllHooks\" from it",
                          "'%s' switches all hooks off", paths[i]);
        if (hf_json_get(settings, "disableAllHooks"))
            return;
    }
}

static bool has_any_hook(hf_arena *arena, const hf_json *settings) {
    for (size_t i = 0; i < HF_CLAUDE_EVENT_COUNT; i++)
        if (hf_claude_find_hooks(arena,
                                 hf_json_get(hf_json_get(settings, "hooks"), hf_claude_events[i]))
                .count > 0)
            return true;
    return false;
}

static bool examine_main_worktree(hf_report *report) {
    hf_req *req = report->req;
    hf_project own = req->project;
    if (hf_equal(hf_claude_main_root(req), own.root))
        return false;
    req->project.root = hf_claude_main_root(req);
    bool is_set_up = hf_claude_examine(report, HF_SCOPE_PROJECT);
    req->project = own;
    return is_set_up;
}

bool hf_claude_examine(hf_report *report, hf_scope scope) {
    hf_req *req = report->req;
    hf_plan reader = {.req = req};
    const char *path = hf_claude_settings_path(req, scope);
    if (!path)
        return false;
    const hf_json *settings = hf_plan_json(&reader, path, NULL);
    if (settings && !has_any_hook(&req->arena, settings))
        return (scope == HF_SCOPE_PROJECT && examine_main_worktree(report)) ||
               hf_claude_examine_plugin(report, settings);
    hf_examination exam = {.report = report, .scope = scope, .path = path};
    if (!hf_examination_begin(&exam, settings != NULL))
        return true;
    examine_switch(report);
    examine_hooks(&exam, settings);
    examine_server(&exam, settings);
    return true;
}
