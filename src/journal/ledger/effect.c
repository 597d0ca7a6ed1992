#include "journal/ledger/effect.h"

#include "base/file.h"

#include <string.h>

static const char HARMLESS[] =
    "ls cat nl bat batcat less more head tail grep egrep fgrep rg ag fd which type test [ [[ diff "
    "cmp stat file wc cd pushd popd pwd echo printf true false : uniq cut tr tree pgrep ps lsof "
    "sleep export set date du df env jq mkdir chmod basename dirname realpath holdfast kill";
static const char FILE_TOOLS[] = "sed gsed sort tee touch rm mv cp ln curl wget find";
static const char TEST_RUNNERS[] = "pytest py.test unittest jest vitest mocha ctest mypy flake8";
static const char TEST_DRIVERS[] = "python python3 go cargo";
static const char REWRITE_FLAGS[] = "-u --update -update --updateSnapshot --snapshot-update --fix";
static const char SERVER_WORDS[] =
    "serve server runserver start dev uvicorn gunicorn http.server flask up";

static const char GIT_HARMLESS[] = "status diff log show blame grep branch tag fetch push add "
                                   "remote config ls-files rev-parse describe shortlog worktree";
static const char GIT_INCOMING[] = "pull merge rebase cherry-pick am";

static const char WRITING_VERBS[] = "replace edit write fix rename apply";
static const char READING_VERBS[] = "get read list search find query fetch view show holdfast";

static bool is_among(const char *word, const char *words) {
    return hf_str_among(hf_str_of(word), words);
}

static bool has_argument_among(const hf_shell_command *command, const char *words) {
    for (size_t i = 0; i < command->args.count; i++)
        if (is_among(command->args.items[i], words))
            return true;
    return false;
}

static hf_effect effect_of_git(hf_arena *arena, const hf_shell_command *command) {
    hf_strings operands = hf_shell_operands(arena, command);
    const char *action = operands.count > 0 ? operands.items[0] : "status";
    const char *last = operands.count > 1 ? operands.items[operands.count - 1] : NULL;
    if (is_among(action, GIT_HARMLESS))
        return HF_EFFECT_NONE;
    if (is_among(action, GIT_INCOMING))
        return has_argument_among(command, "--abort") ? HF_EFFECT_ANY : HF_EFFECT_INCOMING;
    if (hf_equal(action, "reset") && (hf_contains(last, "origin/") || hf_starts(last, "@{u")))
        return HF_EFFECT_BRANCH;
    if (!is_among(action, "checkout switch bisect") || has_argument_among(command, "--") ||
        (has_argument_among(command, "-b -c") && operands.count <= 2))
        return HF_EFFECT_ANY;
    const char *path = last ? hf_shell_path(arena, command, last) : NULL;
    return path && hf_file_exists(path) ? HF_EFFECT_ANY : HF_EFFECT_BRANCH;
}

static bool only_tests(const hf_shell_command *command) {
    const hf_strings *args = &command->args;
    size_t first = args->count > 1 && hf_equal(args->items[0], "-m");
    const char *action = args->count > 0 ? args->items[first] : "";
    return !has_argument_among(command, REWRITE_FLAGS) &&
           (is_among(command->program, TEST_RUNNERS) ||
            (is_among(command->program, TEST_DRIVERS) &&
             (hf_equal(action, "test") || is_among(action, TEST_RUNNERS))));
}

static hf_effect effect_of_command(hf_arena *arena, const hf_shell_command *command) {
    /* A project's own `./test` or `scripts/find` may do anything. */
    if (hf_contains(command->spelled, "/") && !hf_contains(command->spelled, "bin/"))
        return HF_EFFECT_ANY;
    if (is_among(command->program, HARMLESS) || only_tests(command))
        return HF_EFFECT_NONE;
    if (hf_equal(command->program, "git"))
        return effect_of_git(arena, command);
    if (hf_equal(command->program, "gh") && has_argument_among(command, "checkout"))
        return HF_EFFECT_BRANCH;
    if (hf_equal(command->program, "find"))
        return has_argument_among(command, "-delete") ? HF_EFFECT_ANY : HF_EFFECT_NONE;
    return is_among(command->program, FILE_TOOLS) ? HF_EFFECT_NAMED : HF_EFFECT_ANY;
}

static bool starts_server(const hf_shell *shell) {
    for (size_t i = 0; i < shell->commands.count; i++)
        if (is_among(shell->commands.items[i].program, SERVER_WORDS) ||
            has_argument_among(&shell->commands.items[i], SERVER_WORDS))
            return true;
    return false;
}

static bool outlives_call(const hf_tool *tool) {
    for (const char *at = strchr(tool->command, '&'); at; at = strchr(at + 1, '&'))
        if (at > tool->command && at[-1] == ' ' && (!at[1] || hf_is_space(at[1])) &&
            !hf_contains(tool->command, "<<") && !hf_contains(at, "wait"))
            return true;
    return tool->in_background;
}

static hf_effect effect_of_line(hf_arena *arena, const hf_tool *tool, const hf_shell *shell) {
    hf_effect effect = shell->has_errors || shell->is_cut_short ? HF_EFFECT_ANY : HF_EFFECT_NONE;
    for (size_t i = 0; i < shell->commands.count; i++)
        effect = HF_MAX(effect, effect_of_command(arena, &shell->commands.items[i]));
    for (size_t i = 0; i < shell->files.count; i++)
        if (shell->files.items[i].access != HF_ACCESS_READ)
            effect = HF_MAX(effect, HF_EFFECT_NAMED);
    bool may_write = effect == HF_EFFECT_NAMED || strchr(tool->command, '>');
    bool has_unknown_names = strpbrk(tool->command, "$`*?{") || shell->wrapping.count > 0;
    if (may_write && has_unknown_names)
        effect = HF_MAX(effect, HF_EFFECT_ANY);
    if (effect == HF_EFFECT_ANY && outlives_call(tool) && !starts_server(shell))
        return HF_EFFECT_LASTING;
    return effect;
}

hf_effect hf_effect_of(hf_arena *arena, hf_event *event) {
    const hf_shell *shell = hf_event_shell(arena, event);
    if (shell)
        return effect_of_line(arena, &event->tool, shell);
    hf_effect effect = HF_EFFECT_ANY;
    for (hf_str rest = hf_str_of(event->tool.name), word; hf_str_next(&rest, '_', &word);) {
        if (hf_str_among(word, WRITING_VERBS))
            return HF_EFFECT_ANY;
        if (hf_str_among(word, READING_VERBS))
            effect = HF_EFFECT_NONE;
    }
    return effect;
}
