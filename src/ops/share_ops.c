/* share_ops.c: sharing with a team through git, and trusting what it shares. */
#include "base/file.h"
#include "base/id.h"
#include "base/text.h"
#include "ops/op.h"
#include "rules/exchange.h"
#include "share/team/choose.h"
#include "share/team/item_file.h"
#include "share/team/publish.h"
#include "store/audit.h"
#include "store/git.h"

enum {
    MAX_SHOWN_BYTES = 200,
    MAX_LISTED_FILES = 20
};

static hf_status resolve_ids(hf_call *call, hf_strings *ids) {
    *ids = hf_arg_list(call, "ids");
    for (size_t i = 0; i < ids->count; i++)
        HF_CHECK(hf_share_resolve(call->req, call->db, ids->items[i], &ids->items[i]));
    return HF_OK;
}

/* --- share --- */

static hf_status show_state(hf_call *call, hf_exchange *exchange) {
    hf_strings changed = hf_publish_changed(exchange);
    size_t unshared = hf_publish_due(exchange).count - changed.count;
    int64_t shared = hf_db_int(call->db, "SELECT count(*) FROM shared WHERE file", NULL);
    hf_json_set_int(call->result, "shared", shared);
    hf_json_set_strings(call->result, "changed", &changed);
    hf_json_set_int(call->result, "unshared", (int64_t)unshared);
    hf_buf_printf(&call->text,
                  "%d shared in " HF_TEAM_DIR "/, %zu of them changed here since; %zu not shared.\n"
                  "'holdfast share ID...', '--changed' or '--all' writes files.\n",
                  (int)shared, changed.count, unshared);
    return HF_OK;
}

static void list_files(hf_call *call, const char *verb, const hf_strings *paths) {
    for (size_t i = 0; i < paths->count && i < MAX_LISTED_FILES; i++)
        hf_buf_printf(&call->text, "%s %s\n", verb, paths->items[i]);
    if (paths->count > MAX_LISTED_FILES)
        hf_buf_printf(&call->text, "%s %zu more\n", verb, paths->count - MAX_LISTED_FILES);
}

static void report_publication(hf_call *call, const hf_publication *done) {
    hf_json_set_strings(call->result, "written", &done->written);
    hf_json_set_strings(call->result, "removed", &done->removed);
    hf_json_set_strings(call->result, "refused", &done->refusals);
    for (size_t i = 0; i < done->refusals.count; i++)
        hf_buf_printf(&call->notes, "%s\n", done->refusals.items[i]);
    list_files(call, "Wrote", &done->written);
    list_files(call, "Removed", &done->removed);
    hf_buf_puts(&call->text, done->written.count ? "Commit " HF_TEAM_DIR "/ to pass this on.\n"
                                                 : "Nothing new to write.\n");
    hf_str ignored;
    if (done->written.count > 0 && call->req->project.git_dir &&
        hf_git_run(call->req, HF_GIT_ARGS("check-ignore", "--", done->written.items[0]), &ignored))
        hf_buf_puts(&call->notes, "git ignores these files; take " HF_TEAM_DIR
                                  " out of .gitignore, or nobody will get them\n");
}

static hf_status share(hf_call *call) {
    hf_exchange exchange = {.req = call->req, .db = call->db};
    hf_strings ids;
    HF_CHECK(resolve_ids(call, &ids));
    bool all = hf_arg_flag(call, "all");
    bool changed = hf_arg_flag(call, "changed");
    bool again = hf_arg_flag(call, "again");
    bool by_name = ids.count > 0;
    if (by_name + all + changed + again > 1)
        return hf_fail(&call->req->err, HF_ERR_USAGE,
                       "give only one of: ids, --all, --changed, --again");
    if (all)
        ids = hf_publish_due(&exchange);
    else if (changed)
        ids = hf_publish_changed(&exchange);
    else if (again)
        ids = hf_publish_absent(&exchange);
    else if (!by_name)
        return show_state(call, &exchange);
    hf_publication publication = {.exchange = &exchange};
    HF_CHECK(hf_publish(&publication, &ids));
    report_publication(call, &publication);
    call->found_fault = by_name && publication.refusals.count > 0;
    size_t absent = all ? hf_publish_absent(&exchange).count : 0;
    if (absent > 0)
        hf_buf_printf(&call->notes,
                      "left out %zu whose file was deleted or is on another branch; "
                      "'holdfast share --again' writes those\n",
                      absent);
    return HF_OK;
}

