#include "journal/failures.h"

#include "base/path.h"
#include "base/text.h"
#include "journal/outcome.h"
#include "scan/redact.h"

#include <string.h>

enum {
    MAX_WORD_BYTES = 200,
    MAX_WORDS = 24,
    MAX_LINES = 12,
    MAX_OPEN = 40
};

/* A signature's line is tab-separated: one of these marks, the folder, the program, its words. */
static const char MARKS[] = {[HF_RUN_CHECK] = 'c', [HF_RUN_WORK] = 'w', [HF_RUN_PROBE] = 'p'};

static const char PROBES[] = "ls cat head tail grep egrep rg find fd which type command test [ [[ "
                             "diff cmp stat file wc cd pwd echo printf true sort uniq cut tee "
                             "sed awk jq tr tree pgrep lsof sleep export source . set";
static const char FILTER_FLAGS[] = "--grep --filter --tests --testNamePattern --test-name-pattern "
                                   "-run -Dtest --package --project";
static const char EMPTY_WORDS[] = "run . ./ ./... ...";
static const char TEST_WORDS[] =
    "test pytest py.test jest vitest mocha rspec phpunit ctest unittest";

static hf_run_kind kind_of(const hf_shell_command *command) {
    if (hf_command_is_check(command))
        return HF_RUN_CHECK;
    return hf_str_among(hf_str_of(command->program), PROBES) ? HF_RUN_PROBE : HF_RUN_WORK;
}

/* The part of an argument that says what is run; empty for one that only says how. */
static hf_str telling_part(const char *arg) {
    hf_str word = hf_str_of(arg);
    hf_str flag;
    int64_t number;
    if (arg[0] == '-')
        return hf_str_next(&word, '=', &flag) && hf_str_among(flag, FILTER_FLAGS) ? word
                                                                                  : hf_str_of("");
    if (hf_str_among(word, EMPTY_WORDS) || hf_str_to_int(word, &number))
        return hf_str_of("");
    word = hf_str_from(word, hf_str_starts(word, "./") ? 2 : 0);
    return hf_str_slice(word, 0, word.len - (word.len > 1 && hf_str_ends(word, "/")));
}

static const char *signature_line(hf_arena *arena, const hf_shell_command *command,
                                  const char *redacted, const char *root) {
    const char *dir = command->cwd ? hf_path_within(root, command->cwd) : "";
    hf_buf line = {.arena = arena};
    hf_buf_printf(&line, "%c\t%s\t%s", MARKS[kind_of(command)], dir ? dir : command->cwd,
                  command->program);
    for (size_t i = 0; i < HF_MIN(command->args.count, MAX_WORDS); i++) {
        hf_str word = telling_part(command->args.items[i]);
        /* Without the flag before it, a secret could no longer be told from a name. */
        if (word.len > 0 && word.len <= MAX_WORD_BYTES &&
            hf_contains(redacted, hf_str_copy(arena, word)))
            hf_buf_printf(&line, "\t%s", hf_text_one_line(arena, word, MAX_WORD_BYTES));
    }
    return hf_buf_text(&line);
}

const char *hf_command_signature(hf_arena *arena, const hf_shell *shell, const char *text,
                                 const char *root) {
    const char *redacted = hf_redact(arena, text);
    hf_run_kind main_kind = HF_RUN_PROBE;
    for (size_t i = 0; i < shell->commands.count; i++)
        main_kind = HF_MIN(main_kind, kind_of(&shell->commands.items[i]));
    hf_strings lines = {0};
    for (size_t i = 0; i < shell->commands.count && lines.count < MAX_LINES; i++)
        if (kind_of(&shell->commands.items[i]) == main_kind)
            hf_strings_add_unique(arena, &lines,
                                  signature_line(arena, &shell->commands.items[i], redacted, root));
    return hf_strings_join(arena, &lines, "\n");
}

/* `tests` holds `tests/a.py`, which holds `tests/a.py::test_b`. */
static bool is_within_any(hf_str words, hf_str wider) {
    for (hf_str word; hf_str_next(&words, '\t', &word);) {
        hf_str rest = hf_str_from(word, wider.len);
        if (hf_str_equal(hf_str_slice(word, 0, wider.len), wider) &&
            (rest.len == 0 || rest.ptr[0] == '/' || hf_str_starts(rest, "::")))
            return true;
    }
    return false;
}

