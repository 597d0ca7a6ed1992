/* cursor.c: Cursor's hooks.json and mcp.json, from its documentation alone. */
#include "setup/hook_file.h"
#include "setup/server_entry.h"

static const hf_hook_file HOOKS = {
    .host = "cursor",
    .place = {".cursor/hooks.json", ".cursor/hooks.json"},
    .dialect = HF_JSON_COMMENTS,
    .events = "sessionStart beforeSubmitPrompt preToolUse postToolUse postToolUseFailure "
              "preCompact stop sessionEnd",
    .is_flat = true,
};
static const hf_server_file SERVER = {
    .place = {".cursor/mcp.json", ".cursor/mcp.json"},
    .dialect = HF_JSON_COMMENTS,
    .project_dir = "${workspaceFolder}",
};

static hf_status install(hf_setup *setup) {
    HF_CHECK(hf_hook_file_install(setup, &HOOKS));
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
    if (settings)
        hf_server_examine(&exam, &SERVER);
    return is_set_up;
}

const hf_installer hf_cursor_installer = {
    .name = "cursor",
    .title = "Cursor",
    .programs = "cursor cursor-agent",
    .runs_both_scopes = true,
    .install = install,
    .uninstall = uninstall,
    .examine = examine,
};