/* --- trust --- */

static hf_strings waiting_ids(hf_call *call) {
    return hf_db_texts(call->db,
                       "SELECT id FROM shared WHERE held OR NOT ?1 AND id IN (SELECT id FROM rule "
                       "WHERE origin = 'team' AND state = 'active' AND how <> '" HF_RULE_APPROVED
                       "')",
                       HF_VALUES(hf_int(hf_config_bool(&call->req->config, "share.trust_rules"))));
}

static void describe(hf_call *call, hf_json *rows, const hf_shared *shared) {
    hf_arena *arena = &call->req->arena;
    const hf_version *version = &shared->version;
    const char *text = hf_or(hf_json_text(version->fields, "text"), "");
    hf_json *row = hf_version_to_json(arena, version);
    hf_json_set_text(row, "id", version->id);
    hf_json_set_bool(row, "changes_yours", shared->is_held);
    hf_json_push(rows, row);
    const char *change =
        version->state == HF_VERSION_ACTIVE ? "changes yours to: " : "retires yours: ";
    hf_buf_printf(&call->text, "%s  %s%s\n", hf_id_short(arena, version->id),
                  shared->is_held ? change : "",
                  hf_text_one_line(arena, hf_str_of(text), MAX_SHOWN_BYTES));
    /* The text is only a label: what the user approves is the matcher. */
    if (hf_json_get(version->fields, "matcher")) {
        hf_rule rule = hf_rule_from_json(arena, version->fields);
        hf_buf_printf(&call->text, "          %s: %s\n", hf_severity_name(rule.severity),
                      hf_rule_describe(arena, &rule));
    }
}

static hf_status list_waiting(hf_call *call, hf_exchange *exchange) {
    hf_strings ids = waiting_ids(call);
    hf_json *rows = hf_json_set_array(call->result, "waiting");
    for (size_t i = 0; i < ids.count; i++) {
        hf_shared shared = hf_shared_get(exchange, ids.items[i]);
        if (shared.version.id)
            describe(call, rows, &shared);
    }
    hf_buf_puts(&call->text, ids.count ? "'holdfast trust ID...' or '--all' approves these.\n"
                                       : "Nothing from the team waits for approval.\n");
    return HF_OK;
}

/* Of two lines for one key, the later counts. */
static hf_status trust_repository(hf_call *call, bool is_trusted) {
    hf_req *req = call->req;
    const char *value = is_trusted ? "true" : "false";
    const char *lines = hf_format(&req->arena, "\n[share]\ntrust_rules = %s\n", value);
    if (hf_config_bool(&req->config, "share.trust_rules") != is_trusted)
        HF_CHECK(
            hf_file_append(hf_req_config_path(req, HF_LEVEL_PRIVATE), hf_str_of(lines), &req->err));
    hf_audit_add(req, call->db, req->origin, is_trusted ? "share.trust" : "share.distrust",
                 "repository", NULL);
    hf_json_set_bool(call->result, "repository", is_trusted);
    hf_buf_puts(&call->text, is_trusted ? "The team's rules now bind here, later ones too.\n"
                                        : "The team's rules now warn, but for approved ones.\n");
    return HF_OK;
}

