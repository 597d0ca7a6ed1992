/* lint_ops.c: `holdfast lint`. */
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "lint/lint.h"
#include "ops/op.h"

static void report_files(hf_call *call, hf_lint *lint) {
    hf_json *files = hf_json_set_array(call->result, "files");
    for (size_t i = 0; i < lint->documents.count; i++) {
        const hf_document *document = lint->documents.items[i];
        hf_json *file = hf_json_push_object(files);
        hf_json_set_text(file, "path", document->name);
        hf_json_set_int(file, "lines", document->lines);
        hf_json_set_int(file, "instructions", (int64_t)hf_lint_count_instructions(lint, document));
        hf_json_set_bool(file, "always_loaded", !document->is_scoped);
    }
}

/* Returns how many are faults. */
static size_t report_findings(hf_call *call, const hf_lint *lint) {
    hf_arena *arena = &call->req->arena;
    hf_json *findings = hf_json_set_array(call->result, "findings");
    hf_table table = {.arena = arena};
    size_t faults = 0;
    for (size_t i = 0; i < lint->findings.count; i++) {
        const hf_lint_finding *finding = &lint->findings.items[i];
        const char *level = hf_lint_check_level(finding->check);
        const char *check = hf_lint_check_name(finding->check);
        hf_json *object = hf_json_push_object(findings);
        hf_json_set_text(object, "path", finding->path);
        hf_json_set_int(object, "line", finding->line);
        hf_json_set_text(object, "level", level);
        hf_json_set_text(object, "check", check);
        hf_json_set_text(object, "message", finding->message);
        HF_TABLE_ROW(&table, hf_format(arena, "%s:%d", finding->path, finding->line), level,
                     hf_format(arena, "%s [%s]", finding->message, check));
        faults += hf_lint_is_fault(finding->check);
    }
    hf_table_print(&table, &call->text);
    return faults;
}

/* It works before `init` and outside git, and makes no store. */
static hf_status run_lint(hf_call *call) {
    hf_req *req = call->req;
    if (!req->project.root)
        hf_project_place(&req->arena, &req->project, req->cwd);
    if (hf_file_exists(hf_path_join(&req->arena, req->project.store_dir, HF_STORE_FILE)))
        HF_CHECK(hf_op_open_store(call));
    hf_lint lint = {.req = req, .db = call->db};
    hf_strings paths = hf_arg_list(call, "file");
    HF_CHECK(hf_lint_run(&lint, &paths));
    int64_t budget = hf_config_int(&req->config, "lint.budget");
    hf_json_set_int(call->result, "instructions", (int64_t)lint.instructions);
    hf_json_set_int(call->result, "budget", budget);
    report_files(call, &lint);
    size_t faults = report_findings(call, &lint);
    size_t notes = lint.findings.count - faults;
    size_t files = lint.documents.count;
    call->found_fault = faults > 0;
    if (files == 0)
        hf_buf_puts(&call->text, "No CLAUDE.md, AGENTS.md or rule folder here.\n");
    else
        hf_buf_printf(&call->text,
                      "%s%zu fault%s and %zu note%s in %zu file%s. Instructions always loaded: %zu "
                      "of a budget of %lld.\n",
                      lint.findings.count ? "\n" : "", faults, hf_plural(faults), notes,
                      hf_plural(notes), files, hf_plural(files), lint.instructions,
                      (long long)budget);
    return call->db ? hf_db_status(call->db) : HF_OK;
}

const hf_op hf_lint_ops[] = {
    {.name = "lint",
     .summary = "Check CLAUDE.md, AGENTS.md, their imports and rule folders",
     .details = "It exits 1 on an error or a warning, but not on a note. '<!-- lint-ignore -->' "
                "mutes a line, and the setting lint.skip a check.",
     .example = "lint CLAUDE.md",
     .params = (const hf_param[]){{.name = "file",
                                   .type = HF_PARAM_LIST,
                                   .flags = HF_PARAM_POSITIONAL | HF_PARAM_CLI_ONLY,
                                   .help = "Only these files and their imports"},
                                  {0}},
     .flags = HF_OP_NO_STORE,
     .run = run_lint},
    {0},
};
