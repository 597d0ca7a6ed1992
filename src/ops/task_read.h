/* task_read.h: the operations that show tasks, and how a task is shown. */
#pragma once

#include "ops/op.h"
#include "tasks/task.h"

hf_status hf_op_task_list(hf_call *call);
hf_status hf_op_task_show(hf_call *call);
hf_status hf_op_task_next(hf_call *call);
hf_status hf_op_task_history(hf_call *call);
hf_status hf_op_task_inbox(hf_call *call);
hf_status hf_op_task_verify(hf_call *call);

/* Fields that the task does not have are left out. */
void hf_task_describe(hf_arena *arena, const hf_task *task, hf_json *json);
