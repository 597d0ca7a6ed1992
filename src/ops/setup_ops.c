/* setup_ops.c: putting holdfast into an agent's settings, checking it, and switching it off. */
#include "code/graph/graph.h"
#include "ops/op.h"

#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "rules/bugs/learn.h"
#include "setup/doctor.h"
#include "setup/git_hooks.h"
#include "setup/installer.h"
#include "setup/program.h"
#include "share/other_stores.h"
#include "share/team/pickup.h"

static hf_scope scope_of(const hf_call *call) {
    return hf_equal(hf_arg_text(call, "scope"), "user") ? HF_SCOPE_USER : HF_SCOPE_PROJECT;
}

static bool is_yes(const char *reply) {
    return reply && (hf_empty(reply) || hf_str_among(hf_str_of(reply), "y Y yes Yes"));
}

static const char *ask(hf_call *call, const char *question) {
    return hf_arg_flag(call, "dry_run")
               ? NULL
               : hf_call_ask(call, hf_format(&call->req->arena, "%s [Y/n] ", question));
}

/* Each question is put once, however many agents are set up. */
typedef struct {
    hf_call *call;
    hf_strings asked;
    hf_strings accepted;
} offers;

static bool offer(void *context, const char *flag, const char *question) {
    offers *made = context;
    hf_call *call = made->call;
    hf_arena *arena = &call->req->arena;
    if (hf_arg_flag(call, flag))
        return true;
    if (!hf_strings_add_unique(arena, &made->asked, flag))
        return hf_strings_contain(&made->accepted, flag);
    const char *reply = ask(call, question);
    if (reply)
        return is_yes(reply) && hf_strings_add_unique(arena, &made->accepted, flag);
    char *option = hf_format(arena, "--%s", flag);
    for (char *at = option; *at; at++)
        if (*at == '_')
            *at = '-';
    hf_buf_printf(&call->text, "%s Run init with %s for that.\n", question, option);
    return false;
}

/* Outside a project it plans as if the working directory were one. */
static hf_status begin_setup(hf_call *call, hf_setup *setup) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    hf_project *project = &req->project;
    offers *made = HF_NEW(arena, offers, 1);
    made->call = call;
    *setup = (hf_setup){.plan = {.req = req},
                        .scope = scope_of(call),
                        .program = hf_program_path(arena),
                        .notes = &call->notes,
                        .advice = &call->text,
                        .offer = offer,
                        .offer_context = made};
    if (setup->scope == HF_SCOPE_USER && !project->user_data_dir)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "there is no home folder; set HOME");
    if (setup->scope == HF_SCOPE_PROJECT && !project->root)
        hf_project_place(arena, project, req->cwd);
    const char *dir = setup->scope == HF_SCOPE_USER ? project->user_data_dir : project->store_dir;
    setup->plan.record = hf_setup_record(arena, dir);
    return HF_OK;
}

/* Returns how many files change. */
static size_t describe_plan(hf_call *call, const hf_plan *plan) {
    hf_req *req = call->req;
    bool is_dry = hf_arg_flag(call, "dry_run");
    hf_json_set_bool(call->result, "dry_run", is_dry);
    hf_json_set_text(call->result, "scope", hf_or(hf_arg_text(call, "scope"), "project"));
    hf_json *rows = hf_json_set_array(call->result, "changes");
    hf_table table = {.arena = &req->arena};
    for (size_t i = 0; i < plan->files.count; i++) {
        const hf_planned_file *file = plan->files.items[i];
        if (!file->purpose)
            continue;
        const char *action = !file->before ? "create" : file->after ? "update" : "remove";
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "path", file->path);
        hf_json_set_text(row, "action", action);
        HF_TABLE_ROW(&table, hf_format(&req->arena, is_dry ? "would %s" : "%sd", action),
                     hf_or(hf_project_relative(&req->arena, &req->project, file->path), file->path),
                     file->purpose);
    }
    hf_table_print(&table, &call->text);
    return hf_json_count(rows);
}

/* What `init` does to the project itself, whatever the host. Work that is to start with a new
 * project, in the background, belongs at the end of this. */
static hf_status prepare_project(hf_req *req) {
    hf_project *project = &req->project;
    if (!project->git_dir && !hf_file_is_dir(project->store_dir))
        HF_CHECK(hf_project_create(&req->arena, project, project->root, &req->err));
    if (!hf_req_db(req))
        return req->err.status;
    hf_project_register(&req->arena, project);
    hf_team_pick_up(&(hf_exchange){.req = req, .db = hf_req_db(req)}, HF_PICKUP_THOROUGH);
    hf_graph_start(req);
    hf_bugs_learn_from_history(req, hf_req_db(req));
    return HF_OK;
}

