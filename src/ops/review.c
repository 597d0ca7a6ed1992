#include "ops/review.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "code/diff.h"
#include "memory/health.h"
#include "memory/lifetime.h"
#include "memory/loaded.h"
#include "memory/promote.h"
#include "ops/memory_curate.h"
#include "store/audit.h"

enum {
    DEFAULT_LIMIT = 50,
    FADING_DAYS = 14,
    RECURRING_SOURCES = 3,
    MAX_FILE_BYTES = 4 << 20,
    MAX_DIFF_LINES = 1000,
    SHARED_FILE = 0644
};

typedef struct {
    hf_memory memory;
    hf_strings reasons;
} review_item;

typedef HF_LIST(review_item) review_items;

static void add_items(hf_arena *arena, review_items *items, hf_memories found, const char *reason,
                      size_t limit) {
    for (size_t i = 0; i < found.count; i++) {
        size_t at = 0;
        while (at < items->count && !hf_equal(items->items[at].memory.id, found.items[i].id))
            at++;
        if (at == limit)
            continue;
        if (at == items->count)
            *HF_PUSH(arena, items) = (review_item){.memory = found.items[i]};
        hf_strings_add(arena, &items->items[at].reasons, reason);
    }
}

/* Stated again and again, and not yet in the host's own files. */
static hf_memories recurring(hf_call *call, hf_db *db, hf_value limit) {
    hf_req *req = call->req;
    hf_memories found = hf_memory_select(
        req, db, "valid_to IS NULL AND sources >= ?1 ORDER BY sources DESC LIMIT ?2",
        HF_VALUES(hf_int(RECURRING_SOURCES), limit));
    hf_memories unwritten = {0};
    for (size_t i = 0; i < found.count; i++)
        if (!hf_loaded_says(req, call->db, found.items[i].text))
            *HF_PUSH(&req->arena, &unwritten) = found.items[i];
    return unwritten;
}

/* The most pressing first. */
static review_items gather(hf_call *call, hf_db *db) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    size_t limit = (size_t)hf_arg_int(call, "limit", DEFAULT_LIMIT);
    hf_value most = hf_int((int64_t)limit);
    review_items items = {0};
    add_items(arena, &items, hf_health_stale(req, db), "stale", limit);
    add_items(arena, &items,
              hf_memory_select(req, db, "valid_to IS NULL AND review_at <= ?1 LIMIT ?2",
                               HF_VALUES(hf_int(req->now_ms), most)),
              "overdue", limit);
    add_items(arena, &items,
              hf_lifetime_ending(req, db, req->now_ms + FADING_DAYS * HF_DAY_MS, limit), "fading",
              limit);
    add_items(arena, &items, recurring(call, db, most), "recurring", limit);
    add_items(arena, &items,
              hf_memory_select(req, db, "valid_to IS NULL AND NOT confirmed AND NOT as_is LIMIT ?1",
                               HF_VALUES(most)),
              "unconfirmed", limit);
    return items;
}

static const char *target_name(hf_call *call) {
    hf_req *req = call->req;
    bool has_claude = hf_file_exists(hf_path_join(&req->arena, req->project.root, "CLAUDE.md"));
    bool has_agents = hf_file_exists(hf_path_join(&req->arena, req->project.root, "AGENTS.md"));
    return hf_or(hf_arg_text(call, "file"), has_agents && !has_claude ? "AGENTS.md" : "CLAUDE.md");
}

static bool agrees(hf_call *call, const char *name, const char *diff) {
    hf_arena *arena = &call->req->arena;
    const char *shown =
        hf_format(arena, "%s:\n%s\n", name, hf_text_printable(arena, hf_str_trim(hf_str_of(diff))));
    if (!hf_arg_flag(call, "yes") && call->req->interactive)
        return hf_str_starts_nocase(
            hf_str_of(hf_call_ask(call, hf_format(arena, "%sWrite this? [y/N]", shown))), "y");
    hf_buf_puts(&call->text, shown);
    return hf_arg_flag(call, "yes");
}

