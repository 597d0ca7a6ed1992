/* page_ops.c: what only the page asks for. */
#include "base/file.h"
#include "base/id.h"
#include "code/anchor.h"
#include "code/diff.h"
#include "code/source.h"
#include "ops/memory_call.h"
#include "scan/redact.h"
#include "store/git.h"

enum {
    PAGE_ROWS = 50,
    MAX_COMMITS = 20,
    MAX_FILES = 3,
    MAX_FILE_BYTES = 1 << 20,
    MAX_DIFF_LINES = 200,
    CONTEXT_LINES = 3,
    PARSE_TIMEOUT_MS = 1000,
};

/* Paged by rowid, so that a late page costs no more than the first, and new rows shift none. */
static hf_status list_memories(hf_call *call) {
    hf_db *db = hf_call_scope_store(call);
    if (!db)
        return call->req->err.status;
    hf_memories memories = hf_memory_select(
        call->req, db,
        "seq < ?1 AND (?2 = 'all' OR state = ?2) AND (?3 IS NULL OR kind = ?3) AND (?4 IS NULL OR "
        "topic = ?4) AND (?5 IS NULL OR origin = ?5) ORDER BY seq DESC LIMIT ?6",
        HF_VALUES(hf_int(hf_arg_int(call, "before", INT64_MAX)),
                  hf_text(hf_or(hf_arg_text(call, "state"), "active")),
                  hf_text(hf_arg_text(call, "kind")), hf_text(hf_arg_text(call, "topic")),
                  hf_text(hf_arg_text(call, "origin")), hf_int(PAGE_ROWS + 1)));
    hf_json *items = hf_json_set_array(call->result, "items");
    for (size_t i = 0; i < memories.count && i < PAGE_ROWS; i++)
        hf_call_list_memory(call, items, "", &memories.items[i]);
    if (memories.count > PAGE_ROWS)
        hf_json_set_int(call->result, "next", memories.items[PAGE_ROWS - 1].seq);
    return hf_db_status(db);
}

typedef struct {
    hf_str text; /* `ptr` is NULL if git has none. */
    const char *commit;
    bool is_exact;
} version;

/* An anchor keeps only hashes, so the old text comes from git: the version that has the anchor's
 * hash, or else the last one that was committed before `at_ms`. */
static version earlier_version(hf_req *req, const char *path, const char *hash, int64_t at_ms) {
    hf_arena *arena = &req->arena;
    version nearest = {0};
    hf_str log;
    if (!hf_git_run(req,
                    HF_GIT_ARGS("log", hf_format(arena, "-%d", MAX_COMMITS), "--format=%h %ct",
                                "--", hf_format(arena, ":(literal)%s", path)),
                    &log))
        return nearest;
    for (hf_str line, commit; hf_str_next_line(&log, &line) && hf_str_next(&line, ' ', &commit);) {
        version found = {.commit = hf_str_copy(arena, commit)};
        const char *blob = hf_format(arena, "%s:%s", found.commit, path);
        if (!hf_git_run(req, HF_GIT_ARGS("cat-file", "blob", blob), &found.text) ||
            found.text.len > MAX_FILE_BYTES)
            continue;
        found.is_exact = hf_equal(hf_hash_hex(arena, hf_hash(found.text, 0)), hash);
        if (found.is_exact)
            return found;
        int64_t seconds = 0;
        if (!nearest.commit && hf_str_to_int(line, &seconds) && seconds <= at_ms / 1000)
            nearest = found;
    }
    return nearest;
}

static hf_str symbol_text(hf_arena *arena, const char *path, hf_str text, const char *name) {
    if (!name)
        return text;
    const hf_symbol *symbol =
        hf_source_find(hf_source_parse(arena, path, text, PARSE_TIMEOUT_MS), name);
    return symbol ? hf_lines_text(text, (hf_span){symbol->first_line, symbol->last_line})
                  : hf_str_of("");
}

static void add_lines(hf_buf *out, char sign, const hf_lines *lines, int first, int last) {
    for (int line = HF_MAX(first, 1); line <= last && (size_t)line <= lines->count; line++)
        hf_buf_printf(out, "%c %.*s\n", sign, HF_STR_ARG(lines->items[line - 1]));
}

