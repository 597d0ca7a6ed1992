/* scripts.c: commands that run a package script, a make or just target, or a file that is gone. */
#include "lint/checks.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "code/shell.h"
#include "lint/tree.h"

#include <string.h>

/* The names from all of a runner's files: a command seldom says in which folder it is run. */
typedef struct {
    const char *file; /* What its files are called; NULL if the project has none. */
    hf_strings names;
    bool is_open_ended; /* Some of its names are computed. */
} runner;

typedef struct {
    bool is_read;
    runner package;
    runner make;
    runner just;
} runners;

static void read_package(hf_arena *arena, runner *to, const char *text) {
    hf_err ignored;
    hf_json *package = hf_json_parse(arena, hf_str_of(text), &ignored);
    hf_json *scripts = hf_json_get(package, "scripts");
    to->file = "package.json";
    to->is_open_ended |= !package;
    if (!hf_json_is_object(scripts))
        return;
    json_object_object_foreach(scripts, name, value) {
        if (value)
            hf_strings_add(arena, &to->names, name);
    }
}

static void read_targets(hf_lint *lint, runner *to, const char *file, const char *text) {
    hf_arena *arena = &lint->req->arena;
    to->file = file;
    to->is_open_ended |= !text || hf_lint_matches(lint, "computed-target", text);
    hf_regex_match match = {0};
    while (text && hf_regex_find(hf_lint_pattern(lint, "target"), hf_str_of(text), match.end,
                                 &match) == HF_REGEX_HIT)
        for (hf_str rest = match.groups[1], name; hf_str_next(&rest, ' ', &name);)
            hf_strings_add(arena, &to->names, hf_str_copy(arena, name));
}

static const runners *runners_of(hf_lint *lint) {
    static const char OWNER = 0;
    hf_req *req = lint->req;
    runners *all = hf_req_cache(req, &OWNER, sizeof *all);
    const hf_strings *files = hf_tree_files(req);
    for (size_t i = 0; i < files->count && !all->is_read; i++) {
        const char *path = files->items[i];
        hf_str name = hf_str_of(hf_path_name(path));
        if (hf_str_is(name, "package.json"))
            read_package(&req->arena, &all->package, hf_tree_read(req, &req->arena, path));
        else if (hf_str_among(name, "Makefile makefile GNUmakefile") || hf_ends(path, ".mk"))
            read_targets(lint, &all->make, "Makefile", hf_tree_read(req, &req->arena, path));
        else if (hf_str_among(name, "justfile Justfile .justfile") || hf_ends(path, ".just"))
            read_targets(lint, &all->just, "justfile", hf_tree_read(req, &req->arena, path));
    }
    all->is_read = true;
    return all;
}

static const char *missing_name(hf_lint *lint, const runner *known, const char *name) {
    hf_arena *arena = &lint->req->arena;
    if (!known->file || known->is_open_ended || !hf_lint_matches(lint, "script-name", name) ||
        hf_strings_contain(&known->names, name) || hf_tree_has(lint->req, name))
        return NULL;
    const char *nearest = hf_text_nearest(name, &known->names);
    return hf_format(arena, "no %s defines `%s`%s", known->file, name,
                     nearest ? hf_format(arena, "; is it now `%s`?", nearest) : "");
}

static const char *missing_file(hf_lint *lint, const hf_shell_command *command, const char *word) {
    hf_req *req = lint->req;
    const char *path = hf_shell_path(&req->arena, command, word);
    const char *name = word + (hf_starts(word, "./") ? 2 : 0);
    if (!path || !hf_path_within(req->project.root, path) ||
        !hf_lint_matches(lint, "script-file", word) || hf_lint_matches(lint, "placeholder", word) ||
        hf_file_exists(path) || hf_tree_has(req, name) || hf_tree_ignores(req, path))
        return NULL;
    return hf_format(&req->arena, "`%s` does not exist", name);
}

/* What is wrong with the command, or NULL. */
static const char *fault_of(hf_lint *lint, const hf_shell_command *command) {
    hf_str program = hf_str_of(command->program);
    hf_strings operands = hf_shell_operands(&lint->req->arena, command);
    const char *first = operands.count > 0 ? operands.items[0] : "";
    const char *second = operands.count > 1 ? operands.items[1] : "";
    if (command->is_remote)
        return NULL;
    if (hf_str_among(program, "npm pnpm yarn bun")) {
        /* Without "run" it may be a built-in command or a program, unless its name tells. */
        if (hf_equal(first, "run"))
            return missing_name(lint, &runners_of(lint)->package, second);
        bool is_script = hf_lint_matches(lint, "usual-script", first) && !hf_str_is(program, "bun");
        return is_script ? missing_name(lint, &runners_of(lint)->package, first) : NULL;
    }
    if (hf_str_is(program, "make"))
        return missing_name(lint, &runners_of(lint)->make, first);
    if (hf_str_is(program, "just"))
        return missing_name(lint, &runners_of(lint)->just, first);
    bool interprets = hf_lint_matches(lint, "interpreter", command->program);
    return missing_file(lint, command, interprets ? first : hf_or(command->spelled, ""));
}

static void check_line(hf_lint *lint, const hf_document *document, const hf_passage *passage,
                       hf_str line) {
    hf_arena *arena = &lint->req->arena;
    line = hf_str_trim(line);
    line = hf_str_from(line, hf_str_starts(line, "$ ") ? 2 : 0);
    if (!hf_regex_test(hf_lint_pattern(lint, "command"), line))
        return;
    const hf_shell *shell =
        hf_shell_parse(arena, hf_str_copy(arena, line), hf_path_parent(arena, document->path));
    for (size_t i = 0; i < shell->commands.count && !shell->has_errors; i++) {
        const char *fault = fault_of(lint, &shell->commands.items[i]);
        /* In a block, "# create the tables" tells what the command does. */
        if (fault && (passage->kind == HF_PASSAGE_SHELL ||
                      !hf_lint_is_hypothetical(lint, passage, line.ptr)))
            hf_lint_report(lint, document, hf_passage_line(passage, line.ptr),
                           HF_LINT_MISSING_SCRIPT, "%s", fault);
    }
}

void hf_lint_check_scripts(hf_lint *lint, const hf_document *document) {
    for (size_t i = 0; i < document->passages.count; i++) {
        const hf_passage *passage = &document->passages.items[i];
        hf_str rest = hf_str_of(passage->text);
        hf_str line;
        while (passage->kind == HF_PASSAGE_SHELL && hf_str_next_line(&rest, &line))
            check_line(lint, document, passage, line);
        while (passage->kind < HF_PASSAGE_SHELL && hf_next_code_span(&rest, &line))
            check_line(lint, document, passage, line);
    }
}
