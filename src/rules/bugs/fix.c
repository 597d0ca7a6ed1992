#include "rules/bugs/fix.h"

#include "base/id.h"
#include "base/path.h"
#include "base/text.h"
#include "code/locate.h"
#include "code/meaning.h"
#include "journal/ledger/snapshot.h"
#include "scan/redact.h"
#include "store/audit.h"

#include <string.h>

enum {
    MAX_STORY_BYTES = 600,
    MAX_PLACE_BYTES = 8000
};

static hf_str gist_of(hf_arena *arena, const char *text) {
    hf_lines lines = hf_lines_of(arena, hf_str_of(text));
    return hf_lines_gist(arena, &lines, (hf_span){1, (int)lines.count});
}

hf_haystack hf_haystack_of(hf_arena *arena, hf_str text) {
    hf_haystack haystack = {.arena = arena, .gist = {.arena = arena}};
    hf_lines lines = hf_lines_of(arena, text);
    for (int line = 1; line <= (int)lines.count; line++) {
        hf_buf_add(&haystack.gist, hf_lines_gist(arena, &lines, (hf_span){line, line}));
        *HF_PUSH(arena, &haystack.line_ends) = haystack.gist.len;
    }
    return haystack;
}

size_t hf_haystack_count(const hf_haystack *haystack, const char *lines, hf_span *last) {
    hf_str needle = gist_of(haystack->arena, lines);
    const size_t *ends = haystack->line_ends.items;
    size_t count = 0;
    for (size_t first = 0; needle.len > 0 && first < haystack->line_ends.count; first++) {
        size_t start = first > 0 ? ends[first - 1] : 0;
        if (ends[first] == start ||
            !hf_str_equal(hf_str_slice(hf_buf_str(&haystack->gist), start, start + needle.len),
                          needle))
            continue;
        size_t final = first;
        while (ends[final] < start + needle.len)
            final++;
        count += ends[final] == start + needle.len;
        if (last && ends[final] == start + needle.len)
            *last = (hf_span){(int)first + 1, (int) final + 1};
    }
    return count;
}

hf_span hf_fix_find(const hf_fix *fix, const hf_haystack *haystack) {
    hf_span lines = {0};
    const char *in_context =
        hf_format(haystack->arena, "%s%s%s", fix->above, fix->added, fix->below);
    if (hf_haystack_count(haystack, in_context, &lines) == 1) {
        int first = lines.first + (int)hf_lines_of(haystack->arena, hf_str_of(fix->above)).count;
        int last = lines.last - (int)hf_lines_of(haystack->arena, hf_str_of(fix->below)).count;
        return first <= last ? (hf_span){first, last} : lines;
    }
    return hf_haystack_count(haystack, fix->added, &lines) == 1 ? lines : (hf_span){0};
}

static const char *lines_copy(hf_arena *arena, hf_str text, hf_span span) {
    hf_str lines = hf_lines_text(text, span);
    return hf_format(arena, "%.*s%s", HF_STR_ARG(lines),
                     lines.len == 0 || hf_str_ends(lines, "\n") ? "" : "\n");
}

/* The lines from `line` on, in the direction of `step`, up to the first that says something. */
static const char *context_from(hf_arena *arena, hf_str text, const hf_lines *lines, int line,
                                int step) {
    int end = line;
    while (end >= 1 && end <= (int)lines->count &&
           hf_line_gist(arena, lines->items[end - 1]).len == 0)
        end += step;
    if (end < 1 || end > (int)lines->count)
        return "";
    return lines_copy(arena, text, (hf_span){HF_MIN(line, end), HF_MAX(line, end)});
}

static bool is_only_import(const hf_source *source, hf_span lines) {
    for (size_t i = 0; i < source->imports.count; i++)
        if (hf_span_meets((hf_span){source->imports.items[i].line, source->imports.items[i].line},
                          lines))
            return true;
    return false;
}

