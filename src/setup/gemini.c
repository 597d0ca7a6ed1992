/* gemini.c: Gemini CLI, which has its hooks and its MCP servers in one file. */
#include "setup/hook_file.h"
#include "setup/server_entry.h"

#define SETTINGS ".gemini/settings.json"

static const hf_hook_file HOOKS = {
    .host = "gemini",
    .place = {SETTINGS, SETTINGS, "GEMINI_CLI_HOME", SETTINGS},
    .dialect = HF_JSON_COMMENTS,
    .events = "SessionStart BeforeAgent BeforeTool AfterTool AfterAgent SessionEnd",
    /* The client takes the status of a program that has moved for a denial. */
    .suffix = " || true",
};
static const hf_server_file SERVER = {
    .place = {SETTINGS, SETTINGS, "GEMINI_CLI_HOME", SETTINGS},
    .dialect = HF_JSON_COMMENTS,
    .approval = "trust",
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
    if (!settings)
        return is_set_up;
    const hf_json *switches = hf_json_get(settings, "hooksConfig");
    if (hf_json_get(switches, "enabled") && !hf_json_bool(switches, "enabled"))
        hf_report_add(report, HF_HEALTH_FAULT, "hooks", "remove \"hooksConfig.enabled\" from it",
                      "'%s' switches all hooks off", exam.path);
    hf_server_examine(&exam, &SERVER);
    return true;
}

const hf_installer hf_gemini_installer = {
    .name = "gemini",
    .title = "Gemini CLI",
    .programs = "gemini",
    .install = install,
    .uninstall = uninstall,
    .examine = examine,
};
