#include "setup/plugin_file.h"

#include "base/embedded.h"
#include "setup/program.h"

#include <string.h>

#define DECLARATION "\nconst PROGRAM = "

static const char PURPOSE[] = "plugin";
static const char HEADING[] = "// holdfast's plugin for ";

static const char *text_for(hf_arena *arena, const hf_plugin_file *plugin, const char *program) {
    hf_str source = hf_embedded_get(plugin->source);
    size_t start = hf_str_find(source, DECLARATION) + strlen(DECLARATION);
    return hf_format(arena, "%.*s%s%s", (int)start, source.ptr, hf_json_quoted(arena, program),
                     strchr(source.ptr + start, ';'));
}

static hf_planned_file *planned(hf_plan *plan, const hf_plugin_file *plugin, hf_scope scope) {
    const char *path = hf_place_path(plan->req, &plugin->place, scope);
    return path ? hf_plan_text(plan, path, PURPOSE) : NULL;
}

hf_status hf_plugin_install(hf_setup *setup, const hf_plugin_file *plugin) {
    hf_req *req = setup->plan.req;
    const char *path;
    const char *program;
    HF_CHECK(hf_setup_claim(setup, &plugin->place, &path, &program));
    hf_planned_file *file = hf_plan_text(&setup->plan, path, PURPOSE);
    if (!file)
        return req->err.status;
    if (!hf_empty(file->before) && !hf_starts(file->before, HEADING))
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "'%s' was not written by holdfast; give it another name first", path);
    file->after = text_for(&req->arena, plugin, program);
    return HF_OK;
}

hf_status hf_plugin_uninstall(hf_setup *setup, const hf_plugin_file *plugin) {
    hf_planned_file *file = planned(&setup->plan, plugin, setup->scope);
    if (file && hf_starts(file->before, HEADING))
        file->after = NULL;
    return hf_setup_unclaim(setup, &plugin->place);
}

static const char *program_in(hf_arena *arena, const hf_planned_file *file) {
    if (!file || !hf_starts(file->before, HEADING))
        return NULL;
    const char *declaration = strstr(file->before, DECLARATION);
    hf_str value = hf_str_of(declaration ? declaration + strlen(DECLARATION) : "");
    hf_err ignored;
    value = hf_str_slice(value, 0, hf_str_find(value, ";\n"));
    return hf_or(hf_json_as_text(hf_json_parse(arena, value, &ignored)), "");
}

const char *hf_plugin_program(hf_req *req, const hf_plugin_file *plugin, hf_scope scope) {
    hf_plan reader = {.req = req};
    return program_in(&req->arena, planned(&reader, plugin, scope));
}

bool hf_plugin_examine(hf_examination *exam, const hf_plugin_file *plugin) {
    hf_plan reader = {.req = exam->report->req};
    hf_arena *arena = &reader.req->arena;
    const hf_planned_file *file = planned(&reader, plugin, exam->scope);
    const char *program = program_in(arena, file);
    if (!program)
        return false;
    exam->host = plugin->host;
    exam->path = file->path;
    if (!hf_examination_begin(exam, true))
        return true;
    bool is_current =
        hf_program_is_ours(program) && hf_equal(file->before, text_for(arena, plugin, program));
    const char *problem = is_current ? hf_examination_run_hook(exam, program, plugin->event)
                                     : "the file was changed, or is of another version";
    hf_examination_report_hooks(exam, &plugin->event, &problem, 1);
    if (!problem)
        hf_examination_try_server(exam, file->path, program);
    return true;
}
