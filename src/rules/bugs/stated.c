/* stated.c: finding the lines of a fix that somebody tells of. */
#include "rules/bugs/learn.h"

#include "code/anchors/tie.h"

enum {
    MAX_UNNAMED_LINES = 200
};

static bool lies_within(hf_arena *arena, const hf_fix *fix, const hf_tie *tie) {
    if (hf_ends(tie->path, "/"))
        return hf_starts(fix->path, tie->path);
    return hf_equal(fix->path, tie->path) &&
           (hf_empty(tie->symbol) || hf_equal(fix->symbol, tie->symbol) ||
            hf_starts(fix->symbol, hf_format(arena, "%s.", tie->symbol)));
}

static void add_places_within(hf_arena *arena, hf_fixes *chosen, const hf_fixes *changes,
                              const hf_tie *tie) {
    for (size_t i = 0; i < changes->count; i++)
        if (lies_within(arena, &changes->items[i], tie))
            *HF_PUSH(arena, chosen) = changes->items[i];
}

/* An agent may tell of a fix before or just after committing it. */
hf_status hf_fixes_stated(hf_req *req, hf_strings about, const char *commit, hf_fixes *chosen) {
    hf_fixes changes = hf_fixes_from_git(req, commit ? "show" : "diff", hf_or(commit, "HEAD"));
    hf_fixes committed = {0};
    if (!commit)
        committed = hf_fixes_from_git(req, "show", "HEAD");
    if (about.count == 0)
        *chosen = changes.count > 0 ? changes : committed;
    if (about.count == 0 && hf_fixes_line_count(chosen) > MAX_UNNAMED_LINES)
        return hf_fail(&req->err, HF_ERR_INVALID,
                       "over %d lines have changed; say where the fix is with --about PATH:SYMBOL",
                       MAX_UNNAMED_LINES);
    for (size_t i = 0; i < about.count; i++) {
        hf_tie tie;
        HF_CHECK(hf_tie_parse(req, about.items[i], &tie));
        size_t before = chosen->count;
        add_places_within(&req->arena, chosen, &changes, &tie);
        if (chosen->count == before)
            add_places_within(&req->arena, chosen, &committed, &tie);
        if (chosen->count == before && !hf_ends(tie.path, "/"))
            *HF_PUSH(&req->arena, chosen) = (hf_fix){.path = tie.path,
                                                     .symbol = tie.symbol,
                                                     .above = "",
                                                     .removed = "",
                                                     .added = "",
                                                     .below = ""};
    }
    if (chosen->count == 0)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                       "found no changed code; say where the fix is with --about PATH:SYMBOL");
    return HF_OK;
}

void hf_bugs_learn_from_memory(hf_req *req, hf_db *db, const char *text, hf_strings about) {
    hf_bug bug = {.story = text, .source = "stated", .origin = req->origin, .at_ms = req->now_ms};
    hf_fixes fixes = {0};
    if (about.count > 0 && hf_fixes_stated(req, about, NULL, &fixes) == HF_OK)
        hf_fixes_save(req, db, &bug, &fixes);
}