/* Sets the symbol, and returns whether the place is worth guarding. */
static bool place_in_file(hf_req *req, hf_fix *fix, const hf_haystack *present) {
    hf_span lines = hf_fix_find(fix, present);
    const hf_source *source = lines.first ? hf_locate_source(req, fix->path) : NULL;
    if (!source)
        return false;
    const hf_symbol *symbol = hf_source_symbol_on(source, lines.first);
    fix->symbol = symbol ? symbol->qualified : "";
    if (!symbol || hf_symbol_is_type(symbol))
        symbol = hf_source_symbol_on(source, lines.last);
    if (!symbol)
        return !is_only_import(source, lines);
    bool only_adds = gist_of(&req->arena, fix->removed).len == 0;
    return !(only_adds && lines.first <= symbol->line && symbol->line <= lines.last);
}

void hf_fixes_add_changes(hf_req *req, hf_fixes *fixes, const char *path, hf_str before,
                          hf_str after) {
    hf_arena *arena = &req->arena;
    hf_str now = hf_locate_text(req, path);
    if (!now.ptr || now.len > HF_SOURCE_MAX_BYTES)
        return;
    hf_haystack present = hf_haystack_of(arena, hf_snapshot_form(arena, now));
    before = hf_snapshot_form(arena, before);
    after = hf_snapshot_form(arena, after);
    hf_diff diff = hf_diff_texts(arena, before, after);
    for (size_t i = 0; i < diff.hunks.count; i++) {
        hf_hunk hunk = diff.hunks.items[i];
        hf_fix fix = {.path = path,
                      .above = context_from(arena, after, &diff.after, hunk.after.first - 1, -1),
                      .removed = lines_copy(arena, before, hunk.before),
                      .added = lines_copy(arena, after, hunk.after),
                      .below = context_from(arena, after, &diff.after, hunk.after.last + 1, 1)};
        if (strlen(fix.removed) + strlen(fix.added) <= MAX_PLACE_BYTES &&
            !hf_str_equal(gist_of(arena, fix.removed), gist_of(arena, fix.added)) &&
            place_in_file(req, &fix, &present))
            *HF_PUSH(arena, fixes) = fix;
    }
}

size_t hf_fixes_line_count(const hf_fixes *fixes) {
    size_t count = 0;
    for (size_t i = 0; i < fixes->count; i++) {
        const char *texts[] = {fixes->items[i].removed, fixes->items[i].added};
        for (size_t j = 0; j < HF_COUNT(texts); j++)
            for (hf_str rest = hf_str_of(texts[j]), line; hf_str_next_line(&rest, &line);)
                count++;
    }
    return count;
}

/* The same change is often seen twice: when its test passes, and when it is committed. */
static const char *known_id(hf_db *db, const hf_bug *bug, const hf_fix *fix) {
    return hf_db_text(db,
                      "SELECT id FROM fix WHERE path = ?1 AND symbol = ?2 AND removed = ?3 AND "
                      "added = ?4 AND (removed || added <> '' OR story = ?5)",
                      HF_VALUES(hf_text(fix->path), hf_text(fix->symbol), hf_text(fix->removed),
                                hf_text(fix->added), hf_text(bug->story)));
}

static void retell(hf_db *db, const hf_bug *bug) {
    hf_db_exec(db,
               "UPDATE fix SET story = ?2, source = ?3, origin = ?4, revision = coalesce(?5, "
               "revision) WHERE id = ?1 AND (source = 'test' OR (?3 = 'stated' AND (origin <> "
               "'user' OR ?4 = 'user')))",
               HF_VALUES(hf_text(bug->id), hf_text(bug->story), hf_text(bug->source),
                         hf_text(hf_origin_name(bug->origin)), hf_text(bug->revision)));
}

static bool save(hf_req *req, hf_db *db, hf_bug *bug, const hf_fixes *fixes) {
    hf_arena *arena = &req->arena;
    bug->story = hf_text_one_line(arena, hf_str_of(hf_redact(arena, bug->story)), MAX_STORY_BYTES);
    hf_fixes fresh = {0};
    for (size_t i = 0; i < fixes->count; i++) {
        const char *id = known_id(db, bug, &fixes->items[i]);
        bug->id = hf_or(id, bug->id);
        if (!id)
            *HF_PUSH(arena, &fresh) = fixes->items[i];
    }
    if (fresh.count == 0) {
        retell(db, bug);
        return false;
    }
    bug->id = hf_id_new(arena, 'b');
    for (size_t i = 0; i < fresh.count; i++) {
        const hf_fix *fix = &fresh.items[i];
        hf_db_exec(
            db, "INSERT INTO fix VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)",
            HF_VALUES(hf_text(fix->path), hf_text(bug->id), hf_int((int64_t)i),
                      hf_text(fix->symbol), hf_text(bug->story), hf_text(bug->source),
                      hf_text(hf_origin_name(bug->origin)), hf_text(bug->revision),
                      hf_int(bug->at_ms), hf_text(fix->above), hf_text(fix->removed),
                      hf_text(fix->added), hf_text(fix->below)));
    }
    hf_audit_add(req, db, bug->origin, "bug.add", bug->id, bug->story);
    return true;
}