static hf_status promote(hf_call *call, const hf_memories *memories) {
    hf_req *req = call->req;
    hf_arena *arena = &req->arena;
    const char *name = target_name(call);
    const char *path = hf_project_file(arena, &req->project, name);
    if (!path)
        return hf_fail(&req->err, HF_ERR_REFUSED,
                       "%s leads out of the project; name another with --file", name);
    hf_str before = hf_str_of("");
    if (hf_file_exists(path))
        HF_CHECK(hf_file_read(arena, path, MAX_FILE_BYTES, &before, &req->err));
    if (hf_str_of(before.ptr).len != before.len)
        return hf_fail(&req->err, HF_ERR_INVALID, "%s is not UTF-8 text; save it as that", name);
    const char *after = hf_promote(req, call->db, name, before, memories);
    if (!after)
        return req->err.status;
    hf_diff diff = hf_diff_texts(arena, before, hf_str_of(after));
    const char *printed = hf_diff_print(arena, &diff, MAX_DIFF_LINES);
    bool writes = diff.hunks.count > 0 && agrees(call, name, printed);
    hf_json_set_text(call->result, "file", name);
    hf_json_set_text(call->result, "diff", printed);
    hf_json_set_bool(call->result, "written", writes);
    if (!writes) {
        hf_buf_printf(&call->text,
                      diff.hunks.count ? "%s is unchanged; --yes writes it.\n"
                                       : "%s has it already.\n",
                      name);
        return HF_OK;
    }
    if (!hf_equal(hf_or(hf_file_read_text(arena, path, MAX_FILE_BYTES), ""), before.ptr))
        return hf_fail(&req->err, HF_ERR_BUSY, "%s changed meanwhile; run this again", name);
    HF_CHECK(hf_file_write(arena, path, hf_str_of(after), SHARED_FILE, &req->err));
    for (size_t i = 0; i < memories->count; i++)
        hf_audit_add(req, hf_memory_store(req, call->db, &memories->items[i]), req->origin,
                     "memory.promote", memories->items[i].id, name);
    hf_buf_printf(&call->text, "Wrote %s.\n", name);
    return HF_OK;
}

static hf_status promote_named(hf_call *call, hf_strings ids) {
    hf_req *req = call->req;
    hf_memories memories = {0};
    for (size_t i = 0; i < ids.count; i++) {
        hf_memory *memory = HF_PUSH(&req->arena, &memories);
        HF_CHECK(hf_memory_find(req, call->db, ids.items[i], memory));
        HF_CHECK(hf_call_need_active(call, memory));
        /* The host presents that file as the user's own words. */
        if (!memory->confirmed && req->origin != HF_ORIGIN_USER && hf_arg_flag(call, "yes"))
            return hf_fail(&req->err, HF_ERR_REFUSED,
                           "%s is unconfirmed; the user can promote it at a terminal", memory->id);
    }
    return promote(call, &memories);
}

static hf_status walk(hf_call *call, review_items *items) {
    hf_arena *arena = &call->req->arena;
    hf_memories promoted = {0};
    for (size_t i = 0; i < items->count; i++) {
        hf_memory *memory = &items->items[i].memory;
        const char *line = hf_text_printable(arena, hf_str_of(hf_call_memory_line(call, memory)));
        const char *reply = hf_call_ask(
            call,
            hf_format(
                arena, "\n%zu of %zu, %s:\n%s\n[c]onfirm, [p]romote, [f]orget, [s]kip, [q]uit?",
                i + 1, items->count, hf_strings_join(arena, &items->items[i].reasons, ", "), line));
        if (!reply || hf_lower(reply[0]) == 'q')
            break;
        char choice = hf_lower(reply[0]);
        if (choice == 'c' || choice == 'p' || choice == 'f')
            HF_CHECK(
                hf_call_change(call, memory, choice == 'f' ? hf_work_forget : hf_work_confirm));
        if (choice == 'p')
            *HF_PUSH(arena, &promoted) = *memory;
    }
    return promoted.count ? promote(call, &promoted) : HF_OK;
}

hf_status hf_op_review(hf_call *call) {
    hf_req *req = call->req;
    if (hf_arg_list(call, "promote").count > 0)
        return promote_named(call, hf_arg_list(call, "promote"));
    hf_db *db = hf_call_scope_store(call);
    if (!db)
        return req->err.status;
    review_items items = gather(call, db);
    if (items.count > 0 && req->interactive && req->origin == HF_ORIGIN_USER && !call->wants_json)
        return walk(call, &items);
    hf_json *rows = hf_json_set_array(call->result, "items");
    for (size_t i = 0; i < items.count; i++) {
        const review_item *item = &items.items[i];
        const char *reasons = hf_strings_join(&req->arena, &item->reasons, ", ");
        hf_call_list_memory(call, rows, hf_format(&req->arena, "%s: ", reasons), &item->memory);
        hf_json_set_strings(hf_json_at(rows, i), "review", &item->reasons);
    }
    if (items.count == 0)
        hf_buf_puts(&call->text, "Nothing to review.\n");
    return hf_db_status(db);
}
