/* exchange_ops.c: import and export. */
#include "ops/op.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "ops/memory_call.h"
#include "share/import.h"
#include "store/audit.h"

enum {
    MAX_SOURCE_BYTES = 1 << 30,
    SHOWN_PROBLEMS = 50
};

static hf_status read_source(hf_call *call, hf_import *import) {
    hf_req *req = call->req;
    if (hf_equal(import->path, "-") && call->front == HF_FRONT_CLI)
        return hf_file_read_stream(&req->arena, 0, "standard input", MAX_SOURCE_BYTES,
                                   &import->content, &req->err);
    import->path = hf_path_join(&req->arena, req->cwd, import->path);
    if (hf_file_is_dir(import->path))
        return HF_OK;
    return hf_file_read(&req->arena, import->path, MAX_SOURCE_BYTES, &import->content, &req->err);
}

static void report_problems(hf_call *call, const hf_import *import) {
    hf_json *problems = hf_json_set_array(call->result, "problems");
    for (size_t i = 0; i < import->problems.count; i++) {
        const struct hf_import_problem *problem = &import->problems.items[i];
        hf_json *row = hf_json_push_object(problems);
        hf_json_set_int(row, "line", (int64_t)problem->line);
        hf_json_set_text(row, "message", problem->message);
        if (i < SHOWN_PROBLEMS)
            hf_buf_printf(&call->notes, "%s: line %zu: %s\n", hf_arg_text(call, "path"),
                          problem->line, problem->message);
    }
    if (import->bad > SHOWN_PROBLEMS)
        hf_buf_printf(&call->notes, "%zu more bad lines; --json lists more\n",
                      import->bad - SHOWN_PROBLEMS);
}

static const char *summarise(hf_arena *arena, const hf_import *import) {
    return hf_format(arena, "%zu memor%s and %zu rule%s; %zu already known, %zu bad line%s",
                     import->memories, import->memories == 1 ? "y" : "ies", import->rules,
                     hf_plural(import->rules), import->known, import->bad, hf_plural(import->bad));
}

/* A dry run does all the work and rolls it back, so that its counts are exact. */
static hf_status read_in(hf_import *import, const hf_format_row *format, bool dry_run) {
    hf_req *req = import->req;
    hf_status status = hf_db_begin(import->db);
    if (status == HF_OK)
        status = format->read(import);
    if (status == HF_OK && import->memories + import->rules > 0)
        hf_audit_add(req, import->db, req->origin, "memory.import", format->name,
                     summarise(&req->arena, import));
    if (status != HF_OK || !dry_run)
        return hf_db_end(import->db, status);
    hf_db_end(import->db, HF_ERR_REFUSED);
    return HF_OK;
}

static hf_status run_import(hf_call *call) {
    hf_req *req = call->req;
    bool dry_run = hf_arg_flag(call, "dry_run");
    hf_import import = {.req = req,
                        .db = hf_call_scope_store(call),
                        .path = hf_arg_text(call, "path"),
                        .trust = hf_arg_flag(call, "trust")};
    if (!import.db)
        return req->err.status;
    HF_CHECK(read_source(call, &import));
    const hf_format_row *format = hf_format_find(req, hf_arg_text(call, "from"), &import);
    if (!format)
        return req->err.status;
    HF_CHECK(read_in(&import, format, dry_run));
    hf_json_set_text(call->result, "format", format->name);
    hf_json_set_bool(call->result, "dry_run", dry_run);
    hf_json_set_int(call->result, "imported", (int64_t)import.memories);
    hf_json_set_int(call->result, "rules", (int64_t)import.rules);
    hf_json_set_int(call->result, "known", (int64_t)import.known);
    hf_json_set_int(call->result, "bad", (int64_t)import.bad);
    report_problems(call, &import);
    hf_buf_printf(&call->text, "%s %s.\n", dry_run ? "Would import" : "Imported",
                  summarise(&req->arena, &import));
    call->found_fault = import.bad > 0 && import.memories + import.rules + import.known == 0;
    return HF_OK;
}

static hf_status run_export(hf_call *call) {
    hf_req *req = call->req;
    hf_db *db = hf_call_scope_store(call);
    const hf_format_row *format =
        db ? hf_format_find(req, hf_or(hf_arg_text(call, "to"), "jsonl"), NULL) : NULL;
    if (!format)
        return req->err.status;
    if (!format->write)
        return hf_fail(&req->err, HF_ERR_USAGE, "'%s' can only be imported; export to jsonl",
                       format->name);
    HF_CHECK(format->write(req, db, &call->text));
    hf_json_set_text(call->result, "format", format->name);
    if (call->wants_json)
        hf_json_set_text(call->result, "content", hf_buf_text(&call->text));
    return HF_OK;
}

const hf_op hf_exchange_ops[] = {
    {.name = "import",
     .summary = "Read memories and rules from a file",
     .details =
         "A jsonl row is {\"text\", \"key\"?, \"at\"?, \"thread\"?}, or a row of an export.\n"
         "Rows are redacted, but never merged, superseded or expired on their own.\n"
         "Bad lines are reported and the rest kept. Importing twice adds nothing.",
     .example = "import notes.jsonl",
     .params =
         (const hf_param[]){
             {.name = "path",
              .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,
              .help = "The file, or - for stdin"},
             {.name = "from",
              .placeholder = "FORMAT",
              .help = "The format, if not detected: jsonl"},
             {.name = "trust",
              .type = HF_PARAM_FLAG,
              .flags = HF_PARAM_CLI_ONLY,
              .help = "Restore an export's own origins, pins and evidence"},
             {.name = "dry_run", .type = HF_PARAM_FLAG, .help = "Only say what would be imported"},
             HF_SCOPE_PARAM,
             {0}},
     .run = run_import},
    {.name = "export",
     .summary = "Print every memory and rule, with its history, as JSON Lines",
     .example = "export > holdfast.jsonl",
     .params = (const hf_param[]){{.name = "to", .placeholder = "FORMAT", .help = "jsonl"},
                                  HF_SCOPE_PARAM,
                                  {0}},
     .flags = HF_OP_RAW_TEXT,
     .run = run_export},
    {0},
};
