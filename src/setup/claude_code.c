/* claude_code.c: holdfast's entries in Claude Code's settings.
 *
 * A project's hooks go into the private settings.local.json. Its MCP server can only go into
 * .mcp.json, which teams commit, so that names the program through a variable, and the private
 * file sets the variable. */
#include "base/file.h"
#include "base/path.h"
#include "setup/installer.h"
#include "setup/probe.h"
#include "setup/program.h"
#include "setup/tracking.h"

#include <stdlib.h>

#define PROJECT_SETTINGS ".claude/settings.local.json"
#define PROJECT_SERVERS ".mcp.json"
#define SERVER "holdfast"
#define TOOL_PERMISSION "mcp__" SERVER
#define PROGRAM_VARIABLE "HOLDFAST_PROGRAM"
#define PORTABLE_COMMAND "${" PROGRAM_VARIABLE ":-" HF_PROGRAM_NAME "}"

static const char *const EVENTS[] = {
    "SessionStart",  "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
    "SubagentStart", "SubagentStop",     "PreCompact", "PostCompact", "Stop",
    "SessionEnd",
};

typedef struct {
    const char *settings_path;
    const char *servers_path;
    hf_json *settings;
    hf_json *servers;
} files;

static hf_status locate(hf_req *req, hf_scope scope, files *found) {
    hf_arena *arena = &req->arena;
    if (scope == HF_SCOPE_PROJECT) {
        found->settings_path = hf_path_join(arena, req->project.root, PROJECT_SETTINGS);
        found->servers_path = hf_path_join(arena, req->project.root, PROJECT_SERVERS);
        HF_CHECK(hf_check_tracked_links(req, PROJECT_SETTINGS));
        return hf_check_tracked_links(req, PROJECT_SERVERS);
    }
    const char *chosen = hf_or(getenv("CLAUDE_CONFIG_DIR"), NULL);
    const char *base = hf_or(chosen, getenv("HOME"));
    if (hf_empty(base))
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "there is no home folder; set HOME");
    base = hf_path_join(arena, req->cwd, base);
    found->settings_path =
        hf_path_join(arena, base, chosen ? "settings.json" : ".claude/settings.json");
    found->servers_path = hf_path_join(arena, base, ".claude.json");
    return HF_OK;
}

static hf_status open_files(hf_plan *plan, hf_scope scope, files *found) {
    HF_CHECK(locate(plan->req, scope, found));
    found->settings = hf_plan_json(plan, found->settings_path, "hooks");
    found->servers = found->settings ? hf_plan_json(plan, found->servers_path, "MCP server") : NULL;
    return found->servers ? HF_OK : plan->req->err.status;
}

static bool has_text(const hf_json *array, const char *text) {
    for (size_t i = 0; i < hf_json_count(array); i++)
        if (hf_equal(hf_json_as_text(hf_json_at(array, i)), text))
            return true;
    return false;
}

static void remove_text(hf_json *array, const char *text) {
    for (size_t i = hf_json_count(array); i-- > 0;)
        if (hf_equal(hf_json_as_text(hf_json_at(array, i)), text))
            json_object_array_del_idx(array, i, 1);
}

static void remove_key(hf_json *object, const char *key) {
    if (hf_json_is_object(object))
        json_object_object_del(object, key);
}

/* The program of a shell command that is just "PROGRAM hook", as people write it by hand. */
static const char *program_in_shell_form(hf_arena *arena, const char *command) {
    hf_str text = hf_str_trim(hf_str_of(command));
    static const char *const endings[] = {" hook", " hook --host claude-code"};
    for (size_t i = 0; i < HF_COUNT(endings); i++) {
        if (!hf_str_ends(text, endings[i]))
            continue;
        text.len -= hf_str_of(endings[i]).len;
        bool is_quoted = text.len > 2 && (text.ptr[0] == '\'' || text.ptr[0] == '"');
        hf_str word = is_quoted ? hf_str_slice(text, 1, text.len - 1) : text;
        const char *end_of_word = is_quoted ? hf_format(arena, "%c", text.ptr[0]) : " ";
        return hf_str_find(word, end_of_word) == HF_NOT_FOUND ? hf_str_copy(arena, word) : NULL;
    }
    return NULL;
}

/* The program that a hook runs, if the hook is ours. */
static const char *program_of_hook(hf_arena *arena, const hf_json *hook) {
    const char *command = hf_json_text(hook, "command");
    const hf_json *args = hf_json_get(hook, "args");
    if (!args)
        command = program_in_shell_form(arena, command);
    else if (!hf_equal(hf_json_as_text(hf_json_at(args, 0)), "hook"))
        return NULL;
    return hf_program_is_ours(command) ? command : NULL;
}

