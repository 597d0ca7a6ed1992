#include "ops/op.h"

const hf_op hf_setup_ops[] = {
    {0},
};
