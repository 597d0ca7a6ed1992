/* learn_tests.c: fixes from tests that turn green. */
#include "rules/bugs/learn.h"

#include "code/words.h"
#include "journal/failures.h"
#include "journal/ledger/ledger.h"
#include "journal/ledger/snapshot.h"

enum {
    RECENT_COMMANDS = 40,
    MAX_FILES = 3,
    MAX_FIX_LINES = 40
};

/* Code that is not written yet fails too, and writing it fixes no bug. */
static const char *const UNWRITTEN_SIGNS[] = {
    "ImportError",        "ModuleNotFoundError", "NotImplementedError", "SyntaxError",
    "cannot find symbol", "Cannot find module",  "undefined: ",         "not yet implemented"};

static bool is_failing_test(const hf_failure *failure) {
    const hf_entry *run = hf_failure_latest(failure);
    hf_str command = hf_str_of(run->signature);
    for (size_t i = 0; i < HF_COUNT(UNWRITTEN_SIGNS); i++)
        if (hf_contains(run->detail, UNWRITTEN_SIGNS[i]))
            return false;
    return failure->kind == HF_RUN_CHECK && hf_command_names_tests(command);
}

bool hf_command_names_tests(hf_str command) {
    return hf_str_find(command, "test") != HF_NOT_FOUND ||
           hf_str_find(command, "jest") != HF_NOT_FOUND ||
           hf_str_find(command, "mocha") != HF_NOT_FOUND;
}

static bool is_still_open(const hf_failures *open, const hf_failure *failure) {
    for (size_t i = 0; i < open->count; i++)
        if (open->items[i].attempts.items[0] == failure->attempts.items[0])
            return true;
    return false;
}

static bool is_tracing(hf_str line) {
    hf_str code = hf_str_trim(line);
    return code.len == 0 ||
           hf_code_word("tracing-calls", hf_str_slice(code, 0, hf_str_find(code, "(")));
}

/* Lines that only print were put there to find the bug, and will be taken out again. */
static void drop_tracing(hf_fixes *fixes) {
    size_t kept = 0;
    for (size_t i = 0; i < fixes->count; i++) {
        bool only_traces = hf_empty(fixes->items[i].removed);
        for (hf_str rest = hf_str_of(fixes->items[i].added), line; hf_str_next_line(&rest, &line);)
            only_traces &= is_tracing(line);
        if (!only_traces)
            fixes->items[kept++] = fixes->items[i];
    }
    fixes->count = kept;
}

static void record(hf_req *req, hf_db *db, const hf_ledger *edited, const hf_failure *failure) {
    hf_fixes fixes = {0};
    size_t files = 0;
    for (size_t i = 0; i < edited->count; i++) {
        const hf_seen *seen = &edited->items[i];
        const char *path = hf_project_relative(&req->arena, &req->project, seen->path);
        hf_str before = hf_snapshot_load(req, seen->unproven);
        if (path && before.len > 0 && hf_path_is_product_code(path) && ++files <= MAX_FILES)
            hf_fixes_add_changes(req, &fixes, path, before,
                                 hf_snapshot_load(req, hf_seen_last(seen)->snapshot));
    }
    drop_tracing(&fixes);
    if (fixes.count == 0 || files > MAX_FILES || hf_fixes_line_count(&fixes) > MAX_FIX_LINES)
        return;
    const hf_entry *run = failure->attempts.items[0];
    hf_bug bug = {.story = hf_format(&req->arena, "`%.200s` failed: %s", run->subject,
                                     hf_or(run->detail, "")),
                  .source = "test",
                  .origin = HF_ORIGIN_TOOL,
                  .at_ms = req->now_ms};
    hf_fixes_save(req, db, &bug, &fixes);
}

void hf_bugs_learn_from_tests(hf_req *req, hf_db *db) {
    hf_ledger edited = hf_ledger_list_unproven(req, db);
    if (edited.count == 0 || !hf_config_bool(&req->config, "bugs.learn"))
        return;
    hf_entries runs = hf_journal_list(req, db,
                                      (hf_entry_filter){.session = req->session,
                                                        .agent = req->agent,
                                                        .kind = HF_ENTRY_COMMAND,
                                                        .limit = RECENT_COMMANDS});
    hf_failures open = hf_failures_open(&req->arena, &runs);
    runs.count -= runs.count > 0;
    hf_failures earlier = hf_failures_open(&req->arena, &runs);
    bool is_fix_under_way = false;
    for (size_t i = earlier.count; i-- > 0;) {
        if (!is_failing_test(&earlier.items[i]))
            continue;
        is_fix_under_way = is_still_open(&open, &earlier.items[i]);
        if (!is_fix_under_way)
            record(req, db, &edited, &earlier.items[i]);
        break;
    }
    for (size_t i = 0; !is_fix_under_way && i < edited.count; i++) {
        edited.items[i].unproven = 0;
        hf_ledger_save(req, db, &edited.items[i]);
    }
}
