/* claude_code_doctor.c: trying out what Claude Code's settings say of holdfast. */
#include "setup/claude_code_settings.h"
#include "setup/probe.h"
#include "setup/program.h"
#include "setup/tracking.h"

typedef struct {
    hf_report *report;
    hf_scope scope;
    const char *settings_path;
    const hf_json *settings;
    const char *scratch;
    const char *reinstall; /* The fix for most faults. */
    bool is_tracked;       /* The settings file. */
} examination;

/* Why `program` cannot be run, or NULL. What a repository names is never run. */
static const char *obstacle_to(hf_arena *arena, const char *program, bool is_tracked) {
    if (is_tracked && !hf_equal(program, HF_PROGRAM_NAME))
        return hf_format(arena, "the path '%s' is in a file that git tracks", program);
    if (hf_program_find(arena, program))
        return NULL;
    return hf_format(
        arena, hf_contains(program, "/") ? "there is no program '%s'" : "'%s' is not on the PATH",
        program);
}

static const char *try_hook(const examination *exam, const char *event, hf_claude_hooks hooks) {
    hf_req *req = exam->report->req;
    if (hooks.count != 1)
        return hooks.count == 0 ? "not installed" : "installed more than once";
    if (hooks.is_narrowed)
        return "limited by a matcher or a condition";
    const char *obstacle = obstacle_to(&req->arena, hooks.program, exam->is_tracked);
    if (obstacle)
        return obstacle;
    hf_json *payload = hf_json_object(&req->arena);
    hf_json_set_text(payload, "hook_event_name", event);
    hf_json_set_text(payload, "session_id", HF_PROBE_SESSION);
    hf_json_set_text(payload, "cwd", exam->scratch);
    hf_json_set_text(payload, "prompt", "Check the set-up.");
    hf_json_set_text(payload, "tool_name", "Bash");
    hf_json_set_text(hf_json_set_object(payload, "tool_input"), "command", "true");
    const char *argv[] = {hooks.program, "hook", NULL};
    return hf_probe_hook(req, exam->scratch, argv, payload);
}

static void examine_hooks(const examination *exam) {
    hf_report *report = exam->report;
    hf_arena *arena = &report->req->arena;
    const char *path = exam->settings_path;
    const hf_json *events = hf_json_get(exam->settings, "hooks");
    const char *problems[HF_CLAUDE_EVENT_COUNT];
    hf_strings kinds = {0};
    for (size_t i = 0; i < HF_CLAUDE_EVENT_COUNT; i++) {
        problems[i] =
            try_hook(exam, hf_claude_events[i],
                     hf_claude_find_hooks(arena, hf_json_get(events, hf_claude_events[i])));
        if (problems[i])
            hf_strings_add_unique(arena, &kinds, problems[i]);
    }
    for (size_t kind = 0; kind < kinds.count; kind++) {
        hf_strings names = {0};
        for (size_t i = 0; i < HF_CLAUDE_EVENT_COUNT; i++)
            if (hf_equal(problems[i], kinds.items[kind]))
                hf_strings_add(arena, &names, hf_claude_events[i]);
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", exam->reinstall, "%s in '%s': %s",
                      names.count == HF_CLAUDE_EVENT_COUNT ? "all hooks"
                                                           : hf_strings_join(arena, &names, ", "),
                      path, kinds.items[kind]);
    }
    if (kinds.count > 0)
        return;
    if (hf_probe_was_recorded(exam->scratch))
        hf_report_add(report, HF_HEALTH_OK, "hooks", NULL, "all %d in '%s' ran",
                      HF_CLAUDE_EVENT_COUNT, path);
    else
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", exam->reinstall,
                      "the hooks in '%s' ran, but recorded nothing that this holdfast can read",
                      path);
}

static const char *try_server(const examination *exam, const hf_json *server, const char *path) {
    hf_req *req = exam->report->req;
    if (!hf_claude_is_our_server(server))
        return "another server has its name";
    const char *argv[] = {hf_json_text(server, "command"), "mcp", NULL};
    const char *obstacle = obstacle_to(&req->arena, argv[0], hf_is_tracked(req, path));
    return obstacle ? obstacle : hf_probe_mcp(req, exam->scratch, argv);
}

static void examine_server(const examination *exam) {
    hf_report *report = exam->report;
    hf_plan reader = {.req = report->req};
    hf_claude_servers place = hf_claude_servers_in_home(reader.req, exam->scope);
    const hf_json *server = hf_json_get(hf_claude_servers_read(&reader, &place), HF_CLAUDE_SERVER);
    if (!server && exam->scope == HF_SCOPE_PROJECT) {
        place = hf_claude_servers_in_project(reader.req);
        server = hf_json_get(hf_claude_servers_read(&reader, &place), HF_CLAUDE_SERVER);
    }
    const char *problem = server ? try_server(exam, server, place.path) : NULL;
    if (!place.path || !hf_plan_json(&reader, place.path, NULL))
        hf_report_error(report, "mcp", reader.req->err.message);
    else if (!server)
        hf_report_add(report, HF_HEALTH_FAULT, "mcp", exam->reinstall,
                      "the server is not registered");
    else if (problem)
        hf_report_add(report, HF_HEALTH_FAULT, "mcp", exam->reinstall, "the server in '%s': %s",
                      place.path, problem);
    else if (hf_json_has_text(hf_json_get(exam->settings, "disabledMcpjsonServers"),
                              HF_CLAUDE_SERVER))
        hf_report_add(report, HF_HEALTH_WARNING, "mcp", "take it out of \"disabledMcpjsonServers\"",
                      "'%s' switches the server off", exam->settings_path);
    else
        hf_report_add(report, HF_HEALTH_OK, "mcp", NULL, "the server in '%s' answered", place.path);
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
    examination exam = {report, scope, hf_claude_settings_path(req, scope)};
    if (!exam.settings_path)
        return false;
    exam.settings = hf_plan_json(&reader, exam.settings_path, NULL);
    if (exam.settings && !has_any_hook(&req->arena, exam.settings))
        return scope == HF_SCOPE_PROJECT && examine_main_worktree(report);
    exam.scratch = exam.settings ? hf_probe_open(req) : NULL;
    if (!exam.scratch) {
        hf_report_error(report, "hooks", req->err.message);
        return true;
    }
    exam.is_tracked = hf_is_tracked(req, exam.settings_path);
    exam.reinstall = hf_format(&req->arena, "%srun 'holdfast init%s'",
                               exam.is_tracked ? "put holdfast on the PATH, and " : "",
                               scope == HF_SCOPE_USER ? " --scope user" : "");
    if (scope == HF_SCOPE_PROJECT && req->project.git_dir && !exam.is_tracked &&
        !hf_is_ignored(req, exam.settings_path))
        hf_report_add(report, HF_HEALTH_WARNING, "hooks", exam.reinstall,
                      "'%s' has a path of this machine and could be committed", exam.settings_path);
    examine_switch(report);
    examine_hooks(&exam);
    examine_server(&exam);
    return true;
}