/* Tests run with fewer or wider selectors include those run with more. */
static bool proves(hf_str passed, hf_str failed) {
    if (hf_str_equal(passed, failed))
        return true;
    hf_str field = {0};
    for (int i = 0; i < 3; i++) {
        hf_str other;
        if (!hf_str_next(&passed, '\t', &field) || !hf_str_next(&failed, '\t', &other) ||
            !hf_str_equal(field, other))
            return false;
    }
    bool runs_tests = hf_str_among(field, TEST_WORDS);
    bool selects = false;
    for (hf_str word; hf_str_next(&passed, '\t', &word);) {
        if (!is_within_any(failed, word))
            return false;
        runs_tests |= hf_str_among(word, TEST_WORDS);
        selects |= !hf_str_among(word, TEST_WORDS);
    }
    /* Of several selectors that failed together, a run of just one proves too little. */
    size_t paths = 0;
    for (hf_str word; selects && hf_str_next(&failed, '\t', &word);)
        paths += hf_str_find(word, "/") != HF_NOT_FOUND || hf_str_find(word, ".") != HF_NOT_FOUND;
    return runs_tests && paths <= 1;
}

const hf_entry *hf_failure_latest(const hf_failure *failure) {
    return failure->attempts.items[failure->attempts.count - 1];
}

static const char *signature_of(const hf_entry *entry) {
    return hf_or(entry->signature, hf_or(entry->subject, "?"));
}

static void remove_at(hf_failures *open, size_t index) {
    open->count--;
    memmove(&open->items[index], &open->items[index + 1],
            (open->count - index) * sizeof *open->items);
}

static void note_success(hf_failures *open, const hf_entry *entry) {
    for (size_t i = open->count; i-- > 0;) {
        hf_strings *unproven = &open->items[i].unproven;
        for (hf_str rest = hf_str_of(signature_of(entry)), line; hf_str_next_line(&rest, &line);)
            for (size_t j = unproven->count; j-- > 0;)
                if (proves(line, hf_str_of(unproven->items[j])))
                    unproven->items[j] = unproven->items[--unproven->count];
        if (unproven->count == 0)
            remove_at(open, i);
    }
}

static void make_room(hf_failures *open) {
    size_t least = 0;
    for (size_t i = 1; i < open->count; i++)
        if (open->items[i].kind > open->items[least].kind)
            least = i;
    remove_at(open, least);
}

static void note_failure(hf_arena *arena, hf_failures *open, const hf_entry *entry) {
    const char *signature = signature_of(entry);
    hf_failure failure = {.kind = HF_RUN_WORK};
    for (size_t kind = 0; kind < HF_COUNT(MARKS); kind++)
        if (signature[0] == MARKS[kind] && signature[1] == '\t')
            failure.kind = (hf_run_kind)kind;
    /* A search that finds nothing exits 1 in silence. */
    if (failure.kind == HF_RUN_PROBE && hf_empty(entry->detail))
        return;
    for (size_t i = open->count; i-- > 0;) {
        if (hf_equal(signature_of(hf_failure_latest(&open->items[i])), signature)) {
            failure = open->items[i];
            remove_at(open, i);
        }
    }
    failure.unproven = hf_strings_split(arena, hf_str_of(signature), '\n');
    *HF_PUSH(arena, &failure.attempts) = entry;
    if (open->count == MAX_OPEN)
        make_room(open);
    *HF_PUSH(arena, open) = failure;
}

hf_failures hf_failures_open(hf_arena *arena, const hf_entries *entries) {
    hf_failures open = {0};
    for (size_t i = 0; i < entries->count; i++) {
        const hf_entry *entry = &entries->items[i];
        if (!hf_equal(entry->kind, HF_ENTRY_COMMAND))
            continue;
        if (entry->status == 0)
            note_success(&open, entry);
        else
            note_failure(arena, &open, entry);
    }
    return open;
}