/* Installed ones are renewed, since they name the program. */
static hf_status set_up_git_hooks(hf_call *call, const char *program) {
    hf_req *req = call->req;
    if (!hf_arg_flag(call, "git_hooks") && !hf_git_hooks_are_installed(req))
        return HF_OK;
    hf_json_set_bool(call->result, "git_hooks", true);
    if (hf_arg_flag(call, "dry_run")) {
        hf_buf_puts(&call->text, "The git hooks would be set up.\n");
        return HF_OK;
    }
    hf_strings changed = {0};
    hf_buf_puts(&call->text, "The git hooks are set up.\n");
    return hf_git_hooks_install(req, program, &changed);
}

typedef HF_LIST(const hf_installer *) installers;

/* Those that are set up already, to renew them; then the installed ones that the user picks. With
 * nobody to ask, the default. */
static installers choose_hosts(hf_call *call, hf_scope scope) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    const hf_installer *fallback = hf_installer_at(0);
    installers chosen = {0};
    installers found = {0};
    const hf_installer *host;
    for (size_t i = 0; (host = hf_installer_at(i)); i++) {
        if (hf_installer_has_hooks(req, host, scope))
            *HF_PUSH(arena, &chosen) = host;
        else if (hf_installer_finds_agent(arena, host))
            *HF_PUSH(arena, &found) = host;
    }
    bool has_choice =
        chosen.count > 0 || found.count > 1 || (found.count > 0 && found.items[0] != fallback);
    bool was_asked = false;
    for (size_t i = 0; has_choice && i < found.count; i++) {
        host = found.items[i];
        const char *reply = ask(call, hf_format(arena, "%s is installed. Set it up?", host->title));
        was_asked |= reply != NULL;
        if (is_yes(reply))
            *HF_PUSH(arena, &chosen) = host;
        else if (!reply && host != fallback)
            hf_buf_printf(&call->text, "%s is installed too: run init with --host %s for that.\n",
                          host->title, host->name);
    }
    bool has_fallback = chosen.count > 0 && chosen.items[0] == fallback;
    if (!has_fallback && !was_asked && (chosen.count == 0 || !req->interactive))
        *HF_PUSH(arena, &chosen) = fallback;
    return chosen;
}

static hf_status plan_hosts(hf_call *call, hf_setup *setup, const installers *hosts,
                            hf_strings *titles) {
    hf_req *req = call->req;
    hf_json *names = hf_json_set_array(call->result, "hosts");
    for (size_t i = 0; i < hosts->count; i++) {
        const hf_installer *host = hosts->items[i];
        bool is_project = setup->scope == HF_SCOPE_PROJECT;
        bool has_other_scope =
            host->runs_both_scopes &&
            hf_installer_has_hooks(req, host, is_project ? HF_SCOPE_USER : HF_SCOPE_PROJECT);
        if (has_other_scope && !is_project)
            hf_buf_printf(
                &call->notes,
                "run 'holdfast uninstall --host %s' in each project that has its own set-up, "
                "such as this one, or its events come twice\n",
                host->name);
        if (!has_other_scope || !is_project)
            HF_CHECK(host->install(setup));
        hf_json_push_text(names, host->name);
        if (host->title)
            hf_strings_add(&req->arena, titles, host->title);
    }
    hf_json_set_text(call->result, "host", hosts->count > 0 ? hosts->items[0]->name : NULL);
    return HF_OK;
}

static hf_status init(hf_call *call) {
    hf_req *req = call->req;
    const char *wanted = hf_arg_text(call, "host");
    const hf_installer *host = hf_installer_find(&req->arena, wanted, &req->err);
    if (!host)
        return req->err.status;
    hf_setup setup;
    HF_CHECK(begin_setup(call, &setup));
    if (!setup.program)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                       "cannot find the program holdfast; put it on the PATH under that name");
    if (hf_arg_flag(call, "git_hooks") && !req->project.git_dir)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "--git-hooks needs a git repository");
    installers hosts = wanted ? (installers){&host, 1, 1} : choose_hosts(call, setup.scope);
    hf_strings titles = {0};
    HF_CHECK(plan_hosts(call, &setup, &hosts, &titles));
    hf_plan_settle(&setup.plan);
    const char *advice = hf_copy(&req->arena, hf_buf_text(&call->text));
    hf_buf_truncate(&call->text, 0);
    size_t changes = describe_plan(call, &setup.plan);
    hf_json_set_text(call->result, "advice", advice);
    hf_json_set_text(call->result, "store", req->project.store_dir);
    const char *place = setup.scope == HF_SCOPE_USER ? "all your projects" : req->project.root;
    const char *subject =
        hf_format(&req->arena, "%s %s", hf_strings_join(&req->arena, &titles, ", "),
                  titles.count == 1 ? "is" : "are");
    if (titles.count == 0)
        hf_buf_puts(&call->text, hosts.count == 0 ? "No agent was set up.\n" : "");
    else if (changes == 0)
        hf_buf_printf(&call->text, "%s already set up for %s.\n", subject, place);
    else if (!hf_arg_flag(call, "dry_run"))
        hf_buf_printf(&call->text, "%s set up for %s, from %s next session on.\n", subject, place,
                      titles.count == 1 ? "its" : "their");
    hf_buf_puts(&call->text, advice);
    if (req->project.root)
        hf_other_stores_offer(req, &call->text, call->result);
    if (hf_arg_flag(call, "dry_run"))
        return set_up_git_hooks(call, setup.program);
    if (hf_project_is_paused(&req->arena, &req->project))
        hf_buf_puts(&call->notes, "holdfast is switched off; 'holdfast doctor' says how\n");
    if (req->project.root)
        HF_CHECK(prepare_project(req));
    HF_CHECK(hf_plan_apply(&setup.plan));
    return set_up_git_hooks(call, setup.program);
}

