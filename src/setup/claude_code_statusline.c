#include "setup/claude_code_statusline.h"

#include "base/file.h"
#include "setup/claude_code_settings.h"
#include "setup/program.h"
#include "setup/tracking.h"

#define KEY "statusLine"
#define SUBCOMMAND " statusline"
#define WRAP " --wrap "

enum {
    MAX_SETTINGS_BYTES = 16 << 20
};

/* Takes a word off `*rest`, as hf_shell_quoted() writes it or bare. NULL if a quote stays open. */
static const char *take_word(hf_arena *arena, hf_str *rest) {
    hf_buf word = {.arena = arena};
    bool is_quoted = false;
    size_t at = 0;
    for (; at < rest->len && (is_quoted || rest->ptr[at] != ' '); at++) {
        if (rest->ptr[at] == '\'')
            is_quoted = !is_quoted;
        else if (rest->ptr[at] == '\\' && !is_quoted && at + 1 < rest->len)
            hf_buf_putc(&word, rest->ptr[++at]);
        else
            hf_buf_putc(&word, rest->ptr[at]);
    }
    *rest = hf_str_from(*rest, at);
    return is_quoted ? NULL : hf_buf_text(&word);
}

/* Whether the entry is as init writes it. If so, `*wrapped` is the user's command or NULL. */
static bool is_ours(hf_arena *arena, const hf_json *entry, const char **wrapped) {
    hf_str rest = hf_str_of(hf_json_text(entry, "command"));
    *wrapped = NULL;
    if (!hf_program_is_ours(take_word(arena, &rest)))
        return false;
    if (!hf_str_starts(rest, SUBCOMMAND WRAP "'"))
        return hf_str_is(rest, SUBCOMMAND);
    rest = hf_str_from(rest, sizeof(SUBCOMMAND WRAP) - 1);
    *wrapped = take_word(arena, &rest);
    return *wrapped && rest.len == 0;
}

static bool runs_us(const hf_json *entry) {
    const char *command = hf_json_text(entry, "command");
    return hf_contains(command, HF_PROGRAM_NAME SUBCOMMAND) ||
           hf_contains(command, HF_PROGRAM_NAME "'" SUBCOMMAND) ||
           hf_contains(command, HF_PROGRAM_NAME "\"" SUBCOMMAND);
}

static void set_command(hf_setup *setup, const char *path, hf_json *entry, const char *wrapped) {
    hf_arena *arena = &setup->plan.req->arena;
    const char *program = hf_shell_quoted(arena, hf_setup_program_for(setup, path));
    hf_json_set_text(entry, "command",
                     hf_format(arena, "%s" SUBCOMMAND "%s%s", program, wrapped ? WRAP : "",
                               wrapped ? hf_shell_quoted(arena, wrapped) : ""));
}

/* The entry that a project gets from the team's settings or the user's. Ours would hide it. */
static hf_json *inherited_entry(hf_setup *setup) {
    hf_req *req = setup->plan.req;
    if (setup->scope == HF_SCOPE_USER)
        return NULL;
    const char *paths[] = {hf_project_file(&req->arena, &req->project, ".claude/settings.json"),
                           hf_claude_settings_path(req, HF_SCOPE_USER)};
    hf_json *entry = NULL;
    for (size_t i = 0; !entry && i < HF_COUNT(paths); i++) {
        hf_err ignored;
        const char *text =
            paths[i] ? hf_file_read_text(&req->arena, paths[i], MAX_SETTINGS_BYTES) : NULL;
        entry = hf_json_get(hf_json_parse(&req->arena, hf_str_of(text), &ignored), KEY);
    }
    return entry;
}

/* The copy keeps the inherited entry's other settings, such as its padding. */
static hf_json *add_entry(hf_plan *plan, hf_json *settings, hf_json *inherited) {
    hf_plan_note_added(plan, KEY, "entry");
    if (inherited) {
        hf_json_set(settings, KEY, inherited);
        return inherited;
    }
    hf_json *entry = hf_json_set_object(settings, KEY);
    hf_json_set_text(entry, "type", "command");
    return entry;
}

/* An entry that init added follows the one that it hides. */
static void renew(hf_setup *setup, const char *path, hf_json *settings, const char *wrapped) {
    hf_plan *plan = &setup->plan;
    if (hf_plan_take_added(plan, KEY).count > 0) {
        hf_plan_note_added(plan, KEY, "entry");
        const hf_json *inherited = hf_is_tracked(plan->req, path) ? NULL : inherited_entry(setup);
        const char *inner;
        if (is_ours(&plan->req->arena, inherited, &inner))
            wrapped = inner;
        else if (inherited && !runs_us(inherited))
            wrapped = hf_json_text(inherited, "command");
    }
    set_command(setup, path, hf_json_get(settings, KEY), wrapped);
}

hf_status hf_claude_statusline_install(hf_setup *setup, const char *path, hf_json *settings) {
    hf_plan *plan = &setup->plan;
    hf_json *own = hf_json_get(settings, KEY);
    const char *wrapped;
    if (is_ours(&plan->req->arena, own, &wrapped)) {
        renew(setup, path, settings, wrapped);
        return HF_OK;
    }
    hf_json *present = own ? own : inherited_entry(setup);
    if (runs_us(present) ||
        !setup->offer(setup->offer_context, "statusline",
                      present ? "Add holdfast's status line below yours?"
                              : "Show context use and the active task in a status line?"))
        return HF_OK;
    wrapped = hf_json_text(present, "command");
    if (present && !wrapped)
        return hf_fail(&plan->req->err, HF_ERR_INVALID,
                       "the setting " KEY " has no command to wrap; mend or remove it");
    if (present && !own && hf_is_tracked(plan->req, path))
        return hf_fail(&plan->req->err, HF_ERR_REFUSED,
                       "git tracks '%s', so your status line is not copied there; use --scope user",
                       path);
    hf_plan_take_added(plan, KEY);
    set_command(setup, path, own ? own : add_entry(plan, settings, present), wrapped);
    return HF_OK;
}

void hf_claude_statusline_uninstall(hf_plan *plan, hf_json *settings) {
    hf_json *entry = hf_json_get(settings, KEY);
    bool was_added = hf_plan_take_added(plan, KEY).count > 0;
    const char *wrapped;
    if (!is_ours(&plan->req->arena, entry, &wrapped))
        return;
    if (wrapped && !was_added)
        hf_json_set_text(entry, "command", wrapped);
    else
        json_object_object_del(settings, KEY);
}
