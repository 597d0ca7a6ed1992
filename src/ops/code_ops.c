#include "ops/op.h"

const hf_op hf_code_ops[] = {
    {0},
};
