#include "ops/task_write.h"

#include "code/anchor.h"
#include "ops/task_read.h"
#include "tasks/change.h"
#include "tasks/claims.h"
#include "tasks/inbox.h"

static hf_status apply(hf_call *call, hf_backlog *backlog, const hf_task_change *change,
                       hf_json *result) {
    hf_task_outcome outcome;
    HF_CHECK(hf_task_apply(backlog, change, &outcome));
    const hf_task *task = outcome.task;
    if (task)
        hf_task_describe(&call->req->arena, task, result);
    hf_json_set_bool(result, "changed", !outcome.was_so && !outcome.waits_for);
    hf_json_set_bool(result, "waiting", outcome.waits_for != NULL);
    if (outcome.waits_for)
        hf_buf_printf(&call->notes, "%s. The change is kept, and will be made then\n",
                      outcome.waits_for);
    else if (task)
        hf_buf_printf(&call->text, "%s %s%s: %s (%s:%zu)\n", task->id,
                      outcome.was_so ? "is already " : "",
                      change->id || outcome.was_so ? hf_task_status_name(task->status) : "added",
                      hf_task_shown_title(&call->req->arena, task), task->file, task->line);
    return HF_OK;
}

/* Tried out and undone, since the file cannot be rolled back if one of them fails later. */
static hf_status check_anchors(hf_call *call, const hf_strings *about) {
    hf_status status = hf_db_begin(call->db);
    for (size_t i = 0; i < about->count && status == HF_OK; i++)
        status = hf_anchor_add(call->req, call->db, "trial", about->items[i]);
    hf_db_end(call->db, HF_ERR_REFUSED);
    return status;
}

static hf_status read_links(hf_call *call, const hf_backlog *backlog, hf_task_change *change) {
    hf_arena *arena = &call->req->arena;
    hf_task *task;
    hf_strings after = hf_arg_list(call, "after");
    for (size_t i = 0; i < after.count; i++) {
        HF_CHECK(hf_backlog_find(backlog, after.items[i], &task));
        hf_strings_add_unique(arena, &change->after, task->id);
    }
    if (hf_arg_text(call, "parent")) {
        HF_CHECK(hf_backlog_find(backlog, hf_arg_text(call, "parent"), &task));
        change->parent = task->id;
    }
    if (change->file && !hf_backlog_file(backlog, change->file))
        return hf_fail(&call->req->err, HF_ERR_NOT_FOUND,
                       "'%.200s' is not a task file; add it to the setting tasks.files",
                       change->file);
    return change->about.count ? check_anchors(call, &change->about) : HF_OK;
}

hf_status hf_op_task_add(hf_call *call) {
    hf_req *req = call->req;
    hf_task_change change = {.origin = req->origin,
                             .title = hf_arg_text(call, "title"),
                             .due_ms = hf_arg_time(call, "due", 0),
                             .about = hf_arg_list(call, "about"),
                             .section = hf_arg_text(call, "section"),
                             .file = hf_arg_text(call, "file")};
    if (hf_str_of(change.title).len > HF_TASK_TITLE_BYTES)
        return hf_fail(&req->err, HF_ERR_USAGE,
                       "the title is longer than the limit of %d bytes; shorten it, and put the "
                       "details below it in the file",
                       HF_TASK_TITLE_BYTES);
    hf_backlog *backlog = hf_backlog_open(req, call->db);
    const char *priority = hf_arg_text(call, "priority");
    change.priority = hf_field_priority(backlog->words, hf_str_of(priority));
    if (priority && !change.priority)
        return hf_fail(&req->err, HF_ERR_USAGE,
                       "'%.40s' is no priority; use urgent, high, medium, low or P0 to P3",
                       priority);
    HF_CHECK(read_links(call, backlog, &change));
    return apply(call, backlog, &change, call->result);
}

static hf_status claim(hf_call *call, const hf_task *task) {
    return hf_claim_take(call->req, call->db, task->id, hf_arg_text(call, "as"),
                         hf_arg_flag(call, "force"));
}

static hf_status set_status(hf_call *call, hf_task_status status) {
    hf_backlog *backlog = hf_backlog_open(call->req, call->db);
    hf_task *task;
    HF_CHECK(hf_backlog_find(backlog, hf_arg_text(call, "id"), &task));
    if (status == HF_TASK_ACTIVE)
        HF_CHECK(claim(call, task));
    size_t unfinished = 0;
    for (size_t i = 0; hf_task_is_closed(status) && i < backlog->tasks.count; i++) {
        const hf_task *other = backlog->tasks.items[i];
        unfinished +=
            other->parent == task && other->marks.count && !hf_task_is_closed(other->status);
    }
    if (unfinished > 0)
        hf_buf_printf(&call->notes, "%zu of the tasks nested in it stay unfinished\n", unfinished);
    hf_task_change change = {.origin = call->req->origin,
                             .id = task->id,
                             .status = status,
                             .reason = hf_arg_text(call, "reason")};
    return apply(call, backlog, &change, call->result);
}

hf_status hf_op_task_start(hf_call *call) {
    return set_status(call, HF_TASK_ACTIVE);
}

