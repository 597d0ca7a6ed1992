/* status.h: the handler of `status`. upkeep_ops.c declares it. */
#pragma once

#include "ops/op.h"

hf_status hf_op_status(hf_call *call);
