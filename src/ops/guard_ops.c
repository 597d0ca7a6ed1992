#include "ops/op.h"

const hf_op hf_guard_ops[] = {
    {0},
};
