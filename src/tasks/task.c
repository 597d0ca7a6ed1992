#include "tasks/task.h"

#include "scan/redact.h"

const char *hf_task_shown_title(hf_arena *arena, const hf_task *task) {
    return task->is_known_clean ? task->title : hf_redact(arena, task->title);
}

const char *hf_task_status_name(hf_task_status status) {
    static const char names[][10] = {"open", "active", "blocked", "deferred", "done", "cancelled"};
    return names[status];
}

hf_task_status hf_task_status_parse(const char *name) {
    for (hf_task_status status = 0; status < HF_TASK_STATUS_COUNT; status++)
        if (hf_equal(name, hf_task_status_name(status)))
            return status;
    return HF_TASK_OPEN;
}

const char *hf_priority_name(hf_priority priority) {
    static const char names[][8] = {"", "urgent", "high", "medium", "low"};
    return priority == HF_PRIORITY_NONE ? NULL : names[priority];
}

const hf_mark *hf_task_mark(const hf_task *task, hf_mark_kind kind) {
    for (size_t i = 0; i < task->marks.count; i++)
        if (task->marks.items[i].kind == kind)
            return &task->marks.items[i];
    return NULL;
}
