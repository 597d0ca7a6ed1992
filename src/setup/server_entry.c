#include "setup/server_entry.h"

#include "setup/program.h"

static const char PURPOSE[] = "MCP server";
static const char SERVERS[] = "mcpServers";

const char *hf_server_command(const hf_json *server) {
    if (!server)
        return NULL;
    const char *command = hf_json_text(server, "command");
    return hf_program_is_ours(command) && hf_json_has_text(hf_json_get(server, "args"), "mcp")
               ? command
               : "";
}

void hf_server_note_name_taken(hf_setup *setup, const char *path) {
    hf_buf_printf(setup->notes,
                  "'%s' has another MCP server named holdfast, which was left alone; rename it "
                  "and run 'holdfast init' again to give the agent holdfast's tools\n",
                  path);
}

bool hf_server_is_removable(hf_plan *plan, const char *list, const char *command) {
    bool was_added = hf_plan_take_added(plan, list).count > 0;
    return hf_program_is_ours(command) && (was_added || !hf_equal(command, HF_PROGRAM_NAME));
}

hf_status hf_server_install(hf_setup *setup, const hf_server_file *file) {
    hf_plan *plan = &setup->plan;
    const char *path;
    const char *program;
    HF_CHECK(hf_setup_claim(setup, &file->place, &path, &program));
    hf_json *document = hf_plan_json_as(plan, path, PURPOSE, file->dialect);
    hf_json *servers = hf_plan_member(plan, path, document, SERVERS, json_type_object);
    if (!servers)
        return plan->req->err.status;
    hf_json *server = hf_json_get(servers, HF_PROGRAM_NAME);
    if (hf_equal(hf_server_command(server), "")) {
        hf_server_note_name_taken(setup, path);
        return HF_OK;
    }
    bool is_new = !server;
    server = is_new ? hf_json_set_object(servers, HF_PROGRAM_NAME) : server;
    hf_json_set_text(server, "command", program);
    if (is_new) {
        hf_json *args = hf_json_set_array(server, "args");
        hf_json_push_text(args, "mcp");
        if (file->project_dir) {
            hf_json_push_text(args, "-C");
            hf_json_push_text(args, file->project_dir);
        }
        hf_plan_note_added(plan, file->place.in_project, HF_PROGRAM_NAME);
    }
    if (file->approval && !hf_json_get(server, file->approval) && hf_setup_offer_approval(setup))
        hf_json_set_bool(server, file->approval, true);
    return HF_OK;
}

hf_status hf_server_uninstall(hf_setup *setup, const hf_server_file *file) {
    hf_plan *plan = &setup->plan;
    const char *path = hf_place_path(plan->req, &file->place, setup->scope);
    if (hf_plan_mentions_us(plan, path, PURPOSE)) {
        hf_json *document = hf_plan_json_as(plan, path, PURPOSE, file->dialect);
        if (!document)
            return plan->req->err.status;
        hf_json *servers = hf_json_get(document, SERVERS);
        if (hf_server_is_removable(plan, file->place.in_project,
                                   hf_server_command(hf_json_get(servers, HF_PROGRAM_NAME))))
            json_object_object_del(servers, HF_PROGRAM_NAME);
    }
    return hf_setup_unclaim(setup, &file->place);
}

void hf_server_examine(const hf_examination *exam, const hf_server_file *file) {
    hf_plan reader = {.req = exam->report->req};
    const char *path = hf_place_path(reader.req, &file->place, exam->scope);
    const hf_json *document = path ? hf_plan_json_as(&reader, path, NULL, file->dialect) : NULL;
    const hf_json *server = hf_json_get(hf_json_get(document, SERVERS), HF_PROGRAM_NAME);
    if (document)
        hf_examination_try_server(exam, path, hf_server_command(server));
    else
        hf_report_error(exam->report, "mcp", reader.req->err.message);
}
