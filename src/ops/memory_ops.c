#include "ops/op.h"

const hf_op hf_memory_ops[] = {
    {0},
};