bool hf_fixes_save(hf_req *req, hf_db *db, hf_bug *bug, const hf_fixes *fixes) {
    hf_db_begin(db);
    bool is_new = save(req, db, bug, fixes);
    return hf_db_end(db, HF_OK) == HF_OK && is_new;
}

static hf_fixes read_fixes(hf_req *req, hf_rows *rows) {
    hf_fixes fixes = {0};
    while (hf_rows_next(rows))
        *HF_PUSH(&req->arena, &fixes) = (hf_fix){
            .path = hf_rows_text(rows, 0),
            .symbol = hf_rows_text(rows, 3),
            .bug = {.id = hf_rows_text(rows, 1),
                    .story = hf_rows_text(rows, 4),
                    .source = hf_rows_text(rows, 5),
                    .origin = hf_origin_parse(hf_rows_text(rows, 6)),
                    .revision = hf_rows_text(rows, 7),
                    .at_ms = hf_rows_int(rows, 8)},
            .above = hf_rows_text(rows, 9),
            .removed = hf_rows_text(rows, 10),
            .added = hf_rows_text(rows, 11),
            .below = hf_rows_text(rows, 12),
        };
    return fixes;
}

hf_fixes hf_fixes_list(hf_req *req, hf_db *db, const char *path) {
    /* '0' follows '/'. */
    const char *end = hf_empty(path) ? "\xf5" : hf_format(&req->arena, "%s0", path);
    hf_fixes near = read_fixes(
        req,
        hf_db_query(db,
                    "SELECT * FROM fix WHERE path >= ?1 AND path < ?2 AND source <> 'forgotten' "
                    "ORDER BY at DESC, id, part",
                    HF_VALUES(hf_text(path), hf_text(end))));
    hf_fixes fixes = {0};
    for (size_t i = 0; i < near.count; i++)
        if (hf_empty(path) || hf_path_within(path, near.items[i].path))
            *HF_PUSH(&req->arena, &fixes) = near.items[i];
    return fixes;
}

hf_status hf_fixes_forget(hf_req *req, hf_db *db, const char *prefix, hf_bug *bug) {
    hf_fixes all = hf_fixes_list(req, db, "");
    *bug = (hf_bug){0};
    for (size_t i = 0; i < all.count; i++) {
        if (hf_empty(prefix) || !hf_starts(all.items[i].bug.id, prefix))
            continue;
        if (bug->id && !hf_equal(bug->id, all.items[i].bug.id))
            return hf_fail(&req->err, HF_ERR_INVALID,
                           "several bugs start with '%.40s'; give more of the id", prefix);
        *bug = all.items[i].bug;
    }
    if (!bug->id)
        return hf_fail(&req->err, HF_ERR_NOT_FOUND, "no bug '%.40s'; see 'holdfast bugs'", prefix);
    if (bug->origin == HF_ORIGIN_USER && req->origin != HF_ORIGIN_USER)
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "the user recorded that bug; ask them to forget it at a terminal");
    /* The rows stay, or the next look at the history would record it again. */
    hf_db_exec(db, "UPDATE fix SET source = 'forgotten' WHERE id = ?1",
               HF_VALUES(hf_text(bug->id)));
    hf_audit_add(req, db, req->origin, "bug.forget", bug->id, bug->story);
    return hf_db_status(db);
}

bool hf_path_is_product_code(const char *path) {
    const hf_language *language = hf_language_of(path);
    return language && !hf_str_among(hf_str_of(language->name), "json yaml toml") &&
           !hf_path_matches("{test,tests,__tests__,spec,testdata,vendor,node_modules,conftest.py,"
                            "test_*,*_test.*,*.test.*,*.spec.*,*Test.java,*Tests.java}",
                            path);
}
