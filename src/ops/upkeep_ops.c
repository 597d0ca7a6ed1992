/* upkeep_ops.c: health, upkeep and backups. */
#include "ops/op.h"

#include "ops/memory_call.h"
#include "ops/status.h"

const hf_op hf_upkeep_ops[] = {
    {.name = "status",
     .summary = "Show what the store holds, and what needs attention",
     .example = "status",
     .params = (const hf_param[]){HF_SCOPE_PARAM, {0}},
     .run = hf_op_status},
    {0},
};
