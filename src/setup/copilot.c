/* copilot.c: Copilot CLI, which reads a whole folder of hook files: ours is one of them. */
#include "base/file.h"
#include "base/path.h"
#include "setup/hook_file.h"
#include "setup/server_entry.h"

static const hf_hook_file HOOKS = {
    .host = "copilot",
    .place = {".github/hooks/holdfast.json", ".copilot/hooks/holdfast.json", "COPILOT_HOME",
              "hooks/holdfast.json"},
    .events = "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure "
              "SubagentStart SubagentStop PreCompact Stop SessionEnd",
    .command_key = "bash",
    /* Any other status, as of a program that has moved, would deny every call. */
    .suffix = " || true",
    .is_flat = true,
};
static const hf_server_file SERVER = {
    .place = {".github/mcp.json", ".copilot/mcp-config.json", "COPILOT_HOME", "mcp-config.json"},
    .dialect = HF_JSON_COMMENTS,
};

static const char SHADOWED[] =
    "Copilot CLI reads only .mcp.json where there is one, and that has no server named holdfast";
static const char UNSHADOW[] = "add it there, or set Copilot CLI up with --scope user instead";

static bool is_server_shadowed(hf_req *req, hf_scope scope) {
    hf_plan reader = {.req = req};
    const char *path = scope == HF_SCOPE_PROJECT
                           ? hf_path_join(&req->arena, req->project.root, ".mcp.json")
                           : NULL;
    return path && hf_file_exists(path) && !hf_plan_mentions_us(&reader, path, NULL);
}

static hf_status install(hf_setup *setup) {
    HF_CHECK(hf_hook_file_install(setup, &HOOKS));
    if (is_server_shadowed(setup->plan.req, setup->scope))
        hf_buf_printf(setup->notes, "%s; %s\n", SHADOWED, UNSHADOW);
    return hf_server_install(setup, &SERVER);
}

static hf_status uninstall(hf_setup *setup) {
    HF_CHECK(hf_hook_file_uninstall(setup, &HOOKS));
    return hf_server_uninstall(setup, &SERVER);
}

static bool examine(hf_report *report, hf_scope scope) {
    hf_examination exam = {report, scope};
    const hf_json *settings;
    bool is_set_up = hf_hook_file_examine(&exam, &HOOKS, &settings);
    if (!settings)
        return is_set_up;
    if (hf_json_bool(settings, "disableAllHooks"))
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", "remove \"disableAllHooks\" from it",
                      "'%s' switches its hooks off", exam.path);
    if (is_server_shadowed(report->req, scope))
        hf_report_add(report, HF_HEALTH_WARNING, "mcp", UNSHADOW, "%s", SHADOWED);
    else
        hf_server_examine(&exam, &SERVER);
    return true;
}

const hf_installer hf_copilot_installer = {
    .name = "copilot",
    .title = "Copilot CLI",
    .programs = "copilot",
    .runs_both_scopes = true,
    .install = install,
    .uninstall = uninstall,
    .examine = examine,
};
