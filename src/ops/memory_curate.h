/* memory_curate.h: the handlers that change a memory's standing. memory_ops.c declares their
 * arguments. */
#pragma once

#include "ops/memory_call.h"

hf_status hf_op_forget(hf_call *call);
hf_status hf_op_confirm(hf_call *call);
hf_status hf_op_pin(hf_call *call);
hf_status hf_op_unpin(hf_call *call);
hf_status hf_op_resolve(hf_call *call);
hf_status hf_op_undo(hf_call *call);

/* The same changes for `review` and `restore`, through hf_call_change(). */
hf_memory_work hf_work_forget;
hf_memory_work hf_work_confirm;
hf_memory_work hf_work_restore;
