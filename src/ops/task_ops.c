#include "ops/op.h"

const hf_op hf_task_ops[] = {
    {0},
};
