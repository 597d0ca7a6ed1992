#include "ops/op.h"

const hf_op hf_upkeep_ops[] = {
    {0},
};