hf_status hf_op_task_done(hf_call *call) {
    return set_status(call, HF_TASK_DONE);
}

hf_status hf_op_task_block(hf_call *call) {
    return set_status(call, HF_TASK_BLOCKED);
}

hf_status hf_op_task_defer(hf_call *call) {
    return set_status(call, HF_TASK_DEFERRED);
}

hf_status hf_op_task_cancel(hf_call *call) {
    return set_status(call, HF_TASK_CANCELLED);
}

hf_status hf_op_task_reopen(hf_call *call) {
    return set_status(call, HF_TASK_OPEN);
}

hf_status hf_op_task_claim(hf_call *call) {
    hf_req *req = call->req;
    hf_task *task;
    HF_CHECK(hf_backlog_find(hf_backlog_open(req, call->db), hf_arg_text(call, "id"), &task));
    if (hf_task_is_closed(task->status))
        return hf_fail(&req->err, HF_ERR_REFUSED, "'%s' is %s; reopen it first", task->id,
                       hf_task_status_name(task->status));
    HF_CHECK(claim(call, task));
    hf_claims claims = hf_claim_list(req, call->db);
    const hf_claim *taken = hf_claim_on(&claims, task->id, req->now_ms);
    if (!taken)
        return hf_db_status(call->db);
    hf_task_describe(&call->req->arena, task, call->result);
    hf_json_set(call->result, "claim", hf_claim_to_json(&req->arena, taken));
    hf_buf_printf(&call->text, "%s claimed by %s: %s\n", task->id, taken->holder,
                  hf_task_shown_title(&call->req->arena, task));
    return HF_OK;
}

hf_status hf_op_task_release(hf_call *call) {
    hf_task *task;
    HF_CHECK(hf_backlog_find(hf_backlog_open(call->req, call->db), hf_arg_text(call, "id"), &task));
    /* Only who could take the claim may give it up. */
    hf_claims claims = hf_claim_list(call->req, call->db);
    bool was_claimed = hf_claim_on(&claims, task->id, call->req->now_ms) != NULL;
    HF_CHECK(claim(call, task));
    hf_claim_release(call->req, call->db, task->id);
    hf_task_describe(&call->req->arena, task, call->result);
    hf_json_set_bool(call->result, "changed", was_claimed);
    hf_buf_printf(&call->text, "%s %s: %s\n", task->id,
                  was_claimed ? "released" : "was not claimed",
                  hf_task_shown_title(&call->req->arena, task));
    return HF_OK;
}

static hf_status choose_items(hf_call *call, const hf_backlog *backlog, hf_inbox *chosen) {
    hf_req *req = call->req;
    hf_inbox inbox = hf_inbox_list(backlog);
    hf_strings ids = hf_arg_list(call, "ids");
    if (hf_arg_flag(call, "all") == (ids.count > 0))
        return hf_fail(&req->err, HF_ERR_USAGE,
                       "give either ids from 'holdfast task inbox', or --all");
    if (ids.count == 0)
        *chosen = inbox;
    for (size_t i = 0; i < ids.count; i++) {
        for (size_t j = 0; j < inbox.count; j++)
            if (hf_equal(inbox.items[j].id, ids.items[i]))
                *HF_PUSH(&req->arena, chosen) = inbox.items[j];
        if (chosen->count <= i)
            return hf_fail(&req->err, HF_ERR_NOT_FOUND,
                           "no item '%.80s' in the inbox; 'holdfast task inbox' shows the ids",
                           ids.items[i]);
    }
    return HF_OK;
}

hf_status hf_op_task_promote(hf_call *call) {
    hf_req *req = call->req;
    hf_backlog *backlog = hf_backlog_open(req, call->db);
    hf_inbox chosen = {0};
    HF_CHECK(choose_items(call, backlog, &chosen));
    hf_json *rows = hf_json_set_array(call->result, "tasks");
    for (size_t i = 0; i < chosen.count; i++) {
        const hf_inbox_item *item = &chosen.items[i];
        hf_task_change change = {.origin = item->origin,
                                 .source = hf_inbox_provenance(&req->arena, item),
                                 .title = item->title};
        HF_CHECK(apply(call, backlog, &change, hf_json_push_object(rows)));
        hf_inbox_settle(req, call->db, item->id);
    }
    if (chosen.count == 0)
        hf_buf_puts(&call->text, "The inbox is empty.\n");
    return HF_OK;
}

hf_status hf_op_task_dismiss(hf_call *call) {
    hf_inbox chosen = {0};
    HF_CHECK(choose_items(call, hf_backlog_open(call->req, call->db), &chosen));
    hf_json *ids = hf_json_set_array(call->result, "dismissed");
    for (size_t i = 0; i < chosen.count; i++) {
        hf_inbox_settle(call->req, call->db, chosen.items[i].id);
        hf_json_push_text(ids, chosen.items[i].id);
        hf_buf_printf(&call->text, "%s dismissed: %s\n", chosen.items[i].id, chosen.items[i].title);
    }
    if (chosen.count == 0)
        hf_buf_puts(&call->text, "The inbox is empty.\n");
    return HF_OK;
}
