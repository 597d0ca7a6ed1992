/* review.h: the handler of `review`. upkeep_ops.c declares its arguments. */
#pragma once

#include "ops/op.h"

hf_status hf_op_review(hf_call *call);