/* Lines that start with '-', '+' or a space, and "…" where some are left out. */
static hf_str diff_with_context(hf_arena *arena, hf_str before, hf_str after) {
    hf_diff diff = hf_diff_texts(arena, before, after);
    hf_buf out = {.arena = arena};
    int shown = 0; /* The last line of `before` that is dealt with. */
    for (size_t i = 0; i < diff.hunks.count; i++) {
        hf_span old = diff.hunks.items[i].before;
        hf_span new = diff.hunks.items[i].after;
        int next = i + 1 < diff.hunks.count ? diff.hunks.items[i + 1].before.first : INT32_MAX;
        int first = HF_MAX(old.first - CONTEXT_LINES, shown + 1);
        if (i > 0 && first > shown + 1)
            hf_buf_puts(&out, "…\n");
        shown = HF_MIN(old.last + CONTEXT_LINES, next - 1);
        add_lines(&out, ' ', &diff.before, first, old.first - 1);
        add_lines(&out, '-', &diff.before, old.first, old.last);
        add_lines(&out, '+', &diff.after, new.first, new.last);
        add_lines(&out, ' ', &diff.before, old.last + 1, shown);
    }
    hf_str start = hf_lines_text(hf_buf_str(&out), (hf_span){1, MAX_DIFF_LINES});
    if (start.len < out.len) {
        hf_buf_truncate(&out, start.len);
        hf_buf_puts(&out, "…\n");
    }
    return hf_buf_str(&out);
}

static void describe_change(hf_call *call, const hf_json *anchor, int64_t at_ms, hf_json *changes) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    const char *path = hf_json_text(anchor, "path");
    const char *symbol = hf_json_text(anchor, "symbol");
    const char *file = hf_project_file(arena, &req->project, path);
    if (!file || hf_req_is_private(req, file))
        return;
    const char *now = hf_file_exists(file) ? hf_file_read_text(arena, file, MAX_FILE_BYTES) : "";
    const char *hash = hf_json_text(anchor, "content");
    if (!now || hf_equal(hf_hash_hex(arena, hf_hash(hf_str_of(now), 0)), hash))
        return;
    version then = earlier_version(req, path, hash, at_ms);
    if (!then.commit)
        return;
    hf_str diff = diff_with_context(arena, symbol_text(arena, path, then.text, symbol),
                                    symbol_text(arena, path, hf_str_of(now), symbol));
    if (diff.len == 0)
        return;
    hf_json *change = hf_json_push_object(changes);
    hf_json_set_text(change, "path", path);
    hf_json_set_text(change, "symbol", symbol);
    hf_json_set_text(change, "commit", then.commit);
    hf_json_set_bool(change, "exact", then.is_exact);
    hf_json_set_text(change, "diff", hf_redact(arena, diff.ptr));
    hf_buf_printf(&call->text, "%s since %s:\n%s", path, then.commit, hf_json_text(change, "diff"));
}

static hf_status show_changes(hf_call *call) {
    hf_memory memory;
    HF_CHECK(hf_call_memory(call, &memory));
    const char *staleness = hf_anchor_staleness(call->req, call->db, memory.id);
    hf_json_set_text(call->result, "stale_reason", staleness);
    hf_json *changes = hf_json_set_array(call->result, "changes");
    hf_json *anchors = staleness ? hf_anchor_export(call->req, call->db, memory.id) : NULL;
    for (size_t i = 0; i < hf_json_count(anchors) && hf_json_count(changes) < MAX_FILES; i++)
        describe_change(call, hf_json_at(anchors, i), memory.renewed_ms, changes);
    return HF_OK;
}

const hf_op hf_page_ops[] = {
    {.name = "page memories",
     .summary = "List memories a page at a time, latest first",
     .example = "page memories --origin agent",
     .params =
         (const hf_param[]){
             {.name = "before", .type = HF_PARAM_INT, .help = "The last page's 'next'"},
             {.name = "kind", .choices = HF_MEMORY_KINDS, .help = "Only this kind"},
             {.name = "topic", .help = "Only this topic"},
             {.name = "origin", .choices = "user agent tool team import", .help = "Only theirs"},
             {.name = "state",
              .choices = "active superseded merged archived forgotten all",
              .help = "Only in this state (active)"},
             HF_SCOPE_PARAM,
             {0}},
     .flags = HF_OP_HIDDEN,
     .run = list_memories},
    {.name = "page changes",
     .summary = "Show how the code behind a stale memory has changed",
     .example = "page changes m3k9x2ab",
     .params = (const hf_param[]){{.name = "id",
                                   .flags = HF_PARAM_REQUIRED | HF_PARAM_POSITIONAL,
                                   .help = "The memory's id, or its start"},
                                  {0}},
     .flags = HF_OP_HIDDEN,
     .run = show_changes},
    {0},
};
