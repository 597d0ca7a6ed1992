/* task_write.h: the operations that change tasks, claims and the inbox. */
#pragma once

#include "ops/op.h"

hf_status hf_op_task_add(hf_call *call);
hf_status hf_op_task_start(hf_call *call);
hf_status hf_op_task_done(hf_call *call);
hf_status hf_op_task_block(hf_call *call);
hf_status hf_op_task_defer(hf_call *call);
hf_status hf_op_task_cancel(hf_call *call);
hf_status hf_op_task_reopen(hf_call *call);
hf_status hf_op_task_claim(hf_call *call);
hf_status hf_op_task_release(hf_call *call);
hf_status hf_op_task_promote(hf_call *call);
hf_status hf_op_task_dismiss(hf_call *call);