static hf_status uninstall(hf_call *call) {
    hf_req *req = call->req;
    const char *wanted = hf_arg_text(call, "host");
    if (!hf_installer_find(&req->arena, wanted, &req->err))
        return req->err.status;
    hf_setup setup;
    HF_CHECK(begin_setup(call, &setup));
    const hf_installer *host;
    for (size_t i = 0; (host = hf_installer_at(i)); i++)
        if (!wanted || hf_equal(wanted, host->name))
            HF_CHECK(host->uninstall(&setup));
    hf_plan_settle(&setup.plan);
    bool is_dry = hf_arg_flag(call, "dry_run");
    bool has_git_hooks =
        !wanted && setup.scope == HF_SCOPE_PROJECT && hf_git_hooks_are_installed(req);
    size_t changes = describe_plan(call, &setup.plan);
    hf_json_set_bool(call->result, "git_hooks", has_git_hooks);
    if (has_git_hooks)
        hf_buf_printf(&call->text, "%s holdfast's git hooks\n",
                      is_dry ? "would remove" : "removed");
    else if (changes == 0)
        hf_buf_printf(&call->text, "Nothing to remove%s.\n",
                      setup.scope == HF_SCOPE_USER ? "" : " here; for all projects: --scope user");
    const char *data =
        setup.scope == HF_SCOPE_USER ? req->project.user_data_dir : req->project.store_dir;
    if (hf_file_is_dir(data))
        hf_buf_printf(&call->text, "Your data stays in %s.\n", data);
    if (is_dry)
        return HF_OK;
    HF_CHECK(hf_plan_apply(&setup.plan));
    hf_strings changed = {0};
    return has_git_hooks ? hf_git_hooks_remove(req, &changed) : HF_OK;
}

static hf_status doctor(hf_call *call) {
    static const char *const names[] = {
        [HF_HEALTH_OK] = "ok", [HF_HEALTH_WARNING] = "warning", [HF_HEALTH_FAULT] = "fault"};
    hf_report report = hf_doctor_examine(call->req, hf_arg_flag(call, "repair"));
    hf_json *rows = hf_json_set_array(call->result, "checks");
    hf_table table = {.arena = &call->req->arena};
    for (size_t i = 0; i < report.findings.count; i++) {
        const hf_finding *finding = &report.findings.items[i];
        hf_json *row = hf_json_push_object(rows);
        hf_json_set_text(row, "check", finding->check);
        hf_json_set_text(row, "status", names[finding->health]);
        hf_json_set_text(row, "message", finding->message);
        hf_json_set_text(row, "fix", finding->fix);
        HF_TABLE_ROW(&table, names[finding->health], finding->check, finding->message);
        if (finding->fix)
            HF_TABLE_ROW(&table, NULL, "  fix:", finding->fix);
        call->found_fault |= finding->health == HF_HEALTH_FAULT;
    }
    hf_json_set_bool(call->result, "ok", !call->found_fault);
    hf_table_print(&table, &call->text);
    return HF_OK;
}

static hf_status find_pause_file(const hf_call *call, const char **path) {
    hf_req *req = call->req;
    bool user_wide = scope_of(call) == HF_SCOPE_USER;
    *path = hf_project_pause_file(&req->arena, &req->project, user_wide);
    if (*path)
        return HF_OK;
    return hf_fail(&req->err, HF_ERR_NOT_FOUND, "%s",
                   user_wide ? "there is no home folder; set HOLDFAST_HOME"
                             : "this folder is in no project; use -C DIR, or --scope user");
}

