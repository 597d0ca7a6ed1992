#include "cli/manual.h"

#include "base/file.h"
#include "base/path.h"
#include "cli/args.h"
#include "cli/help.h"

#define REVISED "2026-12-25"

static const char OVERVIEW[] =
    ".SH SYNOPSIS\n.B holdfast\n[\\-C DIR] COMMAND [ARGUMENTS] [\\-\\-json]\n"
    ".SH DESCRIPTION\n"
    "holdfast keeps what a coding agent learns in a project, gives it back when it\n"
    "matters, and stops tool calls that break your rules.\n"
    "Run\n.B holdfast init\nin a repository to start.\n"
    ".SH OPTIONS\n"
    ".TP\n.B \\-C DIR\nRun as if started in DIR\n"
    ".TP\n.B \\-\\-json\nPrint one JSON object\n"
    ".TP\n.B \\-\\-help\nDescribe the command\n"
    ".TP\n.B \\-\\-version\nPrint the version\n"
    ".SH COMMANDS\n"
    "Each has a page named after its first word, such as\n.BR holdfast\\-task (1).\n";

static const char CLOSING[] =
    ".SH ENVIRONMENT\n"
    ".TP\n.B HOLDFAST_HOME\nMoves all user\\-wide files\n"
    ".TP\n.B HOLDFAST_DISABLE\nSet to 1, switches the hooks and the MCP tools off\n"
    ".TP\n.B HOLDFAST_NOW\nSets the clock (ISO 8601)\n"
    ".TP\n.B HOLDFAST_TOKEN\nThe bearer token of\n.B holdfast serve\n"
    ".SH EXIT STATUS\n0 done, 1 failed, 2 wrong usage.\nA hook always exits 0.\n"
    ".SH SEE ALSO\n.BR holdfast\\-settings (5)\n";

/* Adds a line of text, in which nothing is taken for a roff request or escape. */
static void add_text(hf_buf *page, const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            hf_buf_puts(page, "\\&");
        if (*at == '\\')
            hf_buf_puts(page, "\\e");
        else if (*at == '-')
            hf_buf_puts(page, "\\-");
        else if (*at == '\'')
            hf_buf_puts(page, "\\(aq");
        else if (*at == '"')
            hf_buf_puts(page, "\\(dq");
        else
            hf_buf_putc(page, *at);
    }
    hf_buf_putc(page, '\n');
}

static void add_request(hf_buf *page, const char *request, const char *text) {
    hf_buf_printf(page, "%s ", request);
    add_text(page, text);
}

static void add_entry(hf_buf *page, const char *term, const char *help, const char *choices) {
    add_request(page, ".TP\n.B", term);
    add_text(page, choices ? hf_format(page->arena, "%s (%s)", help, choices) : help);
}

static hf_buf begin_page(hf_arena *arena, const char *name, int section, const char *summary) {
    hf_buf page = {.arena = arena};
    hf_buf_printf(&page, ".TH %s %d " REVISED " \"holdfast " HF_VERSION "\"\n.SH NAME\n", name,
                  section);
    add_text(&page, hf_format(arena, "%s - %s", name, summary));
    return page;
}

static hf_status save(hf_call *call, const char *name, const hf_buf *page) {
    hf_req *req = call->req;
    const char *dir = hf_path_join(&req->arena, req->cwd, hf_arg_text(call, "dir"));
    HF_CHECK(hf_dir_make(&req->arena, dir, 0755, &req->err));
    return hf_file_write_unsynced(&req->arena, hf_path_join(&req->arena, dir, name),
                                  hf_buf_str(page), 0644, &req->err);
}

static hf_buf overview_page(hf_arena *arena) {
    hf_buf page = begin_page(arena, "holdfast", 1, "memory for AI coding agents");
    hf_buf_puts(&page, OVERVIEW);
    const char *heading = NULL;
    const char *group;
    const hf_op *op;
    for (size_t i = 0; (op = hf_listed_op_at(i, &group)); i++) {
        if (!hf_equal(group, heading))
            add_request(&page, ".SS", group);
        heading = group;
        add_entry(&page, op->name, op->summary, NULL);
    }
    hf_buf_puts(&page, CLOSING);
    return page;
}

static void describe_command(hf_buf *page, const hf_op *op) {
    hf_arena *arena = page->arena;
    add_request(page, ".SS", hf_help_usage(arena, op));
    add_text(page, hf_format(arena, "%s.", op->summary));
    if (op->details)
        add_text(page, op->details);
    for (const hf_param *param = op->params; param && param->name; param++)
        add_entry(page, hf_help_spelling(arena, param), param->help, param->choices);
    hf_buf_puts(page, ".PP\nExample:\n.RS\n.nf\n");
    add_text(page, hf_format(arena, "holdfast %s", hf_or(op->example, op->name)));
    hf_buf_puts(page, ".fi\n.RE\n");
}

static hf_buf family_page(hf_arena *arena, const char *family) {
    const hf_op *op = hf_listed_op_find(family);
    hf_buf page = begin_page(arena, hf_format(arena, "holdfast-%s", family), 1,
                             op ? op->summary : hf_format(arena, "The %s commands", family));
    hf_buf_puts(&page, ".SH DESCRIPTION\n");
    for (size_t i = 0; (op = hf_listed_op_at(i, NULL)); i++)
        if (hf_equal(op->name, family) || hf_starts(op->name, hf_format(arena, "%s ", family)))
            describe_command(&page, op);
    hf_buf_puts(&page, ".SH SEE ALSO\n.BR holdfast (1)\n");
    return page;
}

static hf_buf settings_page(hf_arena *arena) {
    hf_buf page = begin_page(arena, "holdfast-settings", 5, "the keys of holdfast's config.ini");
    hf_buf_puts(&page, ".SH DESCRIPTION\nThe part of a name before the dot is its [section].\n"
                       ".B holdfast config\nshows the files and the values in force.\n"
                       "These are the defaults.\n");
    hf_settings defaults = hf_config_all(&(hf_config){.arena = arena});
    for (size_t i = 0; i < defaults.count; i++) {
        const hf_setting *setting = &defaults.items[i];
        add_entry(&page, hf_format(arena, "%s = %s", setting->name, setting->value),
                  setting->key->help, setting->key->choices);
    }
    hf_buf_puts(&page, ".SH SEE ALSO\n.BR holdfast (1)\n");
    return page;
}

hf_status hf_manual_write(hf_call *call) {
    hf_arena *arena = &call->req->arena;
    hf_buf page = overview_page(arena);
    HF_CHECK(save(call, "holdfast.1", &page));
    hf_strings families = hf_command_words_after(arena, "");
    for (size_t i = 0; i < families.count; i++) {
        page = family_page(arena, families.items[i]);
        HF_CHECK(save(call, hf_format(arena, "holdfast-%s.1", families.items[i]), &page));
    }
    page = settings_page(arena);
    return save(call, "holdfast-settings.5", &page);
}
