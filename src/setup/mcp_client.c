/* mcp_client.c: any other MCP client. Without hooks, AGENTS.md tells the agent when to call. */
#include "setup/installer.h"

#include <string.h>

#define BEGIN_MARK "<!-- holdfast:usage -->"
#define END_MARK "<!-- /holdfast:usage -->"

static const hf_place INSTRUCTIONS = {.in_project = "AGENTS.md"};

static const char *const BLOCK[] = {
    BEGIN_MARK,
    "## Project memory",
    "",
    "holdfast's MCP tools keep this project's memory across sessions and agents.",
    "",
    "- Call `brief` when you start, and after your context was shortened.",
    "- Call `recall` before you decide something that may have been settled already.",
    "- Call `remember` with each decision, correction and lesson that the next session needs.",
    END_MARK,
};

static hf_planned_file *instructions(hf_plan *plan) {
    const char *path = hf_place_path(plan->req, &INSTRUCTIONS, HF_SCOPE_PROJECT);
    return path ? hf_plan_text(plan, path, "instructions") : NULL;
}

static bool find_block(const char *text, size_t *start, size_t *end) {
    const char *begin = text ? strstr(text, BEGIN_MARK) : NULL;
    const char *finish = begin ? strstr(begin, END_MARK) : NULL;
    if (!finish)
        return false;
    *start = (size_t)(begin - text);
    *end = (size_t)(finish - text) + strlen(END_MARK);
    return true;
}

static const char *line_end_of(const char *text) {
    return hf_contains(text, "\r\n") ? "\r\n" : "\n";
}

static void print_snippet(const hf_setup *setup) {
    hf_req *req = setup->plan.req;
    hf_json *snippet = hf_json_object(&req->arena);
    hf_json *server = hf_json_set_object(hf_json_set_object(snippet, "mcpServers"), "holdfast");
    hf_json_set_text(server, "command", setup->program);
    hf_json *args = hf_json_set_array(server, "args");
    hf_json_push_text(args, "mcp");
    if (setup->scope == HF_SCOPE_PROJECT) {
        hf_json_push_text(args, "-C");
        hf_json_push_text(args, req->project.root);
    }
    hf_buf_printf(setup->advice, "Add this to the client's MCP settings:\n%s\n",
                  hf_json_dump_pretty(&req->arena, snippet));
}

static hf_status install(hf_setup *setup) {
    hf_req *req = setup->plan.req;
    print_snippet(setup);
    if (setup->scope == HF_SCOPE_USER)
        return HF_OK;
    hf_planned_file *file = instructions(&setup->plan);
    if (!file)
        return req->err.status;
    const char *old = hf_or(file->before, "");
    const char *line_end = line_end_of(old);
    hf_strings lines = {(const char **)BLOCK, HF_COUNT(BLOCK), HF_COUNT(BLOCK)};
    const char *block = hf_strings_join(&req->arena, &lines, line_end);
    size_t start;
    size_t end;
    if (find_block(old, &start, &end))
        file->after = hf_format(&req->arena, "%.*s%s%s", (int)start, old, block, old + end);
    else if (hf_contains(old, BEGIN_MARK))
        return hf_fail(&req->err, HF_ERR_INVALID, "'%s' has %s but no %s; add that, or remove both",
                       file->path, BEGIN_MARK, END_MARK);
    else
        file->after =
            hf_format(&req->arena, "%s%s%s%s", old, file->before ? line_end : "", block, line_end);
    return HF_OK;
}

static hf_status uninstall(hf_setup *setup) {
    hf_planned_file *file = setup->scope == HF_SCOPE_PROJECT ? instructions(&setup->plan) : NULL;
    size_t start;
    size_t end;
    if (!file || !find_block(file->before, &start, &end))
        return HF_OK;
    const char *old = file->before;
    const char *line_end = line_end_of(old);
    end += hf_starts(old + end, line_end) ? strlen(line_end) : 0;
    bool is_alone = start == 0 && !old[end];
    /* The line end before it is ours too, unless it now ends a line of the user's. */
    hf_str head = {old, start};
    if (hf_str_ends(head, line_end)) {
        hf_str shorter = {old, start - strlen(line_end)};
        head = !old[end] || hf_str_ends(shorter, "\n") ? shorter : head;
    }
    file->after =
        is_alone ? NULL : hf_format(&setup->plan.req->arena, "%.*s%s", HF_STR_ARG(head), old + end);
    return HF_OK;
}

static bool examine(hf_report *report, hf_scope scope) {
    hf_plan reader = {.req = report->req};
    const hf_planned_file *file = scope == HF_SCOPE_PROJECT ? instructions(&reader) : NULL;
    if (!file || !hf_contains(file->before, BEGIN_MARK))
        return false;
    hf_report_add(report, HF_HEALTH_OK, "mcp", NULL,
                  "'%s' tells MCP clients when to call; their own settings are not checked",
                  file->path);
    return true;
}

const hf_installer hf_mcp_client_installer = {
    .name = "mcp",
    .install = install,
    .uninstall = uninstall,
    .examine = examine,
};
