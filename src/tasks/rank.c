#include "tasks/rank.h"

#include "base/clock.h"

const char *hf_standing_name(hf_standing standing) {
    static const char names[][10] = {"active", "blocked", "overdue", "next", "waiting", "deferred"};
    return names[standing];
}

int64_t hf_task_today(int64_t now_ms) {
    int64_t today_ms = now_ms;
    hf_time_text local = hf_time_local(now_ms);
    hf_time_parse(hf_str_slice(hf_str_of(local.text), 0, sizeof "2026-03-09" - 1), &today_ms);
    return today_ms;
}

bool hf_task_is_overdue(const hf_task *task, int64_t now_ms) {
    if (!task->due_ms || hf_task_is_closed(task->status) || task->due_ms > now_ms)
        return false;
    return task->due_ms < now_ms - 2 * HF_DAY_MS || task->due_ms < hf_task_today(now_ms);
}

static const hf_task *unfinished_dependency(const hf_backlog *backlog, const hf_task *task) {
    for (size_t i = 0; i < task->after.count; i++) {
        const char *id = task->after.items[i];
        const hf_task *other = hf_backlog_get(backlog, id);
        if (!other)
            other = hf_backlog_get(
                backlog, id[0] == '#' ? id + 1 : hf_format(&backlog->req->arena, "#%s", id));
        if (other && other != task && !hf_task_is_closed(other->status))
            return other;
    }
    return NULL;
}

static const hf_task *unfinished_child(const hf_backlog *backlog, size_t position) {
    const hf_task *task = backlog->tasks.items[position];
    for (size_t i = position + 1; i < backlog->tasks.count && backlog->tasks.items[i]->parent;
         i++) {
        const hf_task *other = backlog->tasks.items[i];
        if (other->parent == task && other->status < HF_TASK_DEFERRED)
            return other;
        if (other->block.ptr >= hf_end_of(task->block))
            break;
    }
    return NULL;
}

static hf_ranked place(const hf_backlog *backlog, const hf_claims *claims, size_t position) {
    const hf_task *task = backlog->tasks.items[position];
    int64_t now_ms = backlog->req->now_ms;
    hf_ranked ranked = {task, HF_STANDING_NEXT, .claim = hf_claim_on(claims, task->id, now_ms),
                        .position = position};
    for (const hf_task *own = task; own; own = own->parent) {
        if (!ranked.priority)
            ranked.priority = own->priority;
        if (!ranked.waits_for)
            ranked.waits_for = unfinished_dependency(backlog, own);
        if (!ranked.waits_for && own != task && own->status > HF_TASK_ACTIVE &&
            own->status != HF_TASK_DONE)
            ranked.waits_for = own;
    }
    if (!ranked.waits_for)
        ranked.waits_for = unfinished_child(backlog, position);
    if (task->status == HF_TASK_BLOCKED)
        ranked.standing = HF_STANDING_BLOCKED;
    else if (task->status == HF_TASK_ACTIVE || ranked.claim)
        ranked.standing = HF_STANDING_ACTIVE;
    else if (task->status == HF_TASK_DEFERRED)
        ranked.standing = HF_STANDING_DEFERRED;
    else if (hf_task_is_overdue(task, now_ms))
        ranked.standing = HF_STANDING_OVERDUE;
    else if (ranked.waits_for)
        ranked.standing = HF_STANDING_WAITING;
    return ranked;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int by_rank(const void *a, const void *b) {
    const hf_ranked *first = a;
    const hf_ranked *second = b;
    int order = compare(first->standing, second->standing);
    if (!order)
        order = compare(first->priority ? first->priority : HF_PRIORITY_MEDIUM,
                        second->priority ? second->priority : HF_PRIORITY_MEDIUM);
    if (!order)
        order = compare(first->task->due_ms ? first->task->due_ms : INT64_MAX,
                        second->task->due_ms ? second->task->due_ms : INT64_MAX);
    return order ? order : compare((int64_t)first->position, (int64_t)second->position);
}

hf_ranking hf_backlog_rank(const hf_backlog *backlog) {
    hf_claims claims = backlog->db ? hf_claim_list(backlog->req, backlog->db) : (hf_claims){0};
    hf_ranking ranking = {0};
    for (size_t i = 0; i < backlog->tasks.count; i++)
        if (!hf_task_is_closed(backlog->tasks.items[i]->status))
            *HF_PUSH(&backlog->req->arena, &ranking) = place(backlog, &claims, i);
    HF_SORT(&ranking, by_rank);
    return ranking;
}
