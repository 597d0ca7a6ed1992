/* memory_read.h: the handlers that look at memories. memory_ops.c declares their arguments. */
#pragma once

#include "ops/op.h"

hf_status hf_op_show(hf_call *call);
hf_status hf_op_list(hf_call *call);
hf_status hf_op_history(hf_call *call);
hf_status hf_op_why(hf_call *call);
hf_status hf_op_conflicts(hf_call *call);
hf_status hf_op_entity(hf_call *call);