typedef struct {
    size_t count;
    const char *program; /* Of the last one. */
    bool is_narrowed;    /* A matcher or a condition keeps it from some events. */
    bool uses_shell;
} our_hooks;

static our_hooks find_hooks(hf_arena *arena, const hf_json *groups) {
    our_hooks found = {0};
    for (size_t i = 0; i < hf_json_count(groups); i++) {
        const hf_json *group = hf_json_at(groups, i);
        const hf_json *hooks = hf_json_get(group, "hooks");
        for (size_t j = 0; j < hf_json_count(hooks); j++) {
            const hf_json *hook = hf_json_at(hooks, j);
            const char *program = program_of_hook(arena, hook);
            if (!program)
                continue;
            found.count++;
            found.program = program;
            found.uses_shell = !hf_json_get(hook, "args");
            found.is_narrowed = !hf_equal(hf_or(hf_json_text(group, "matcher"), "*"), "*") ||
                                hf_json_get(hook, "if");
        }
    }
    return found;
}

static void remove_hooks(hf_arena *arena, hf_json *groups) {
    for (size_t i = hf_json_count(groups); i-- > 0;) {
        hf_json *hooks = hf_json_get(hf_json_at(groups, i), "hooks");
        size_t count = hf_json_count(hooks);
        for (size_t j = count; j-- > 0;)
            if (program_of_hook(arena, hf_json_at(hooks, j)))
                json_object_array_del_idx(hooks, j, 1);
        if (count > 0 && hf_json_count(hooks) == 0)
            json_object_array_del_idx(groups, i, 1);
    }
}

static hf_status install_hooks(hf_plan *plan, const files *in, const char *program) {
    hf_arena *arena = &plan->req->arena;
    const char *path = in->settings_path;
    hf_json *events = hf_plan_member(plan, path, in->settings, "hooks", json_type_object);
    for (size_t i = 0; i < HF_COUNT(EVENTS); i++) {
        hf_json *groups = hf_plan_member(plan, path, events, EVENTS[i], json_type_array);
        if (!groups)
            return plan->req->err.status;
        our_hooks old = find_hooks(arena, groups);
        if (old.count == 1 && hf_equal(old.program, program) && !old.is_narrowed && !old.uses_shell)
            continue;
        remove_hooks(arena, groups);
        hf_json *hook =
            hf_json_push_object(hf_json_set_array(hf_json_push_object(groups), "hooks"));
        hf_json_set_text(hook, "type", "command");
        hf_json_set_text(hook, "command", program);
        /* With `args` no shell starts: that is quicker, and any path works. */
        hf_json_push_text(hf_json_set_array(hook, "args"), "hook");
    }
    return HF_OK;
}

static hf_json *server_of(const files *in) {
    return hf_json_get(hf_json_get(in->servers, "mcpServers"), SERVER);
}

static bool is_our_server(const hf_json *server) {
    const char *command = hf_json_text(server, "command");
    return (hf_equal(command, PORTABLE_COMMAND) || hf_program_is_ours(command)) &&
           has_text(hf_json_get(server, "args"), "mcp");
}

static hf_status add_text(hf_plan *plan, const files *in, hf_json *parent, const char *key,
                          const char *text) {
    hf_json *array = hf_plan_member(plan, in->settings_path, parent, key, json_type_array);
    if (!array)
        return plan->req->err.status;
    if (!has_text(array, text))
        hf_json_push_text(array, text);
    return HF_OK;
}

static hf_status register_server(hf_plan *plan, const files *in, const char *command) {
    const char *path = in->servers_path;
    hf_json *servers = hf_plan_member(plan, path, in->servers, "mcpServers", json_type_object);
    hf_json *server = hf_plan_member(plan, path, servers, SERVER, json_type_object);
    if (!server)
        return plan->req->err.status;
    hf_json_set_text(server, "command", command);
    if (!hf_json_get(server, "args"))
        hf_json_push_text(hf_json_set_array(server, "args"), "mcp");
    return HF_OK;
}

static hf_status install_project_server(hf_plan *plan, const files *in, const char *program) {
    HF_CHECK(register_server(plan, in, PORTABLE_COMMAND));
    HF_CHECK(add_text(plan, in, in->settings, "enabledMcpjsonServers", SERVER));
    hf_json *env = hf_plan_member(plan, in->settings_path, in->settings, "env", json_type_object);
    if (!env)
        return plan->req->err.status;
    hf_json_set_text(env, PROGRAM_VARIABLE, program);
    return HF_OK;
}

