#include "setup/hook_file.h"

#include "code/shell.h"
#include "setup/program.h"

static const char PURPOSE[] = "hooks";

typedef struct {
    size_t count;
    const char *program; /* Of the last one. */
    const char *command;
    bool is_narrowed;
} found_hooks;

static const char *command_key(const hf_hook_file *file) {
    return hf_or(file->command_key, "command");
}

static const char *command_for(hf_arena *arena, const hf_hook_file *file, const char *program) {
    return hf_format(arena, "%s hook --host %s%s",
                     hf_equal(program, HF_PROGRAM_NAME) ? program : hf_shell_quoted(arena, program),
                     file->host, hf_or(file->suffix, ""));
}

/* The program of a command that is just holdfast's hook. One that does more is the user's own. */
static const char *program_of(hf_arena *arena, const hf_hook_file *file, const char *command) {
    if (!hf_contains(command, HF_PROGRAM_NAME))
        return NULL;
    hf_str text = hf_str_of(command);
    if (file->suffix && hf_str_ends(text, file->suffix))
        text.len -= hf_str_of(file->suffix).len;
    const hf_shell *shell = hf_shell_parse(arena, hf_str_copy(arena, text), "/");
    const hf_shell_command *only = shell->commands.count == 1 ? shell->commands.items : NULL;
    bool is_ours = only && hf_program_is_ours(only->spelled) && only->args.count > 0 &&
                   hf_equal(only->args.items[0], "hook");
    return is_ours ? only->spelled : NULL;
}

static void visit_list(hf_arena *arena, const hf_hook_file *file, hf_json *list, bool removes,
                       found_hooks *found) {
    for (size_t i = hf_json_count(list); i-- > 0;) {
        const hf_json *item = hf_json_at(list, i);
        hf_json *group = hf_json_get(item, "hooks");
        const char *command = hf_json_text(item, command_key(file));
        const char *program = program_of(arena, file, command);
        size_t earlier = found->count;
        if (program)
            *found = (found_hooks){earlier + 1, program, command, found->is_narrowed};
        visit_list(arena, file, group, removes, found);
        if (found->count == earlier)
            continue;
        found->is_narrowed |=
            !hf_str_among(hf_str_of(hf_or(hf_json_text(item, "matcher"), "*")), "* .*");
        if (removes && hf_json_count(group) == 0)
            json_object_array_del_idx(list, i, 1);
    }
}

static found_hooks find_hooks(hf_arena *arena, const hf_hook_file *file, hf_json *list) {
    found_hooks found = {0};
    visit_list(arena, file, list, false, &found);
    return found;
}

static void remove_hooks(hf_arena *arena, const hf_hook_file *file, hf_json *list) {
    visit_list(arena, file, list, true, &(found_hooks){0});
}

static hf_strings events_of(hf_arena *arena, const hf_hook_file *file) {
    return hf_strings_split(arena, hf_str_of(file->events), ' ');
}

hf_status hf_hook_file_install(hf_setup *setup, const hf_hook_file *file) {
    hf_plan *plan = &setup->plan;
    hf_arena *arena = &plan->req->arena;
    const char *path;
    const char *program;
    HF_CHECK(hf_setup_claim(setup, &file->place, &path, &program));
    hf_json *settings = hf_plan_json_as(plan, path, PURPOSE, file->dialect);
    if (settings && file->is_flat && !hf_json_get(settings, "version")) {
        hf_json_set_int(settings, "version", 1);
        hf_plan_note_added(plan, file->host, "version");
    }
    hf_json *hooks = hf_plan_member(plan, path, settings, "hooks", json_type_object);
    const char *command = command_for(arena, file, program);
    hf_strings events = events_of(arena, file);
    for (size_t i = 0; i < events.count; i++) {
        hf_json *list = hf_plan_member(plan, path, hooks, events.items[i], json_type_array);
        if (!list)
            return plan->req->err.status;
        found_hooks old = find_hooks(arena, file, list);
        if (old.count == 1 && hf_equal(old.command, command) && !old.is_narrowed)
            continue;
        remove_hooks(arena, file, list);
        hf_json *hook = hf_json_push_object(list);
        if (!file->is_flat)
            hook = hf_json_push_object(hf_json_set_array(hook, "hooks"));
        hf_json_set_text(hook, "type", "command");
        hf_json_set_text(hook, command_key(file), command);
    }
    return HF_OK;
}

hf_status hf_hook_file_uninstall(hf_setup *setup, const hf_hook_file *file) {
    hf_plan *plan = &setup->plan;
    const char *path = hf_place_path(plan->req, &file->place, setup->scope);
    if (!hf_plan_mentions_us(plan, path, PURPOSE))
        return hf_setup_unclaim(setup, &file->place);
    hf_json *settings = hf_plan_json_as(plan, path, PURPOSE, file->dialect);
    if (!settings)
        return plan->req->err.status;
    size_t others = 0;
    hf_json *hooks = hf_json_get(settings, "hooks");
    if (hf_json_is_object(hooks)) {
        json_object_object_foreach(hooks, event, list) {
            (void)event;
            remove_hooks(&plan->req->arena, file, list);
            others += hf_json_count(list);
        }
    }
    if (hf_plan_take_added(plan, file->host).count > 0 && others == 0)
        json_object_object_del(settings, "version");
    return hf_setup_unclaim(setup, &file->place);
}

static const char *try_hook(const hf_examination *exam, const hf_hook_file *file, const char *event,
                            found_hooks hooks) {
    if (hooks.count != 1)
        return hooks.count == 0 ? "not installed" : "installed more than once";
    if (hooks.is_narrowed)
        return "limited by a matcher";
    if (!hf_contains(hooks.command, file->host))
        return hf_format(&exam->report->req->arena, "run without --host %s", file->host);
    return hf_examination_run_hook(exam, hooks.program, event);
}

bool hf_hook_file_examine(hf_examination *exam, const hf_hook_file *file,
                          const hf_json **settings) {
    hf_plan reader = {.req = exam->report->req};
    hf_arena *arena = &reader.req->arena;
    *settings = NULL;
    exam->host = file->host;
    exam->path = hf_place_path(reader.req, &file->place, exam->scope);
    if (!hf_plan_mentions_us(&reader, exam->path, NULL))
        return false;
    const hf_json *document = hf_plan_json_as(&reader, exam->path, NULL, file->dialect);
    hf_strings events = events_of(arena, file);
    found_hooks *found = HF_NEW(arena, found_hooks, events.count);
    size_t total = 0;
    for (size_t i = 0; i < events.count; i++) {
        found[i] =
            find_hooks(arena, file, hf_json_get(hf_json_get(document, "hooks"), events.items[i]));
        total += found[i].count;
    }
    if (document && total == 0)
        return false;
    if (!hf_examination_begin(exam, document != NULL))
        return true;
    const char **problems = HF_NEW(arena, const char *, events.count);
    for (size_t i = 0; i < events.count; i++)
        problems[i] = try_hook(exam, file, events.items[i], found[i]);
    hf_examination_report_hooks(exam, events.items, problems, events.count);
    *settings = document;
    return true;
}