static hf_status decide(hf_call *call, hf_exchange *exchange, const hf_strings *ids, bool revoke) {
    hf_json *rows = hf_json_set_array(call->result, revoke ? "revoked" : "trusted");
    for (size_t i = 0; i < ids->count; i++) {
        hf_shared shared = hf_shared_get(exchange, ids->items[i]);
        if (!shared.version.id || (!shared.is_held && ids->items[i][0] != HF_ITEM_RULE))
            return hf_fail(&call->req->err, HF_ERR_NOT_FOUND,
                           "%s is no rule or change from the team; 'holdfast trust' lists those",
                           hf_id_short(&call->req->arena, ids->items[i]));
        describe(call, rows, &shared);
        if (revoke)
            hf_shared_revoke(exchange, &shared);
        else
            HF_CHECK(hf_shared_approve(exchange, &shared));
    }
    hf_buf_printf(&call->text, "%s %zu.\n", revoke ? "Revoked" : "Approved", ids->count);
    return HF_OK;
}

static hf_status trust(hf_call *call) {
    hf_exchange exchange = {.req = call->req, .db = call->db};
    hf_shared_refresh(&exchange);
    hf_strings ids;
    HF_CHECK(resolve_ids(call, &ids));
    bool all = hf_arg_flag(call, "all");
    bool repository = hf_arg_flag(call, "repository");
    bool revoke = hf_arg_flag(call, "revoke");
    int choices = (ids.count > 0) + all + repository;
    if (choices == 0 && !revoke)
        return list_waiting(call, &exchange);
    if (choices != 1)
        return hf_fail(&call->req->err, HF_ERR_USAGE, "give one of: ids, --all, --repository");
    if (call->req->origin != HF_ORIGIN_USER)
        return hf_fail(&call->req->err, HF_ERR_REFUSED,
                       "only the user decides what to trust; they can run this at a terminal");
    if (repository)
        return trust_repository(call, !revoke);
    if (all)
        ids = revoke ? hf_db_texts(call->db,
                                   "SELECT id FROM shared WHERE approved AND id GLOB 'r*'", NULL)
                     : waiting_ids(call);
    return decide(call, &exchange, &ids, revoke);
}

const hf_op hf_share_ops[] = {
    {.name = "share",
     .summary = "Write memories and rules to .holdfast/, for the team to get through git",
     .details = "Without arguments it only says what is shared. It never rewrites a file.",
     .example = "share m4k2x9ab r7c1d0ef",
     .params = (const hf_param[]){{.name = "ids",
                                   .type = HF_PARAM_LIST,
                                   .flags = HF_PARAM_POSITIONAL,
                                   .placeholder = "ID",
                                   .help = "The memories and rules to share"},
                                  {.name = "all",
                                   .type = HF_PARAM_FLAG,
                                   .help = "All of the project's that are new or have changed"},
                                  {.name = "changed",
                                   .type = HF_PARAM_FLAG,
                                   .help = "Only what has become of items that are shared already"},
                                  {.name = "again",
                                   .type = HF_PARAM_FLAG,
                                   .help = "Your shared items that have no file on this branch"},
                                  {0}},
     .flags = HF_OP_WRITES,
     .run = share},
    {.name = "trust",
     .summary = "Let a teammate's rule bind, or accept their change to an item of yours",
     .details = "Without arguments it lists what waits. An approval lapses when the rule changes.",
     .example = "trust r7c1d0ef",
     .params =
         (const hf_param[]){
             {.name = "ids",
              .type = HF_PARAM_LIST,
              .flags = HF_PARAM_POSITIONAL,
              .placeholder = "ID",
              .help = "What to approve"},
             {.name = "all", .type = HF_PARAM_FLAG, .help = "All that waits now"},
             {.name = "repository",
              .type = HF_PARAM_FLAG,
              .help = "Every rule that the team shares for this project, now and later"},
             {.name = "revoke", .type = HF_PARAM_FLAG, .help = "Take the approval back"},
             {0}},
     .flags = HF_OP_WRITES,
     .run = trust},
    {0},
};