static hf_status offer_permissions(hf_setup *setup, const files *in) {
    hf_plan *plan = &setup->plan;
    if (has_text(hf_json_get(hf_json_get(in->settings, "permissions"), "allow"), TOOL_PERMISSION) ||
        !setup->offer(setup->offer_context, "approve_tools",
                      "Let the agent use holdfast's own MCP tools without asking each time?"))
        return HF_OK;
    hf_json *permissions =
        hf_plan_member(plan, in->settings_path, in->settings, "permissions", json_type_object);
    return add_text(plan, in, permissions, "allow", TOOL_PERMISSION);
}

static hf_status install(hf_setup *setup) {
    hf_plan *plan = &setup->plan;
    files in;
    HF_CHECK(open_files(plan, setup->scope, &in));
    const char *program = setup->program;
    if (setup->scope == HF_SCOPE_PROJECT && hf_is_tracked(plan->req, in.settings_path)) {
        program = HF_PROGRAM_NAME;
        hf_buf_printf(setup->notes,
                      "git tracks '%s', so it gets no path: holdfast must be on the PATH\n",
                      in.settings_path);
    } else if (setup->scope == HF_SCOPE_PROJECT) {
        HF_CHECK(hf_plan_ignore(plan, PROJECT_SETTINGS));
    }
    HF_CHECK(install_hooks(plan, &in, program));
    if (server_of(&in) && !is_our_server(server_of(&in))) {
        hf_buf_printf(setup->notes,
                      "'%s' has another MCP server named " SERVER ", which was left alone; rename "
                      "it and run 'holdfast init' again to give the agent holdfast's tools\n",
                      in.servers_path);
        return HF_OK;
    }
    HF_CHECK(setup->scope == HF_SCOPE_PROJECT ? install_project_server(plan, &in, program)
                                              : register_server(plan, &in, program));
    return offer_permissions(setup, &in);
}

static hf_status uninstall(hf_setup *setup) {
    hf_plan *plan = &setup->plan;
    files in;
    HF_CHECK(open_files(plan, setup->scope, &in));
    hf_json *events = hf_json_get(in.settings, "hooks");
    if (hf_json_is_object(events)) {
        json_object_object_foreach(events, event, groups) {
            (void)event;
            remove_hooks(&plan->req->arena, groups);
        }
    }
    remove_key(hf_json_get(in.settings, "env"), PROGRAM_VARIABLE);
    if (!server_of(&in) || is_our_server(server_of(&in))) {
        remove_key(hf_json_get(in.servers, "mcpServers"), SERVER);
        remove_text(hf_json_get(in.settings, "enabledMcpjsonServers"), SERVER);
        remove_text(hf_json_get(hf_json_get(in.settings, "permissions"), "allow"), TOOL_PERMISSION);
    }
    return setup->scope == HF_SCOPE_PROJECT ? hf_plan_unignore(plan, PROJECT_SETTINGS) : HF_OK;
}

typedef struct {
    hf_report *report;
    files in;
    const char *scratch;
    const char *reinstall; /* The fix for most faults. */
    bool is_tracked;
} examination;

/* Why `program` cannot be run, or NULL. What a repository names is never run. */
static const char *obstacle_to(const examination *exam, const char *program) {
    hf_arena *arena = &exam->report->req->arena;
    if (exam->is_tracked && !hf_equal(program, HF_PROGRAM_NAME))
        return hf_format(arena, "the path '%s' is in a file that git tracks", program);
    if (hf_program_find(arena, program))
        return NULL;
    return hf_format(
        arena, hf_contains(program, "/") ? "there is no program '%s'" : "'%s' is not on the PATH",
        program);
}

static const char *try_hook(const examination *exam, const char *event, our_hooks hooks) {
    hf_req *req = exam->report->req;
    if (hooks.count != 1)
        return hooks.count == 0 ? "not installed" : "installed more than once";
    if (hooks.is_narrowed)
        return "limited by a matcher or a condition";
    const char *obstacle = obstacle_to(exam, hooks.program);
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
    const char *path = exam->in.settings_path;
    const hf_json *events = hf_json_get(exam->in.settings, "hooks");
    const char *problems[HF_COUNT(EVENTS)];
    hf_strings kinds = {0};
    for (size_t i = 0; i < HF_COUNT(EVENTS); i++) {
        problems[i] = try_hook(exam, EVENTS[i], find_hooks(arena, hf_json_get(events, EVENTS[i])));
        if (problems[i])
            hf_strings_add_unique(arena, &kinds, problems[i]);
    }
    for (size_t kind = 0; kind < kinds.count; kind++) {
        hf_strings names = {0};
        for (size_t i = 0; i < HF_COUNT(EVENTS); i++)
            if (hf_equal(problems[i], kinds.items[kind]))
                hf_strings_add(arena, &names, EVENTS[i]);
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", exam->reinstall, "%s in '%s': %s",
                      names.count == HF_COUNT(EVENTS) ? "all hooks"
                                                      : hf_strings_join(arena, &names, ", "),
                      path, kinds.items[kind]);
    }
    if (kinds.count > 0)
        return;
    if (hf_probe_was_recorded(exam->scratch))
        hf_report_add(report, HF_HEALTH_OK, "hooks", NULL, "all %zu in '%s' ran", HF_COUNT(EVENTS),
                      path);
    else
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", exam->reinstall,
                      "the hooks in '%s' ran, but recorded nothing that this holdfast can read",
                      path);
}

