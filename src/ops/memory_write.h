/* memory_write.h: the handlers that store a statement. memory_ops.c declares their arguments. */
#pragma once

#include "ops/op.h"

hf_status hf_op_remember(hf_call *call);
hf_status hf_op_relate(hf_call *call);
hf_status hf_op_edit(hf_call *call);
