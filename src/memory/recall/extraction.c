#include "memory/recall/extraction.h"

#include "journal/journal.h"
#include "journal/session.h"
#include "memory/recall/user_command.h"
#include "memory/remember.h"
#include "scan/injection.h"

enum {
    MAX_ENTRIES = 5000,
    MAX_MEMORIES = 20
};

/* The journal's mark of how far extraction has come. status: the id of the last entry. */
static const char ENTRY_EXTRACTED[] = "extracted";

static const char *role_of(const hf_entry *entry) {
    hf_str kind = hf_str_of(entry->kind);
    if (hf_str_among(kind, HF_ENTRY_PROMPT " " HF_ENTRY_FEEDBACK " " HF_ENTRY_ANSWER))
        return "user";
    return hf_str_among(kind, HF_ENTRY_CHECKPOINT " " HF_ENTRY_PLAN) ? "assistant" : NULL;
}

static hf_str conversation_of(hf_arena *arena, const hf_entries *entries) {
    hf_buf lines = {.arena = arena};
    for (size_t i = 0; i < entries->count; i++) {
        const hf_entry *entry = &entries->items[i];
        const char *text = entry->subject;
        if (hf_equal(entry->kind, HF_ENTRY_ANSWER))
            text = hf_format(arena, "%s\n%s", hf_or(text, ""), hf_or(entry->detail, ""));
        if (!role_of(entry) || hf_empty(text) ||
            hf_injection_signs(arena, hf_str_of(text)).count > 0)
            continue;
        hf_json *line = hf_json_object(arena);
        hf_json_set_text(line, "role", role_of(entry));
        hf_json_set_text(line, "text", text);
        hf_json_set_time(line, "at", entry->at_ms);
        hf_buf_printf(&lines, "%s\n", hf_json_dump(arena, line));
    }
    return hf_buf_str(&lines);
}

/* A model wraps its answer in remarks and code fences, so other lines are passed over. */
static hf_memories memories_in(hf_arena *arena, hf_str output) {
    hf_memories memories = {0};
    for (hf_str line; hf_str_next_line(&output, &line) && memories.count < MAX_MEMORIES;) {
        hf_err ignored;
        hf_json *row = hf_json_parse(arena, line, &ignored);
        hf_str text = hf_str_trim(hf_str_of(hf_json_text(row, "text")));
        const char *kind = hf_json_text(row, "kind");
        if (text.len == 0 || text.len > HF_MEMORY_MAX_BYTES ||
            hf_injection_signs(arena, text).count > 0)
            continue;
        *HF_PUSH(arena, &memories) =
            (hf_memory){.text = hf_str_copy(arena, text),
                        .kind = hf_str_among(hf_str_of(kind), HF_MEMORY_KINDS) ? kind : NULL,
                        .origin = HF_ORIGIN_TOOL};
    }
    return memories;
}

static hf_status store(hf_req *req, hf_db *db, const hf_memories *drawn, int64_t last_entry,
                       hf_memories *stored) {
    for (size_t i = 0; i < drawn->count; i++) {
        hf_remembered result;
        HF_CHECK(
            hf_remember(req, db, (hf_draft){.memory = drawn->items[i], .how = "extract"}, &result));
        if (!result.duplicate_of)
            *HF_PUSH(&req->arena, stored) = result.memory;
    }
    hf_journal_add(req, db, (hf_entry){.kind = ENTRY_EXTRACTED, .status = last_entry});
    return hf_db_status(db);
}

hf_status hf_extract(hf_req *req, hf_db *db, const char *session, hf_memories *stored) {
    hf_arena *arena = &req->arena;
    req->session = session;
    req->agent = "";
    req->transcript = hf_session_get(req, db, session).transcript;
    req->origin = HF_ORIGIN_TOOL;
    int64_t done = hf_journal_latest(req, db, ENTRY_EXTRACTED).status;
    hf_entries entries = hf_journal_list(
        req, db,
        (hf_entry_filter){.session = session, .agent = "", .after_id = done, .limit = MAX_ENTRIES});
    hf_str input = conversation_of(arena, &entries);
    if (input.len == 0)
        return hf_db_status(db);
    hf_str output;
    HF_CHECK(hf_user_command_run(req, arena, "extract", input, &output, &req->err));
    hf_memories drawn = memories_in(arena, output);
    hf_db_begin(db);
    return hf_db_end(db, store(req, db, &drawn, entries.items[entries.count - 1].id, stored));
}