static const char *try_server(const examination *exam, hf_scope scope) {
    const hf_json *server = server_of(&exam->in);
    if (!is_our_server(server))
        return server ? "another server has its name" : "not registered";
    const char *program = hf_json_text(server, "command");
    if (hf_equal(program, PORTABLE_COMMAND))
        program = hf_or(hf_json_text(hf_json_get(exam->in.settings, "env"), PROGRAM_VARIABLE),
                        HF_PROGRAM_NAME);
    else if (scope == HF_SCOPE_PROJECT && !hf_equal(program, HF_PROGRAM_NAME))
        return "it has a path of one machine";
    const char *obstacle = obstacle_to(exam, program);
    const char *argv[] = {program, "mcp", NULL};
    return obstacle ? obstacle : hf_probe_mcp(exam->report->req, exam->scratch, argv);
}

static void examine_server(const examination *exam, hf_scope scope) {
    const char *path = exam->in.servers_path;
    const char *problem = try_server(exam, scope);
    if (problem)
        hf_report_add(exam->report, HF_HEALTH_FAULT, "mcp", exam->reinstall,
                      "the server in '%s': %s", path, problem);
    else if (has_text(hf_json_get(exam->in.settings, "disabledMcpjsonServers"), SERVER))
        hf_report_add(exam->report, HF_HEALTH_WARNING, "mcp",
                      "take \"" SERVER "\" out of disabledMcpjsonServers",
                      "'%s' switches the server off", exam->in.settings_path);
    else
        hf_report_add(exam->report, HF_HEALTH_OK, "mcp", NULL, "the server in '%s' answered", path);
}

/* The first of the settings files, by precedence, that has a say decides. */
static void examine_switch(hf_report *report) {
    hf_req *req = report->req;
    files user = {0};
    locate(req, HF_SCOPE_USER, &user);
    const char *paths[] = {hf_project_file(&req->arena, &req->project, PROJECT_SETTINGS),
                           hf_project_file(&req->arena, &req->project, ".claude/settings.json"),
                           user.settings_path};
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
    for (size_t i = 0; i < HF_COUNT(EVENTS); i++)
        if (find_hooks(arena, hf_json_get(hf_json_get(settings, "hooks"), EVENTS[i])).count > 0)
            return true;
    return false;
}

static bool examine(hf_report *report, hf_scope scope) {
    hf_req *req = report->req;
    hf_plan reader = {.req = req};
    examination exam = {.report = report,
                        .reinstall = scope == HF_SCOPE_USER ? "run 'holdfast init --scope user'"
                                                            : "run 'holdfast init'"};
    hf_status status = open_files(&reader, scope, &exam.in);
    /* A broken file is our concern if it is, or should be, where our hooks are. */
    bool is_set_up = exam.in.settings
                         ? has_any_hook(&req->arena, exam.in.settings)
                         : scope == HF_SCOPE_PROJECT && hf_file_exists(exam.in.settings_path);
    if (!is_set_up)
        return false;
    exam.scratch = status == HF_OK ? hf_probe_open(req) : NULL;
    if (!exam.scratch) {
        hf_report_error(report, "hooks", req->err.message);
        return true;
    }
    exam.is_tracked = scope == HF_SCOPE_PROJECT && hf_is_tracked(req, exam.in.settings_path);
    if (exam.is_tracked)
        exam.reinstall = "put holdfast on the PATH, and run 'holdfast init'";
    examine_switch(report);
    examine_hooks(&exam);
    examine_server(&exam, scope);
    return true;
}

const hf_installer hf_claude_code_installer = {
    .name = "claude-code",
    .title = "Claude Code",
    .install = install,
    .uninstall = uninstall,
    .examine = examine,
};
