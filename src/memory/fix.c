#include "memory/fix.h"

#include "base/text.h"
#include "journal/failures.h"
#include "memory/capture.h"

enum {
    RECENT_COMMANDS = 12,
    MAX_FILES = 3, /* With more, nobody can say what the fix was. */
    MAX_COMMAND_BYTES = 100,
    MAX_ERROR_BYTES = 200
};

static bool is_still_open(const hf_failures *open, const hf_failure *failure) {
    for (size_t i = 0; i < open->count; i++)
        if (open->items[i].attempts.items[0]->id == failure->attempts.items[0]->id)
            return true;
    return false;
}

/* The last failing run of what the latest command has just shown to pass. */
static const hf_entry *mended_run(hf_arena *arena, hf_entries commands) {
    hf_failures after = hf_failures_open(arena, &commands);
    commands.count--;
    hf_failures before = hf_failures_open(arena, &commands);
    for (size_t i = before.count; i-- > 0;)
        if (before.items[i].kind != HF_RUN_PROBE && !is_still_open(&after, &before.items[i]))
            return hf_failure_latest(&before.items[i]);
    return NULL;
}

static const char *quoted_command(hf_arena *arena, const hf_entry *entry) {
    return hf_format(arena, "`%s`",
                     hf_text_one_line(arena, hf_str_of(entry->subject), MAX_COMMAND_BYTES));
}

static const char *remedy_after(hf_req *req, hf_db *db, const hf_entry *failed,
                                const hf_entries *commands) {
    hf_arena *arena = &req->arena;
    hf_entries edits = hf_journal_list(req, db,
                                       (hf_entry_filter){.session = req->session,
                                                         .agent = req->agent,
                                                         .kind = HF_ENTRY_EDIT,
                                                         .after_id = failed->id,
                                                         .without_detail = true});
    hf_strings files = {0};
    for (size_t i = 0; i < edits.count && files.count <= MAX_FILES; i++)
        hf_strings_add_unique(arena, &files, edits.items[i].subject);
    hf_strings steps = {0};
    if (files.count > 0)
        hf_strings_add(arena, &steps,
                       hf_format(arena, "changing %s", hf_strings_join(arena, &files, ", ")));
    for (size_t i = 0; i + 1 < commands->count; i++) {
        const hf_entry *command = &commands->items[i];
        if (command->id > failed->id && command->status == 0 &&
            hf_capture_is_remedy(arena, command->subject))
            hf_strings_add(arena, &steps,
                           hf_format(arena, "running %s", quoted_command(arena, command)));
    }
    return steps.count > 0 && files.count <= MAX_FILES ? hf_strings_join(arena, &steps, " and ")
                                                       : NULL;
}

const char *hf_fix_describe(hf_req *req, hf_db *db) {
    hf_arena *arena = &req->arena;
    if (!hf_journal_failed_lately(req, db, RECENT_COMMANDS))
        return NULL;
    hf_entries commands = hf_journal_list(req, db,
                                          (hf_entry_filter){.session = req->session,
                                                            .agent = req->agent,
                                                            .kind = HF_ENTRY_COMMAND,
                                                            .limit = RECENT_COMMANDS});
    if (commands.count == 0 || commands.items[commands.count - 1].status != 0)
        return NULL;
    const hf_entry *failed = mended_run(arena, commands);
    const char *remedy =
        failed && !hf_empty(failed->detail) ? remedy_after(req, db, failed, &commands) : NULL;
    if (!remedy)
        return NULL;
    return hf_format(arena, "%s failed with \"%s\", and passed after %s.",
                     quoted_command(arena, failed),
                     hf_text_one_line(arena, hf_str_of(failed->detail), MAX_ERROR_BYTES), remedy);
}