static hf_status pause_holdfast(hf_call *call) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    bool user_wide = scope_of(call) == HF_SCOPE_USER;
    const char *path;
    HF_CHECK(find_pause_file(call, &path));
    HF_CHECK(user_wide ? hf_dir_make(arena, hf_path_parent(arena, path), 0700, &req->err)
                       : hf_project_prepare_store(arena, &req->project, &req->err));
    if (!user_wide && req->project.store_is_foreign)
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "'%s' was copied here, so it cannot switch holdfast off; use --scope user",
                       req->project.store_dir);
    HF_CHECK(hf_file_write(arena, path, hf_str_of(""), 0600, &req->err));
    hf_json_set_bool(call->result, "paused", true);
    hf_buf_printf(&call->text,
                  "Paused in %s: nothing is recorded, injected or stopped until 'holdfast "
                  "resume%s'.\n",
                  user_wide ? "all projects" : "this project", user_wide ? " --scope user" : "");
    return HF_OK;
}

static hf_status resume_holdfast(hf_call *call) {
    hf_req *req = call->req;
    const char *path;
    HF_CHECK(find_pause_file(call, &path));
    HF_CHECK(hf_file_remove(path, &req->err));
    bool is_paused = hf_project_is_paused(&req->arena, &req->project);
    hf_json_set_bool(call->result, "paused", is_paused);
    if (!is_paused)
        hf_buf_puts(&call->text, "holdfast is on.\n");
    else if (hf_is_disabled_by_environment())
        hf_buf_puts(&call->text, "Still off: unset HOLDFAST_DISABLE.\n");
    else if (scope_of(call) == HF_SCOPE_USER)
        hf_buf_puts(&call->text, "Still paused in this project: run 'holdfast resume'.\n");
    else
        hf_buf_puts(&call->text,
                    "Still paused in all projects: run 'holdfast resume --scope user'.\n");
    return HF_OK;
}

#define SCOPE_PARAM                                                                                \
    { .name = "scope", .choices = "project user", .help = "This project (the default), or all" }
#define DRY_RUN_PARAM                                                                              \
    {                                                                                              \
        .name = "dry_run", .type = HF_PARAM_FLAG,                                                  \
        .help = "Say what would change, and change nothing"                                        \
    }

const hf_op hf_setup_ops[] = {
    {.name = "init",
     .summary = "Create the store and set up an agent to use it",
     .details = "Other settings stay as they are. Run it again after moving the program.",
     .example = "init --approve-tools",
     .params =
         (const hf_param[]){{.name = "host",
                             .placeholder = "NAME",
                             .help = "claude-code (the default), codex, gemini, copilot, cursor, "
                                     "opencode, openclaw, or mcp for any other client"},
                            SCOPE_PARAM,
                            {.name = "approve_tools",
                             .type = HF_PARAM_FLAG,
                             .help = "Let the agent use holdfast's MCP tools without asking"},
                            {.name = "deny_entries",
                             .type = HF_PARAM_FLAG,
                             .help = "Back the guards up with permissions.deny entries"},
                            {.name = "statusline",
                             .type = HF_PARAM_FLAG,
                             .help = "Add holdfast's status line to Claude Code, below any other"},
                            {.name = "summarise",
                             .type = HF_PARAM_FLAG,
                             .help = "Let holdfast's brief be OpenClaw's compaction summary"},
                            {.name = "git_hooks",
                             .type = HF_PARAM_FLAG,
                             .help = "Also run holdfast after commits, merges and checkouts"},
                            DRY_RUN_PARAM,
                            {0}},
     .flags = HF_OP_NO_STORE,
     .run = init},
    {.name = "uninstall",
     .summary = "Remove what init added, and keep the data",
     .example = "uninstall --dry-run",
     .params =
         (const hf_param[]){
             {.name = "host", .placeholder = "NAME", .help = "Only this agent (default all)"},
             SCOPE_PARAM,
             DRY_RUN_PARAM,
             {0}},
     .flags = HF_OP_NO_STORE,
     .run = uninstall},
    {.name = "doctor",
     .summary = "Check the store and the set-up, and name the fix for each fault",
     .details = "It runs the installed hooks on a scratch project. It exits 1 if it finds a fault.",
     .example = "doctor",
     .params =
         (const hf_param[]){
             {.name = "repair",
              .type = HF_PARAM_FLAG,
              .help = "Rebuild a damaged store from what is readable and the latest backup"},
             {0}},
     .flags = HF_OP_NO_STORE,
     .run = doctor},
    {.name = "pause",
     .summary = "Switch holdfast off at once, also in running sessions",
     .example = "pause",
     .params = (const hf_param[]){SCOPE_PARAM, {0}},
     .flags = HF_OP_NO_STORE,
     .run = pause_holdfast},
    {.name = "resume",
     .summary = "Switch holdfast on again",
     .example = "resume",
     .params = (const hf_param[]){SCOPE_PARAM, {0}},
     .flags = HF_OP_NO_STORE,
     .run = resume_holdfast},
    {0},
};
